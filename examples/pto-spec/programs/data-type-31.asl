// A bundle runs, or is rejected with a fault.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0xF8211181[63:0], 32);   // BSTART.TMOV, with DataType 31
    - = ExecutePTOInstruction(0x00001213[63:0], 32);   // B.IOS
    - = ExecutePTOInstruction(0x0000[63:0], 16);       // C.BSTOP
    return 0;
end;
