// A witness of queue/can-fill. It passes while this can happen.
// Run it with `--patch` and the .config.asl file of the same name.
func main() => integer
begin
    Reset();
    - = Push('00000000');

    - = Push('00000000');

    let contract_holds = IsFull();
    assert contract_holds;
    return 0;
end;
