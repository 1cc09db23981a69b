// PTO-TEXP-CONTRACT-001: the type is FP16, FP32 or BF16.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0x03B19181[63:0], 32);   // BSTART TEXPANDS, FP64
    - = ExecutePTOInstruction(0x00100043[63:0], 32);   // B.DIM: one column
    - = ExecutePTOInstruction(0x0008E213[63:0], 32);   // B.IOT: a new tile
    - = ExecutePTOInstruction(0x01219181[63:0], 32);   // BSTART TEXP, FP64
    - = ExecutePTOInstruction(0x00100043[63:0], 32);   // B.DIM: one column
    - = ExecutePTOInstruction(0x0008D213[63:0], 32);   // B.IOT: that tile
    - = ExecutePTOInstruction(0x0000[63:0], 16);       // C.BSTOP
    assert _LastFault != Fault_None;
    return 0;
end;
