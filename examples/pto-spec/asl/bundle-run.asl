// A whole bundle from reset, word by word, on tiles of 2 by 3 elements with any contents.

type Contents of array [[6]] of Word;

func Accepts{N}(word: bits(N))
begin
    let status = ExecutePTOInstruction(ZeroExtend{64}(word), N as integer {16,32,48,64});
    assert status == PTOInstruction_Executed;
end;

func Fill(t: TileIndex, rows: integer {1, 2}, columns: integer {1, 3}, data_type: TileDataType,
    contents: Contents)
begin
    ConfigureTile(t, 128, rows, if columns == 1 then 1 else 4, rows, columns, data_type,
        TileLayout_RowMajor, TileLocation_Any);
    for r = 0 to rows - 1 do
        for c = 0 to columns - 1 do WriteTileElement(t, r, c, contents[[3 * r + c]]); end;
    end;
end;

func FillPredicate(t: TileIndex, contents: Contents)
begin
    ConfigurePredicateTile(t, 128, 8, 4, 2, 3);
    for i = 0 to 5 do WriteTilePredicateBit(t, i DIVRM 3, i MOD 3, contents[[i]][0] == '1'); end;
end;

pure func SourcesOf(mode: integer, function: integer) => integer
begin
    if mode == 2 then return if (function MOD 16) IN {5..11} then 2 else 1; end;
    case function of
        when 0..13 => return 2 - mode;
        when 15..23 => return 1;
        when 26, 28 => return 3 - mode;
        when 27 => return 0;
    end;
end;

// In one PE, with a destination of 128 bytes in the last hand if it is the last word.
pure func BindingWord(sources: integer, first: TileIndex, second: TileIndex, is_last: boolean)
    => bits(32)
begin
    let named = (if sources == 2 then second else 0)[5:0] :: (if sources > 0 then first else 0)[5:0];
    return named :: (if is_last then '1 0001' else '0 0000') :: (6 - sources)[2:0] :: '001' ::
        (if is_last then '11' else '00') :: '0010011';
end;

// `attributes` are CMode, PadValue, Sat, Canonicalize and DataType, as a B.DATR has them.
func RunBundle(mode: integer {0..2}, function: integer {0..31}, data_type: TileDataType,
    has_attributes: boolean, attributes: bits(12), first: Contents, second: Contents,
    third: Contents, scalar: Word)
begin
    let (sources, compares) = (SourcesOf(mode, function), Compares(mode, function));
    var o = Bound(48, 5, 17, 34, scalar);
    o.comparison = ComparisonOf(attributes[11:9]);
    let (rows, columns) = if function < 16 then (2, 1) else (1, 3);
    if mode == 2 && function MOD 16 == 4 then Fill(5, rows, columns, data_type, first);
    elsif mode < 2 && function == 26 then FillPredicate(5, first);
    else Fill(5, 2, 3, data_type, first);
    end;
    if mode == 2 then Fill(17, rows, columns, data_type, second);
    else Fill(17, 2, 3, data_type, second);
    end;
    Fill(34, 2, 3, data_type, third);
    Deliver('00111', scalar);

    Accepts{32}(TileDataTypeToEncoding(data_type) :: mode[1:0] :: function[4:0] :: 0x19181[19:0]);
    if has_attributes then Accepts{32}(attributes :: 0x01023[19:0]); end;
    Accepts{16}('00' :: 3[7:0] :: '111100');
    Accepts{16}('01' :: 2[7:0] :: '111100');
    Accepts{16}('10' :: 4[7:0] :: '111100');
    if mode == 1 then Accepts{32}(0x00038013[31:0]); end;
    Accepts{32}(BindingWord(Min(sources, 2), o.source0, o.source1, sources < 3));
    if sources == 3 then Accepts{32}(BindingWord(1, o.source2, 0, TRUE)); end;
    Accepts{32}(1[31:0]);

    assert compares || IsReduction(mode, function) || TypeOf(48) == data_type;
    let made = if IsReduction(mode, function) then (rows, columns) else (2, 3);
    assert HasValid(48, made.item0, made.item1) && !_BundleActive;
    for r = 0 to made.item0 - 1 do
        for c = 0 to made.item1 - 1 do
            let is_right = if compares then PredicateAt(48, r, c) == Compared(mode, o, r, c).item0
                else IsPublished(48, r, c, StatedElement(mode, function, o, r, c).item0);
            assert is_right;
        end;
    end;
    if has_attributes && !compares && attributes[8:7] != '11' then
        assert IsPublished(48, 2, 0, StatedPadding(attributes[8:7], data_type));
    end;
end;

// A tile of 128 bytes that has `last` at its last valid place, and `x` at all others.
func FillAlike(t: TileIndex, rows: integer {1, 4}, columns: integer {1, 4}, data_type: TileDataType,
    x: Word, last: Word)
begin
    ConfigureTile(t, 128, rows, columns, rows, columns, data_type, TileLayout_RowMajor, TileLocation_Any);
    for i = 0 to rows * columns - 1 do
        WriteTileElement(t, (i DIVRM columns) as integer {0..3}, (i MOD columns) as integer {0..3},
            if i == rows * columns - 1 then last else x);
    end;
end;

// One operation on tiles of 4 by 4 elements of 64 bits, which have no place to spare.
func RunOnFullTiles(mode: integer {0..2}, function: integer {0..31}, data_type: TileDataType,
    x: Word, last: Word, y: Word)
begin
    let o = Bound(48, 5, 17, 34, y);
    let line = if function < 16 then (4, 1) else (1, 4);
    let other = if mode == 2 then line else (4, 4);
    let made = if IsReduction(mode, function) then line else (4, 4);
    if mode < 2 && function == 26 then
        ConfigurePredicateTile(5, 128, 4, 4, 4, 4);
        for i = 0 to 15 do WriteTilePredicateBit(5, i DIVRM 4, i MOD 4, x[i] == '1'); end;
    else
        FillAlike(5, 4, 4, data_type, x, last);
    end;
    FillAlike(17, other.item0, other.item1, data_type, y, y);
    FillAlike(34, 4, 4, data_type, y, y);
    if Compares(mode, function) then ConfigurePredicateTile(48, 128, 4, 4, 4, 4);
    else FillAlike(48, made.item0, made.item1, data_type, y, y);
    end;

    let (status, -) = ExecuteTileInstructionWithoutTime(TileDecode_TEPL, CodeOf(mode, function), o);
    assert status == TileExecution_Executed && IsComplete(48);
    let flags = if IsReduction(mode, function) then InvalidIf(Signals(data_type, x) || Signals(data_type, last))
        else if Compares(mode, function) then Compared(mode, o, 0, 0).item1 OR Compared(mode, o, 3, 3).item1
        else StatedElement(mode, function, o, 0, 0).item1 OR StatedElement(mode, function, o, 3, 3).item1;
    assert _SystemRegisters.core_state[36:32] == flags;
end;

// A predicate of 2 by 3 places in one of 4 by 4, with any contents before it is padded.
func PadPredicate(pad: TilePadValue, before: bits(16), were_defined: bits(16))
begin
    ConfigurePredicateTile(0, 128, 4, 4, 2, 3);
    (_Tiles[[0]].payload[[0]][7:0], _Tiles[[0]].payload[[1]][7:0]) = (before[7:0], before[15:8]);
    _Tiles[[0]].defined_elements[15:0] = were_defined;
    _Tiles[[0]] = PredicateTileWithPadding(_Tiles[[0]], pad);
    for i = 0 to 15 do
        let (r, c) = (i DIVRM 4, i MOD 4);
        let is_valid = IsValidPlace(0, r, c);
        assert PredicateAt(0, r, c) == (if is_valid then before[i] == '1' else pad == TilePad_Max);
        assert _Tiles[[0]].defined_elements[i] ==
            (if is_valid then were_defined[i] else BitOf(pad != TilePad_Null));
    end;
end;
