// Each instruction as the manual has it: its bit pattern, and what it does in whole numbers.
// Nothing of the model's decoder or data path is used. Its traps and its table of CSRs are.

func Gives(word: Word, value: integer) => Outcome
begin
    if word[11:7] != '00000' then X[[UInt(word[11:7])]] = value[31:0]; end;
    return Retire(PC + 4);
end;

func GoesTo(target: Word, link: bits(5)) => Outcome
begin
    if target[1:0] != '00' then return Trap(CAUSE_MISALIGNED_FETCH, target); end;
    if link != '00000' then X[[UInt(link)]] = PC + 4; end;
    return Retire(target);
end;

func BranchesIf(word: Word, holds: boolean) => Outcome
begin
    if !holds then return Retire(PC + 4); end;
    let offset = 2 * UInt(word[11:8]) + 32 * UInt(word[30:25]) + 2048 * UInt(word[7]);
    return GoesTo(PC + (offset - 4096 * UInt(word[31])), '00000');
end;

func Loads{N: integer {8, 16, 32}}(word: Word, is_signed: boolean, zero: bits(N)) => Outcome
begin
    let address = X[[UInt(word[19:15])]] + SInt(word[31:20]);
    let at = UInt(address);
    if at MOD (N DIV 8) != 0 then return Trap(CAUSE_MISALIGNED_LOAD, address); end;
    if at + N DIV 8 > MEMORY_BYTES then return Trap(CAUSE_LOAD_ACCESS, address); end;
    var value = zero;
    for byte = 0 to N DIV 8 - 1 do value[8 * byte +: 8] = Memory[[at + byte]]; end;
    return Gives(word, if is_signed then SInt(value) else UInt(value));
end;

func Stores(word: Word, size: integer {1, 2, 4}) => Outcome
begin
    let address = X[[UInt(word[19:15])]] + SInt(word[31:25] :: word[11:7]);
    let at = UInt(address);
    if at MOD size != 0 then return Trap(CAUSE_MISALIGNED_STORE, address); end;
    if at + size > MEMORY_BYTES then return Trap(CAUSE_STORE_ACCESS, address); end;
    for byte = 0 to size - 1 do Memory[[at + byte]] = X[[UInt(word[24:20])]][8 * byte +: 8]; end;
    return Retire(PC + 4);
end;

// The CSR keeps the bits of `kept`, and gains those of `added`.
func Swaps(word: Word, writes: boolean, kept: Word, added: Word) => Outcome
begin
    let (exists, value) = ReadCSR(word[31:20]);
    let is_read_only = word[31:30] == '11';
    let is_privileged = word[29:28] != '00';
    if !exists || (writes && is_read_only) || (is_privileged && CurrentMode == Mode_User) then
        return Trap(CAUSE_ILLEGAL_INSTRUCTION, word);
    end;
    if writes then WriteCSR(word[31:20], (value AND kept) OR added); end;
    return Gives(word, UInt(value));
end;

// Division rounds towards zero, and gives -1 for a zero divisor.
pure func Quotient(a: integer, b: integer) => integer
begin
    if b == 0 then return -1; end;
    let size = Abs(a) DIVRM Abs(b);
    return if (a < 0) == (b < 0) then size else -size;
end;

// It has the sign of the dividend.
pure func Remainder(a: integer, b: integer) => integer
begin
    if b == 0 then return a; end;
    let size = Abs(a) MOD Abs(b);
    return if a < 0 then -size else size;
end;

pure func OneIf(holds: boolean) => integer
begin
    return if holds then 1 else 0;
end;

func Stated(word: Word) => Outcome
begin
    let (a, b) = (X[[UInt(word[19:15])]], X[[UInt(word[24:20])]]);
    let (i, upper, shamt) = (SInt(word[31:20]), 4096 * UInt(word[31:12]), UInt(word[24:20]));
    let (zimm, has_source) = (Zeros{27} :: word[19:15], word[19:15] != '00000');
    case word[31:25, 14:12, 6:0] of
        when 'xxxxxxx xxx 0110111' => return Gives(word, upper);                         // LUI
        when 'xxxxxxx xxx 0010111' => return Gives(word, UInt(PC) + upper);              // AUIPC
        when 'xxxxxxx xxx 1101111' =>                                                    // JAL
            let offset = 2 * UInt(word[30:21]) + 2048 * UInt(word[20]) + 4096 * UInt(word[19:12]);
            return GoesTo(PC + (offset - 0x100000 * UInt(word[31])), word[11:7]);
        when 'xxxxxxx 000 1100111' => return GoesTo((a + i) AND NOT 1[31:0], word[11:7]); // JALR
        when 'xxxxxxx 000 1100011' => return BranchesIf(word, a == b);                   // BEQ
        when 'xxxxxxx 001 1100011' => return BranchesIf(word, a != b);                   // BNE
        when 'xxxxxxx 100 1100011' => return BranchesIf(word, SInt(a) < SInt(b));        // BLT
        when 'xxxxxxx 101 1100011' => return BranchesIf(word, SInt(a) >= SInt(b));       // BGE
        when 'xxxxxxx 110 1100011' => return BranchesIf(word, UInt(a) < UInt(b));        // BLTU
        when 'xxxxxxx 111 1100011' => return BranchesIf(word, UInt(a) >= UInt(b));       // BGEU
        when 'xxxxxxx 000 0000011' => return Loads{8}(word, TRUE, Zeros{8});             // LB
        when 'xxxxxxx 001 0000011' => return Loads{16}(word, TRUE, Zeros{16});           // LH
        when 'xxxxxxx 010 0000011' => return Loads{32}(word, TRUE, Zeros{32});           // LW
        when 'xxxxxxx 100 0000011' => return Loads{8}(word, FALSE, Zeros{8});            // LBU
        when 'xxxxxxx 101 0000011' => return Loads{16}(word, FALSE, Zeros{16});          // LHU
        when 'xxxxxxx 000 0100011' => return Stores(word, 1);                            // SB
        when 'xxxxxxx 001 0100011' => return Stores(word, 2);                            // SH
        when 'xxxxxxx 010 0100011' => return Stores(word, 4);                            // SW
        when 'xxxxxxx 000 0010011' => return Gives(word, SInt(a) + i);                   // ADDI
        when 'xxxxxxx 010 0010011' => return Gives(word, OneIf(SInt(a) < i));            // SLTI
        when 'xxxxxxx 011 0010011' => return Gives(word, OneIf(UInt(a) < UInt(i[31:0]))); // SLTIU
        when 'xxxxxxx 100 0010011' => return Gives(word, UInt(a XOR i[31:0]));           // XORI
        when 'xxxxxxx 110 0010011' => return Gives(word, UInt(a OR i[31:0]));            // ORI
        when 'xxxxxxx 111 0010011' => return Gives(word, UInt(a AND i[31:0]));           // ANDI
        when '0000000 001 0010011' => return Gives(word, UInt(LSL(a, shamt)));           // SLLI
        when '0000000 101 0010011' => return Gives(word, UInt(LSR(a, shamt)));           // SRLI
        when '0100000 101 0010011' => return Gives(word, UInt(ASR(a, shamt)));           // SRAI
        when '0000000 000 0110011' => return Gives(word, SInt(a) + SInt(b));             // ADD
        when '0100000 000 0110011' => return Gives(word, SInt(a) - SInt(b));             // SUB
        when '0000000 001 0110011' => return Gives(word, UInt(LSL(a, UInt(b[4:0]))));    // SLL
        when '0000000 010 0110011' => return Gives(word, OneIf(SInt(a) < SInt(b)));      // SLT
        when '0000000 011 0110011' => return Gives(word, OneIf(UInt(a) < UInt(b)));      // SLTU
        when '0000000 100 0110011' => return Gives(word, UInt(a XOR b));                 // XOR
        when '0000000 101 0110011' => return Gives(word, UInt(LSR(a, UInt(b[4:0]))));    // SRL
        when '0100000 101 0110011' => return Gives(word, UInt(ASR(a, UInt(b[4:0]))));    // SRA
        when '0000000 110 0110011' => return Gives(word, UInt(a OR b));                  // OR
        when '0000000 111 0110011' => return Gives(word, UInt(a AND b));                 // AND
        when '0000001 000 0110011' => return Gives(word, SInt(a) * SInt(b));             // MUL
        when '0000001 001 0110011' => return Gives(word, (SInt(a) * SInt(b)) >> 32);     // MULH
        when '0000001 010 0110011' => return Gives(word, (SInt(a) * UInt(b)) >> 32);     // MULHSU
        when '0000001 011 0110011' => return Gives(word, (UInt(a) * UInt(b)) >> 32);     // MULHU
        when '0000001 100 0110011' => return Gives(word, Quotient(SInt(a), SInt(b)));    // DIV
        when '0000001 101 0110011' => return Gives(word, Quotient(UInt(a), UInt(b)));    // DIVU
        when '0000001 110 0110011' => return Gives(word, Remainder(SInt(a), SInt(b)));   // REM
        when '0000001 111 0110011' => return Gives(word, Remainder(UInt(a), UInt(b)));   // REMU
        when 'xxxxxxx 000 0001111' => return Retire(PC + 4);                             // FENCE
        when 'xxxxxxx 001 1110011' => return Swaps(word, TRUE, Zeros{32}, a);            // CSRRW
        when 'xxxxxxx 010 1110011' => return Swaps(word, has_source, Ones{32}, a);       // CSRRS
        when 'xxxxxxx 011 1110011' => return Swaps(word, has_source, NOT a, Zeros{32});  // CSRRC
        when 'xxxxxxx 101 1110011' => return Swaps(word, TRUE, Zeros{32}, zimm);         // CSRRWI
        when 'xxxxxxx 110 1110011' => return Swaps(word, has_source, Ones{32}, zimm);    // CSRRSI
        when 'xxxxxxx 111 1110011' => return Swaps(word, has_source, NOT zimm, Zeros{32}); // CSRRCI
        otherwise => pass;
    end;
    let is_user = CurrentMode == Mode_User;
    case UInt(word) of
        when 0x00000073 where is_user => return Trap(CAUSE_USER_CALL, Zeros{32});        // ECALL
        when 0x00000073 => return Trap(CAUSE_MACHINE_CALL, Zeros{32});
        when 0x00100073 => return Trap(CAUSE_BREAKPOINT, PC);                            // EBREAK
        when 0x30200073 where !is_user => return ReturnFromTrap();                       // MRET
        otherwise => return Trap(CAUSE_ILLEGAL_INSTRUCTION, word);
    end;
end;

// A handler that does nothing but return.
func TrapAndReturn(cause: integer {0..11}, value: Word)
begin
    - = Trap(cause, value);
    - = Step(0x30200073[31:0]);
end;
