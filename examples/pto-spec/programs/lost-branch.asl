// PTO-BARG-CONTINUATION-001: the next BSTART goes to the BPCN that BARG selects.
func main() => integer
begin
    ResetProfileState();
    - = ExecutePTOInstruction(0x0004[63:0], 16);       // C.BSTART
    - = ExecutePTOInstruction(0x50166001[63:0], 32);   // BSTART.ICALL, whose target is 0
    - = ExecutePTOInstruction(0x00000011[63:0], 32);   // BSTART
    assert _LastFault != Fault_None || IsZero(_PC);
    return 0;
end;
