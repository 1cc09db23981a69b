// The scalar forms with two floating-point sources, and the rounding modes.

pure func FloatOf(code: bits(2)) => TileDataType
begin
    return if code == '01' then TileDataType_FP32 else TileDataType_FP64;
end;

pure func ScalarRounding(code: bits(3)) => NumericRoundingMode
begin
    case UInt(code) of
        when 1 => return NumericRound_RTM;
        when 2 => return NumericRound_RTP;
        when 3 => return NumericRound_RTZ;
        otherwise => return NumericRound_RNE;
    end;
end;

// Code 0 leaves the mode to the operation.
pure func BundleRounding(code: bits(3)) => TileNumericSelection
begin
    var mode: NumericRoundingMode;
    case UInt(code) of
        when 0, 1 => mode = NumericRound_RNE;
        when 2 => mode = NumericRound_RTZ;
        when 3 => mode = NumericRound_RTM;
        when 4 => mode = NumericRound_RTP;
        when 5 => mode = NumericRound_RNA;
        when 6 => mode = NumericRound_RTO;
        when 7 => mode = NumericRound_RHB;
    end;
    return TileNumericSelection {
        use_operation_default = IsZero(code), rounding_mode = mode, saturating = FALSE};
end;

pure func StatedFloatResult(x: Word, code: bits(5)) => Word
begin
    var width: integer {4..64};
    case UInt(code) of
        when 0 => width = 64;
        when 1, 3 => width = 32;
        when 2 => width = 19;
        when 4, 5 => width = 16;
        when 14 => width = 9;
        when 6..8, 13 => width = 8;
        when 9, 10 => width = 6;
        when 11, 12 => width = 4;
    end;
    return x AND NOT LSL(Ones{64}, width);
end;

pure func FloatOperationOf(code: bits(3)) => FloatingBinaryOperation
begin
    case UInt(code) of
        when 0 => return FloatingBinary_ADD;
        when 1 => return FloatingBinary_SUB;
        when 2 => return FloatingBinary_MUL;
        when 3 => return FloatingBinary_DIV;
    end;
end;

// Bit 14 marks FMAX and FMIN. The numeric profile computes the others.
func StatedFloatBinary(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if instruction[26] == '1' then return Reject(Fault_IllegalInstruction); end;
    if !SourcesAreReady{10}(instruction[19:15, 24:20]) then return Reject(Fault_IllegalInstruction); end;
    let (data_type, code) = (FloatOf(instruction[26:25]), ZeroExtend{5}(instruction[25]));
    let a = LowBits(data_type, SourceValue(instruction[19:15]));
    let b = LowBits(data_type, SourceValue(instruction[24:20]));
    let (value, flags) = if instruction[14] == '1'
        then (StatedExtreme(instruction[12] == '0', data_type, a, b),
            InvalidIf(Signals(data_type, a) || Signals(data_type, b)))
        else ScalarFPBinaryProfile(
            FloatOperationOf(instruction[14:12]), ScalarFPActiveRoundingMode(), code, a, b);
    RecordNumericStatusFlags(flags);
    Deliver(instruction[11:7], LowBits(data_type, value));
    return Retire(32);
end;
