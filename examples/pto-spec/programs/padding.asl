// PTO-TADD-CONTRACT-001: an explicit PadValue selects the padding.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0x0BB19181[63:0], 32);   // BSTART TEXPANDS, FP32
    - = ExecutePTOInstruction(0x00100043[63:0], 32);   // B.DIM: one column
    - = ExecutePTOInstruction(0x0008E213[63:0], 32);   // B.IOT: a new tile
    - = ExecutePTOInstruction(0x08019181[63:0], 32);   // BSTART TADD, FP32
    - = ExecutePTOInstruction(0x01F01023[63:0], 32);   // B.DATR: Zero padding, DTYPE_NONE
    - = ExecutePTOInstruction(0x00100043[63:0], 32);   // B.DIM: one column
    - = ExecutePTOInstruction(0x0008C213[63:0], 32);   // B.IOT: that tile, twice
    - = ExecutePTOInstruction(0x0000[63:0], 16);       // C.BSTOP
    assert _LastFault == Fault_None;
    return 0;
end;
