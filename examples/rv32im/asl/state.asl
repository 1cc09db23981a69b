// One hart with machine and user modes, and a memory at address 0.

constant MEMORY_BYTES = 65536;

type Word of bits(32);
type Register of integer {0..31};
type Mode of enumeration { Mode_Machine, Mode_User };

var X: array [[32]] of Word;
var PC: Word;
var Memory: array [[MEMORY_BYTES]] of bits(8);
var CurrentMode: Mode;
var Retired: bits(64);

type Status of record { mie: boolean, mpie: boolean, mpp: Mode };

var MStatus: Status;
var MTVec: Word;
var MEPC: Word;
var MCause: Word;
var MTVal: Word;
var MScratch: Word;

func Reset()
begin
    for register = 0 to 31 do X[[register]] = Zeros{32}; end;
    PC = Zeros{32};
    CurrentMode = Mode_Machine;
    MStatus = Status { mie = FALSE, mpie = FALSE, mpp = Mode_User };
    MTVec = 0x100[31:0];
    Retired = Zeros{64};
end;

func WriteRegister(register: Register, value: Word)
begin
    if register != 0 then X[[register]] = value; end;
end;
