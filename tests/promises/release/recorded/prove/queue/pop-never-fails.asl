// A counterexample to queue/pop-never-fails. It fails while the defect exists.
// Run it with `--patch` and the .config.asl file of the same name.
func main() => integer
begin
    Reset();
    - = Pop();
    return 0;
end;
