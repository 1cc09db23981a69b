var total: integer;

func Add() begin total = total + 2; end;

func Double(n: integer{0..1000}) => integer
begin
    var sum: integer = 0;
    for i = 1 to n do sum = sum + 2; end;
    return sum;
end;

func Quadruple(n: integer{0..1000}) => integer begin return 2 * Double(n); end;
