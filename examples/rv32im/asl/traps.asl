// Exceptions, and the control and status registers.

constant CAUSE_MISALIGNED_FETCH = 0;
constant CAUSE_FETCH_ACCESS = 1;
constant CAUSE_ILLEGAL_INSTRUCTION = 2;
constant CAUSE_BREAKPOINT = 3;
constant CAUSE_MISALIGNED_LOAD = 4;
constant CAUSE_LOAD_ACCESS = 5;
constant CAUSE_MISALIGNED_STORE = 6;
constant CAUSE_STORE_ACCESS = 7;
constant CAUSE_USER_CALL = 8;
constant CAUSE_MACHINE_CALL = 11;

type Outcome of enumeration { Outcome_Retired, Outcome_Trapped };

func Trap(cause: integer {0..11}, value: Word) => Outcome
begin
    MEPC = PC;
    MCause = cause[31:0];
    MTVal = value;
    MStatus = Status { mie = FALSE, mpie = MStatus.mie, mpp = CurrentMode };
    CurrentMode = Mode_Machine;
    PC = MTVec;
    return Outcome_Trapped;
end;

func Retire(next: Word) => Outcome
begin
    PC = next;
    Retired = Retired + 1;
    return Outcome_Retired;
end;

func ReturnFromTrap() => Outcome
begin
    CurrentMode = MStatus.mpp;
    MStatus = Status { mie = MStatus.mpie, mpie = TRUE, mpp = Mode_User };
    return Retire(MEPC);
end;

// Whether it exists, and its value.
readonly func ReadCSR(number: bits(12)) => (boolean, Word)
begin
    case UInt(number) of
        when 0x300 =>
            var status = Zeros{32};
            status[3] = if MStatus.mie then '1' else '0';
            status[7] = if MStatus.mpie then '1' else '0';
            status[12:11] = if MStatus.mpp == Mode_Machine then '11' else '00';
            return (TRUE, status);
        when 0x305 => return (TRUE, MTVec);
        when 0x340 => return (TRUE, MScratch);
        when 0x341 => return (TRUE, MEPC);
        when 0x342 => return (TRUE, MCause);
        when 0x343 => return (TRUE, MTVal);
        when 0xc02 => return (TRUE, Retired[31:0]);
        when 0xc82 => return (TRUE, Retired[63:32]);
        otherwise => return (FALSE, Zeros{32});
    end;
end;

func WriteCSR(number: bits(12), value: Word)
begin
    case UInt(number) of
        when 0x300 =>
            let mpp = if value[12:11] == '11' then Mode_Machine else Mode_User;
            MStatus = Status { mie = value[3] == '1', mpie = value[7] == '1', mpp = mpp };
        when 0x305 => MTVec = value[31:2] :: '00';
        when 0x340 => MScratch = value;
        when 0x341 => MEPC = value[31:2] :: '00';
        when 0x342 => MCause = value;
        when 0x343 => MTVal = value;
    end;
end;

func AccessCSR(instruction: Instruction, word: Word) => Outcome
begin
    let (number, operation) = (word[31:20], instruction.operation);
    let operand = if word[14] == '1' then ZeroExtend{32}(word[19:15]) else X[[instruction.rs1]];
    let writes = operation IN {Op_CSRRW, Op_CSRRWI} || instruction.rs1 != 0;
    let (exists, value) = ReadCSR(number);
    let is_permitted = CurrentMode == Mode_Machine || number[9:8] == '00';
    if !exists || !is_permitted || (writes && number[11:10] == '11') then
        return Trap(CAUSE_ILLEGAL_INSTRUCTION, word);
    end;
    if writes then
        case operation of
            when Op_CSRRW, Op_CSRRWI => WriteCSR(number, operand);
            when Op_CSRRS, Op_CSRRSI => WriteCSR(number, value OR operand);
            when Op_CSRRC, Op_CSRRCI => WriteCSR(number, value AND NOT operand);
        end;
    end;
    WriteRegister(instruction.rd, value);
    return Retire(PC + 4);
end;
