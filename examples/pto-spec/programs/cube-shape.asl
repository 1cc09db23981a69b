// PTO-CUBE-CELL-STATE-001: a shape is accepted or rejected.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0x30011181[63:0], 32);   // BSTART.TLOAD, of an 8-bit type
    - = ExecutePTOInstruction(0x3FD00843[63:0], 32);   // B.DIM
    - = ExecutePTOInstruction(0x01F01AA3[63:0], 32);   // B.DATR, with a CUBE layout
    - = ExecutePTOInstruction(0x00001E43[63:0], 32);   // B.DIM
    - = ExecutePTOInstruction(0x0008E813[63:0], 32);   // B.IOT: a new tile
    - = ExecutePTOInstruction(0x0000[63:0], 16);       // C.BSTOP
    return 0;
end;
