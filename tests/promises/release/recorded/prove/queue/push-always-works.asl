// A counterexample to queue/push-always-works. It fails while the defect exists.
// Run it with `--patch` and the .config.asl file of the same name.
func main() => integer
begin
    count = 2;
    let item: Item = '00000000';
    let result = Push(item);
    let contract_holds = result;
    assert contract_holds;
    return 0;
end;
