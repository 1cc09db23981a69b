// The clauses about a block's header and its boundaries.

readonly func InHeader() => boolean
begin
    return _BundleActive && !_BundleBodyActive;
end;

func WriteDimensionOnce(which: integer {0..2}, value: Word, length_bits: integer {16,32})
    => PTOInstructionExecutionStatus
begin
    if !InHeader() || _BundleDimensionPresent[[which]] then
        return Reject(Fault_BundleControl);
    end;
    (_BundleDimensions[[which]], _BundleDimensionPresent[[which]]) = (value, TRUE);
    return Retire(length_bits);
end;

func StatedDim(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !IsAbsolute(instruction[19:15]) then return Reject(Fault_IllegalInstruction); end;
    let sum = AbsoluteValue(instruction[19:15])[15:0] + instruction[10:7, 31:20];
    return WriteDimensionOnce(UInt(instruction[13:12]) as integer {0..2}, Zeros{48} :: sum, 32);
end;

func StatedShortDim(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    let which = UInt(instruction[15:14]) as integer {0..2};
    return WriteDimensionOnce(which, Zeros{56} :: instruction[13:6], 16);
end;

// A binding in which no PE takes part leaves only a note for the commit.
func StatedIdleBinding(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if InHeader() then _BundleZeroParticipationSeen = TRUE; end;
    return Retire(32);
end;

// The first PE is the top bit.
pure func MaskOfMode(mode: bits(3)) => bits(4)
begin
    let count = UInt(mode);
    if count == 0 then return '0000'; end;
    return if count <= 4 then LSR('1000', count - 1) else LSL('1111', 7 - count);
end;

pure func IsTileBindingWord(word: bits(64)) => boolean
begin
    let size = UInt(word[18:15]);
    let has_destination = 1 <= size && size <= 10;
    let is_sized = has_destination || (size == 0 && word[8:7] == '00');
    case word[14:12] of
        when '100' => return is_sized;
        when '101' => return is_sized && IsZero(word[31:26]);
        when '110' => return has_destination && IsZero(word[31:20]);
        otherwise => return FALSE;
    end;
end;

readonly func TileBindingsMade() => integer
begin
    var made: integer = 0;
    for slot = 0 to 15 do
        if _BundleTileBindings[[slot]].valid then made = made + 1; end;
    end;
    return made;
end;

// The bindings come first in their table, all have one mask, and only the newest may carry L.
readonly func TileStreamIsWellFormed() => boolean
begin
    var holds = TRUE;
    for slot = 1 to 15 do
        let (earlier, later) = (_BundleTileBindings[[slot - 1]], _BundleTileBindings[[slot]]);
        let follows = earlier.valid && !earlier.last && earlier.pe_mask == later.pe_mask;
        holds = holds && (later.valid ==> follows);
    end;
    return holds;
end;

pure func RecordsTileWord(binding: BundleTileBinding, word: bits(64)) => boolean
begin
    return binding.valid && binding.pe_mask == MaskOfMode(word[11:9]) &&
        binding.last == (word[19] == '1') && binding.destination_valid == !IsZero(word[18:15]);
end;

pure func RecordsSharedWord(binding: BundleSharedBinding, word: bits(64)) => boolean
begin
    return binding.valid && !binding.consumed && binding.shared_id == word[27:20] &&
        binding.size_code == UInt(word[18:15]) && binding.pe_mask == MaskOfMode(word[11:9]);
end;

readonly func IsBoundShared(word: bits(64)) => boolean
begin
    var found = FALSE;
    for slot = 0 to 3 do
        found = found || RecordsSharedWord(_BundleSharedBindings[[slot]], word);
    end;
    return found;
end;

readonly func SelectedNextPC(sequential: Word) => Word
begin
    let falls_through = _BARG.transfer_type == BundleTransfer_Fallthrough ||
        (_BARG.transfer_type == BundleTransfer_Conditional && !_BARG.taken);
    return if falls_through then sequential else _BARG.bpcn;
end;

// The 32-bit BSTART, whose opcode says whether it is direct or conditional.
readonly func BlockWasOpened(word: bits(64), at: Word) => boolean
begin
    let is_direct = word[6:0] == '0010001';
    let transfer = if is_direct then BundleTransfer_Direct else BundleTransfer_Conditional;
    return _BundleActive && _BPC == at && _BARG.block_type == BundleKind_Standard &&
        _BARG.bpcn == at + 2 * SInt(word[31:7]) && _BARG.transfer_type == transfer &&
        _BARG.taken == is_direct;
end;
