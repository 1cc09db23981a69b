// PTO-TADDS-CONTRACT-001: the type satisfies TileA9DataTypeSupported.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0x83B19181[63:0], 32);   // BSTART TEXPANDS, S64
    - = ExecutePTOInstruction(0x00100043[63:0], 32);   // B.DIM: one column
    - = ExecutePTOInstruction(0x0008E213[63:0], 32);   // B.IOT: a new tile
    - = ExecutePTOInstruction(0x82019181[63:0], 32);   // BSTART TADDS, S64
    - = ExecutePTOInstruction(0x00100043[63:0], 32);   // B.DIM: one column
    - = ExecutePTOInstruction(0x0008D213[63:0], 32);   // B.IOT: that tile
    - = ExecutePTOInstruction(0x0000[63:0], 16);       // C.BSTOP
    assert _LastFault != Fault_None;
    return 0;
end;
