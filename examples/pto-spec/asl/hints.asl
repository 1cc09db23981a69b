// The prefetch hints, which form an address and never fault.

readonly func Index(code: bits(5), modifier: bits(2)) => Word
begin
    let value = SourceValue(code);
    return if modifier == '11' then Zeros{64} - value else Modified(value, modifier);
end;

// A form whose bit 4 is set delivers the address.
func StatedLongHint(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    let is_indexed = instruction[21] == '0';
    let (base, index) = (instruction[35:31], if is_indexed then instruction[40:36] else Zeros{5});
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !(instruction[15:11] IN {'00000', '00001', '00010'}) then
        return Reject(Fault_IllegalInstruction);
    end;
    if !SourcesAreReady{10}(base :: index) then return Reject(Fault_IllegalInstruction); end;
    let offset = if is_indexed then LSL(Index(index, instruction[42:41]), UInt(instruction[47:43]))
        else SignExtend{64}(instruction[10:6, 47:36]);
    if instruction[4] == '1' then Deliver(instruction[27:23], SourceValue(base) + offset); end;
    return Retire(48);
end;

func StatedImmediateHint(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    if _SystemBlockTerminalPending then return Reject(Fault_BundleControl); end;
    if !SourceIsReady(instruction[19:15]) then return Reject(Fault_IllegalInstruction); end;
    return Retire(32);
end;
