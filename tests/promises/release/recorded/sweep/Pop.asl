// A call of Pop that ends in a dynamic error, in Pop: value does not fit the type: it is -1.
// It fails while the defect exists.
func main() => integer
begin
    - = Pop();
    return 0;
end;
