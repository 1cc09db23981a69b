// The steps that most instructions share. A `Stated...` function is one clause written as a whole
// instruction, and `same` compares every global after it with what the real decoder leaves.

// Register 0 reads as zero.
readonly func AbsoluteValue(code: bits(5)) => Word
begin
    if code == '00000' then return Zeros{64}; end;
    return _PEGPRs[[_CurrentMemoryAgent]][[UInt(code)]];
end;

pure func IsAbsolute(code: bits(5)) => boolean
begin
    return code[4:3] != '11';
end;

// Codes 24 to 27 name the T queue, newest first, and 28 to 31 the U queue.
readonly func StatedSource(selector: Reg5Selector) => Word
begin
    let code = selector[4:0];
    if IsAbsolute(code) then return AbsoluteValue(code); end;
    return if code[2] == '0' then _TQueue[[UInt(code[1:0])]] else _UQueue[[UInt(code[1:0])]];
end;

readonly func StatedReadiness(selector: Reg5Selector) => boolean
begin
    let code = selector[4:0];
    if IsAbsolute(code) then return TRUE; end;
    let age = UInt(code[1:0]);
    return if code[2] == '0' then _TQueueValid[[age]] else _UQueueValid[[age]];
end;

// Codes 1 to 23 write a register, 30 pushes on U, 31 pushes on T, and the others drop the value.
func StatedDestination(selector: Reg5Selector, value: Word)
begin
    let code = selector[4:0];
    if code == '11111' then
        for age = 3 downto 1 do
            _TQueue[[age]] = _TQueue[[age - 1]];
            _TQueueValid[[age]] = _TQueueValid[[age - 1]];
        end;
        (_TQueue[[0]], _TQueueValid[[0]]) = (value, TRUE);
    elsif code == '11110' then
        for age = 3 downto 1 do
            _UQueue[[age]] = _UQueue[[age - 1]];
            _UQueueValid[[age]] = _UQueueValid[[age - 1]];
        end;
        (_UQueue[[0]], _UQueueValid[[0]]) = (value, TRUE);
    elsif IsAbsolute(code) && code != '00000' then
        _PEGPRs[[_CurrentMemoryAgent]][[UInt(code)]] = value;
    end;
end;

// Three properties show that these follow the maps above. Borrowing them keeps both sides of a
// comparison in the same terms, which spares the solver the register file.
readonly func SourceValue(code: bits(5)) => Word
begin
    return ReadScalarRegisterOperand(UInt(code));
end;

readonly func SourceIsReady(code: bits(5)) => boolean
begin
    return ScalarSourceSelectorLegal(UInt(code));
end;

// In the order of the fields' names, this is the decoder's own term, and both traps then cancel out.
readonly func SourcesAreReady{N}(codes: bits(N)) => boolean
begin
    for place = N DIV 5 - 1 downto 0 do
        if !SourceIsReady(codes[5 * place +: 5]) then return FALSE; end;
    end;
    return TRUE;
end;

func Deliver(code: bits(5), value: Word)
begin
    WriteScalarDestination(UInt(code), value);
end;

// Every attempt takes a cycle and forgets the last fault.
func BeginAttempt()
begin
    _SystemRegisters.cycle = _SystemRegisters.cycle + 1;
    (_LastFault, _FaultAddress) = (Fault_None, Zeros{64});
end;

func Retire(length_bits: integer {16,32,48,64}) => PTOInstructionExecutionStatus
begin
    _PC = _PC + length_bits DIV 8;
    return PTOInstruction_Executed;
end;

// How a trap is taken has a property of its own. A word checks its place, then its fields and then
// its sources, each in an `if` of its own, so that the traps are in the same terms as the real ones.
func RejectAt(fault: FaultCode, address: Word) => PTOInstructionExecutionStatus
begin
    SetFault(fault, address);
    return PTOInstruction_Rejected;
end;

func Reject(fault: FaultCode) => PTOInstructionExecutionStatus
begin
    return RejectAt(fault, _PC);
end;

func StatedIllegal(instruction: bits(64), length_bits: integer {16,32,48,64})
    => PTOInstructionExecutionStatus
begin
    BeginAttempt();
    return Reject(Fault_IllegalInstruction);
end;
