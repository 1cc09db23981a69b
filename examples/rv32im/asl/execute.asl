// `Step` runs one word, wherever it came from. `Run` fetches it first.

pure func IsMisaligned(address: Word, size: integer {1, 2, 4}) => boolean
begin
    return !IsZero(address[1:0] AND (size - 1)[1:0]);
end;

readonly func ReadMemory(address: Word, size: integer {1, 2, 4}) => Word
begin
    var value = Zeros{32};
    for byte = 0 to size - 1 do value[8 * byte +: 8] = Memory[[UInt(address) + byte]]; end;
    return value;
end;

func Load(instruction: Instruction, size: integer {1, 2, 4}, is_signed: boolean) => Outcome
begin
    let address = X[[instruction.rs1]] + instruction.immediate;
    if IsMisaligned(address, size) then return Trap(CAUSE_MISALIGNED_LOAD, address); end;
    if UInt(address) >= MEMORY_BYTES then return Trap(CAUSE_LOAD_ACCESS, address); end;
    var value = ReadMemory(address, size);
    if is_signed && value[8 * size - 1] == '1' then value = value OR LSL(Ones{32}, 8 * size); end;
    WriteRegister(instruction.rd, value);
    return Retire(PC + 4);
end;

func Store(instruction: Instruction, size: integer {1, 2, 4}) => Outcome
begin
    let address = X[[instruction.rs1]] + instruction.immediate;
    if IsMisaligned(address, size) then return Trap(CAUSE_MISALIGNED_STORE, address); end;
    if UInt(address) >= MEMORY_BYTES then return Trap(CAUSE_STORE_ACCESS, address); end;
    for byte = 0 to size - 1 do
        Memory[[UInt(address) + byte]] = X[[instruction.rs2]][8 * byte +: 8];
    end;
    return Retire(PC + 4);
end;

func Jump(target: Word, link: Register) => Outcome
begin
    if IsMisaligned(target, 4) then return Trap(CAUSE_MISALIGNED_FETCH, target); end;
    WriteRegister(link, PC + 4);
    return Retire(target);
end;

func Branch(instruction: Instruction, is_taken: boolean) => Outcome
begin
    if is_taken then return Jump(PC + instruction.immediate, 0); end;
    return Retire(PC + 4);
end;

func Deliver(instruction: Instruction, value: Word) => Outcome
begin
    WriteRegister(instruction.rd, value);
    return Retire(PC + 4);
end;

func Step(word: Word) => Outcome
begin
    let instruction = Decode(word);
    let (operation, immediate) = (instruction.operation, instruction.immediate);
    let (a, b) = (X[[instruction.rs1]], X[[instruction.rs2]]);
    case operation of
        when Op_Illegal => return Trap(CAUSE_ILLEGAL_INSTRUCTION, word);
        when Op_LUI => return Deliver(instruction, immediate);
        when Op_AUIPC => return Deliver(instruction, PC + immediate);
        when Op_JAL => return Jump(PC + immediate, instruction.rd);
        when Op_JALR => return Jump((a + immediate)[31:1] :: '0', instruction.rd);
        when Op_BEQ => return Branch(instruction, a == b);
        when Op_BNE => return Branch(instruction, a != b);
        when Op_BLT => return Branch(instruction, IsLess(a, b, TRUE));
        when Op_BGE => return Branch(instruction, !IsLess(a, b, TRUE));
        when Op_BLTU => return Branch(instruction, IsLess(a, b, FALSE));
        when Op_BGEU => return Branch(instruction, !IsLess(a, b, FALSE));
        when Op_LB, Op_LBU => return Load(instruction, 1, operation == Op_LB);
        when Op_LH, Op_LHU => return Load(instruction, 2, operation == Op_LH);
        when Op_LW => return Load(instruction, 4, FALSE);
        when Op_SB => return Store(instruction, 1);
        when Op_SH => return Store(instruction, 2);
        when Op_SW => return Store(instruction, 4);
        when Op_ADDI, Op_SLTI, Op_SLTIU, Op_XORI, Op_ORI, Op_ANDI, Op_SLLI, Op_SRLI, Op_SRAI =>
            return Deliver(instruction, Compute(operation, a, immediate));
        when Op_FENCE => return Retire(PC + 4);
        when Op_ECALL =>
            let cause = if CurrentMode == Mode_User then CAUSE_USER_CALL else CAUSE_MACHINE_CALL;
            return Trap(cause, Zeros{32});
        when Op_EBREAK => return Trap(CAUSE_BREAKPOINT, PC);
        when Op_MRET =>
            if CurrentMode == Mode_User then return Trap(CAUSE_ILLEGAL_INSTRUCTION, word); end;
            return ReturnFromTrap();
        when Op_CSRRW, Op_CSRRS, Op_CSRRC, Op_CSRRWI, Op_CSRRSI, Op_CSRRCI =>
            return AccessCSR(instruction, word);
        otherwise => return Deliver(instruction, Compute(operation, a, b));
    end;
end;

func Run() => Outcome
begin
    if UInt(PC) >= MEMORY_BYTES then return Trap(CAUSE_FETCH_ACCESS, PC); end;
    return Step(ReadMemory(PC, 4));
end;
