// PTO-TROWARGMAX-CONTRACT-001: the index is that of the maximum.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0x00501095[63:0], 32);   // SUBI: R1 is -5
    - = ExecutePTOInstruction(0x8E619181[63:0], 32);   // BSTART TCI, S32
    - = ExecutePTOInstruction(0x00008013[63:0], 32);   // B.IOR R1
    - = ExecutePTOInstruction(0x00200043[63:0], 32);   // B.DIM: two columns
    - = ExecutePTOInstruction(0x0008E213[63:0], 32);   // B.IOT: a new tile of -5 and -4
    - = ExecutePTOInstruction(0x8A819181[63:0], 32);   // BSTART TXORS, S32, with zero
    - = ExecutePTOInstruction(0x00200043[63:0], 32);   // B.DIM: two columns
    - = ExecutePTOInstruction(0x0008D213[63:0], 32);   // B.IOT: that tile
    - = ExecutePTOInstruction(0x8CC19181[63:0], 32);   // BSTART TROWARGMAX, S32
    - = ExecutePTOInstruction(0x00200043[63:0], 32);   // B.DIM: two columns
    - = ExecutePTOInstruction(0x0018D213[63:0], 32);   // B.IOT: the second tile
    - = ExecutePTOInstruction(0x0000[63:0], 16);       // C.BSTOP
    assert _LastFault != Fault_None || ReadTileElement(2, 0, 0) == Zeros{64} + 1;
    return 0;
end;
