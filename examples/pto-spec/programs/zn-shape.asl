// A bundle runs, or is rejected with a fault.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0x00E11181[63:0], 32);   // BSTART.TSTORE, from a Shared register
    - = ExecutePTOInstruction(0x00201043[63:0], 32);   // B.DIM: two rows
    - = ExecutePTOInstruction(0x00001213[63:0], 32);   // B.IOS
    - = ExecutePTOInstruction(0x000011A3[63:0], 32);   // B.DATR, with the layout ND2ZN
    - = ExecutePTOInstruction(0x0000[63:0], 16);       // C.BSTOP
    return 0;
end;
