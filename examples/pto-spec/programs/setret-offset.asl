// PTO-SETRET-ADR-CONTRACT-001: the immediate is signed.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0x80000507[63:0], 32);   // SETRET, with the immediate -524,288
    assert SInt(_ReturnAddress) == -1048576;
    return 0;
end;
