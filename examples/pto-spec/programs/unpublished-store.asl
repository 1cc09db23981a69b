// Nothing reads a Shared register that is not published.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0x20111181[63:0], 32);   // BSTART.TSTORE, FP16
    - = ExecutePTOInstruction(0x00101E13[63:0], 32);   // B.IOS S1, which is empty
    - = ExecutePTOInstruction(0x0000[63:0], 16);       // C.BSTOP
    assert IsZero(_Memory[[0]]);
    return 0;
end;
