// From the words of a bundle to the operation that it runs.

readonly func Selects(mode: integer, function: integer) => boolean
begin
    let selected = _BundleOperation;
    return _BundleActive && selected.valid && selected.operation_class == BundleOperation_TileElement &&
        selected.selector_valid && selected.selector[4:0] == function[4:0] &&
        selected.mode_valid && selected.mode == mode[1:0] && selected.data_type_valid;
end;

pure func RecordsOperands(binding: BundleTileBinding, word: bits(64)) => boolean
begin
    let (has_first, has_second) = (word[13] == '0', word[13:12] == '00');
    return binding.source0_valid == has_first && binding.source1_valid == has_second &&
        binding.source0 == UInt(word[25:20]) && binding.source1 == UInt(word[31:26]) &&
        binding.destination_size == UInt(word[18:15]) && binding.destination_hand == word[8:7] &&
        !binding.destination_allocated_by_bundle;
end;

pure func RecordsRegisters(binding: BundleScalarBinding, word: bits(64)) => boolean
begin
    return binding.valid && binding.destination == UInt(word[11:7]) &&
        binding.source0 == UInt(word[19:15]) && binding.source1 == UInt(word[24:20]) &&
        binding.source2 == UInt(word[31:27]);
end;

readonly func RecordsAttributes(word: bits(64)) => boolean
begin
    let kept = _BundleDataAttributes;
    return _BundleDataAttributesPresent && kept.comparison_mode == word[31:29] &&
        kept.pad_value == word[28:27] && kept.saturating == (word[26] == '1') &&
        kept.canonicalize == (word[25] == '1') && kept.data_type == word[24:20] &&
        kept.rounding_mode == word[17:15] && kept.data_layout == word[11:7];
end;

// Three sources need a second B.IOT.
pure func BindingsOf(mode: integer, function: integer) => integer {1, 2}
begin
    return if SourcesOf(mode, function) == 3 then 2 else 1;
end;

// So many B.IOT words have taken part, and no B.IOS. Only the last of them has a destination.
readonly func HasBindings(count: integer) => boolean
begin
    var holds = TRUE;
    for slot = 0 to 3 do holds = holds && !_BundleSharedBindings[[slot]].valid; end;
    for slot = 0 to 15 do
        let binding = _BundleTileBindings[[slot]];
        holds = holds && binding.valid == (slot < count) && (slot < count ==>
            (binding.destination_valid == (slot == count - 1) && binding.pe_mask != '0000' &&
                !binding.destination_allocated_by_bundle));
    end;
    return holds;
end;

// The lowest free one of the hand's sixteen registers.
readonly func FreeTile(hand: bits(2)) => TileIndex
begin
    for offset = 0 to 14 do
        if !_Tiles[[UInt(hand) * 16 + offset]].allocated then return UInt(hand) * 16 + offset; end;
    end;
    return UInt(hand) * 16 + 15;
end;

pure func ComparisonOf(code: bits(3)) => TileComparison
begin
    case code of
        when '001' => return TileComparison_NE;
        when '010' => return TileComparison_LT;
        when '011' => return TileComparison_GT;
        when '100' => return TileComparison_LE;
        when '101' => return TileComparison_GE;
        otherwise => return TileComparison_EQ;
    end;
end;

readonly func HasSources(count: integer) => boolean
begin
    let (first, second) = (_BundleTileBindings[[0]], _BundleTileBindings[[1]]);
    return first.source0_valid && first.source1_valid &&
        (count == 3 ==> (second.source0_valid && !second.source1_valid));
end;

// Of an operation with two sources or three. With no B.IOR, the scalar is zero.
readonly func AreBound(o: TileInstructionOperands, mode: integer, function: integer) => boolean
begin
    let first = _BundleTileBindings[[0]];
    let last = _BundleTileBindings[[BindingsOf(mode, function) - 1]];
    let scalars = _BundleScalarBindings[[0]];
    let scalar = if scalars.valid && mode == 1 then SourceValue(scalars.source0[4:0]) else Zeros{64};
    return o.destination0 == last.destination && o.source0 == first.source0 &&
        o.source1 == first.source1 && (SourcesOf(mode, function) < 3 || o.source2 == last.source0) &&
        o.scalar0 == scalar && o.comparison == ComparisonOf(_BundleDataAttributes.comparison_mode);
end;

// LB0 counts the valid columns, LB1 the valid rows, which are else one, and LB2 all the columns.
readonly func Dimensions() => (integer, integer, integer)
begin
    let valid_columns = UInt(_BundleDimensions[[0]]);
    return (valid_columns, if _BundleDimensionPresent[[1]] then UInt(_BundleDimensions[[1]]) else 1,
        if _BundleDimensionPresent[[2]] then UInt(_BundleDimensions[[2]]) else valid_columns);
end;

readonly func DimensionsOf(t: TileIndex) => (integer, integer, integer)
begin
    return (_Tiles[[t]].valid_columns, _Tiles[[t]].valid_rows, _Tiles[[t]].columns);
end;
