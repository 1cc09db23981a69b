// What Limit does in the old revision. It fails in the new one.
func main() => integer
begin
    let x: integer {0..9} = 6;
    let result = Limit(x);
    assert result == 5;
    return 0;
end;
