// RV32I, the M extension, Zicsr and MRET.

type Operation of enumeration {
    Op_Illegal, Op_LUI, Op_AUIPC, Op_JAL, Op_JALR,
    Op_BEQ, Op_BNE, Op_BLT, Op_BGE, Op_BLTU, Op_BGEU,
    Op_LB, Op_LH, Op_LW, Op_LBU, Op_LHU, Op_SB, Op_SH, Op_SW,
    Op_ADDI, Op_SLTI, Op_SLTIU, Op_XORI, Op_ORI, Op_ANDI, Op_SLLI, Op_SRLI, Op_SRAI,
    Op_ADD, Op_SUB, Op_SLL, Op_SLT, Op_SLTU, Op_XOR, Op_SRL, Op_SRA, Op_OR, Op_AND,
    Op_MUL, Op_MULH, Op_MULHSU, Op_MULHU, Op_DIV, Op_DIVU, Op_REM, Op_REMU,
    Op_FENCE, Op_ECALL, Op_EBREAK, Op_MRET,
    Op_CSRRW, Op_CSRRS, Op_CSRRC, Op_CSRRWI, Op_CSRRSI, Op_CSRRCI
};

type Instruction of record {
    operation: Operation, rd: Register, rs1: Register, rs2: Register, immediate: Word
};

pure func BranchOf(funct3: bits(3)) => Operation
begin
    case funct3 of
        when '000' => return Op_BEQ;
        when '001' => return Op_BNE;
        when '100' => return Op_BLT;
        when '101' => return Op_BGE;
        when '110' => return Op_BLTU;
        when '111' => return Op_BGEU;
        otherwise => return Op_Illegal;
    end;
end;

pure func AccessOf(is_store: bit, funct3: bits(3)) => Operation
begin
    case is_store :: funct3 of
        when '0 000' => return Op_LB;
        when '0 001' => return Op_LH;
        when '0 010' => return Op_LW;
        when '0 100' => return Op_LBU;
        when '0 101' => return Op_LHU;
        when '1 000' => return Op_SB;
        when '1 001' => return Op_SH;
        when '1 010' => return Op_SW;
        otherwise => return Op_Illegal;
    end;
end;

pure func ImmediateOperationOf(funct7: bits(7), funct3: bits(3)) => Operation
begin
    case funct3 :: funct7 of
        when '000 xxxxxxx' => return Op_ADDI;
        when '010 xxxxxxx' => return Op_SLTI;
        when '011 xxxxxxx' => return Op_SLTIU;
        when '100 xxxxxxx' => return Op_XORI;
        when '110 xxxxxxx' => return Op_ORI;
        when '111 xxxxxxx' => return Op_ANDI;
        when '001 0000000' => return Op_SLLI;
        when '101 0000000' => return Op_SRLI;
        when '101 0100000' => return Op_SRAI;
        otherwise => return Op_Illegal;
    end;
end;

pure func RegisterOperationOf(funct7: bits(7), funct3: bits(3)) => Operation
begin
    case funct7 :: funct3 of
        when '0000000 000' => return Op_ADD;
        when '0100000 000' => return Op_SUB;
        when '0000000 001' => return Op_SLL;
        when '0000000 010' => return Op_SLT;
        when '0000000 011' => return Op_SLTU;
        when '0000000 100' => return Op_XOR;
        when '0000000 101' => return Op_SRL;
        when '0100000 101' => return Op_SRA;
        when '0000000 110' => return Op_OR;
        when '0000000 111' => return Op_AND;
        when '0000001 000' => return Op_MUL;
        when '0000001 001' => return Op_MULH;
        when '0000001 010' => return Op_MULHSU;
        when '0000001 011' => return Op_MULHU;
        when '0000001 100' => return Op_DIV;
        when '0000001 101' => return Op_DIVU;
        when '0000001 110' => return Op_REM;
        when '0000001 111' => return Op_REMU;
        otherwise => return Op_Illegal;
    end;
end;

pure func SystemOperationOf(word: Word) => Operation
begin
    case word[14:12] of
        when '001' => return Op_CSRRW;
        when '010' => return Op_CSRRS;
        when '011' => return Op_CSRRC;
        when '101' => return Op_CSRRWI;
        when '110' => return Op_CSRRSI;
        when '111' => return Op_CSRRCI;
        otherwise => pass;
    end;
    if !IsZero(word[19:7]) then return Op_Illegal; end;
    case UInt(word[31:20]) of
        when 0x000 => return Op_ECALL;
        when 0x001 => return Op_EBREAK;
        when 0x302 => return Op_MRET;
        otherwise => return Op_Illegal;
    end;
end;

pure func Decode(word: Word) => Instruction
begin
    let (funct7, funct3) = (word[31:25], word[14:12]);
    var operation = Op_Illegal;
    var immediate: Word = SignExtend{32}(word[31:20]);
    case word[6:0] of
        when '0110111', '0010111' =>
            operation = if word[5] == '1' then Op_LUI else Op_AUIPC;
            immediate = word[31:12] :: Zeros{12};
        when '1101111' =>
            operation = Op_JAL;
            immediate = SignExtend{32}(word[31, 19:12, 20, 30:21] :: '0');
        when '1100111' => if funct3 == '000' then operation = Op_JALR; end;
        when '1100011' =>
            operation = BranchOf(funct3);
            immediate = SignExtend{32}(word[31, 7, 30:25, 11:8] :: '0');
        when '0000011' => operation = AccessOf('0', funct3);
        when '0100011' =>
            operation = AccessOf('1', funct3);
            immediate = SignExtend{32}(word[31:25, 11:7]);
        when '0010011' => operation = ImmediateOperationOf(funct7, funct3);
        when '0110011' => operation = RegisterOperationOf(funct7, funct3);
        when '0001111' => if funct3 == '000' then operation = Op_FENCE; end;
        when '1110011' => operation = SystemOperationOf(word);
        otherwise => pass;
    end;
    return Instruction {
        operation = operation,
        rd = UInt(word[11:7]),
        rs1 = UInt(word[19:15]),
        rs2 = UInt(word[24:20]),
        immediate = immediate
    };
end;
