// PTO-TMAX-CONTRACT-001: a signalling NaN sets NV.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0x7F800097[63:0], 32);   // LUI: R1 is 0x7F800000
    - = ExecutePTOInstruction(0x0BB19181[63:0], 32);   // BSTART TEXPANDS, FP32
    - = ExecutePTOInstruction(0x00008013[63:0], 32);   // B.IOR R1
    - = ExecutePTOInstruction(0x00108095[63:0], 32);   // ADDI: R1 is a signalling NaN
    - = ExecutePTOInstruction(0x00100043[63:0], 32);   // B.DIM: one column
    - = ExecutePTOInstruction(0x0008E213[63:0], 32);   // B.IOT: a new tile
    - = ExecutePTOInstruction(0x08B19181[63:0], 32);   // BSTART TMAX, FP32
    - = ExecutePTOInstruction(0x0008C213[63:0], 32);   // B.IOT: that tile, twice
    - = ExecutePTOInstruction(0x00100043[63:0], 32);   // B.DIM: one column
    - = ExecutePTOInstruction(0x0000[63:0], 16);       // C.BSTOP
    assert _LastFault != Fault_None || _SystemRegisters.core_state[32] == '1';
    return 0;
end;
