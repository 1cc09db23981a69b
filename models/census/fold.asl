// The fit's loop as a transition system that takes one clean row a step. Counts and widths are any
// positive reals, which include every value that the table can convert.

var _Sums: Sums;
var _Rows: integer;
var _FirstWidth: real;
// The number of different widths so far, where 2 stands for two or more.
var _Shapes: integer{0..2};

func FoldRow(count: real, width: real, seconds: real)
begin
    _Sums = AddRow(_Sums, count, width, seconds);
    _Rows = _Rows + 1;
    if _Shapes == 0 then
        _FirstWidth = width;
        _Shapes = 1;
    elsif width != _FirstWidth then
        _Shapes = 2;
    end;
end;

readonly func FoldFit() => Fit
begin
    return Solve(_Sums, _Shapes);
end;

readonly func FoldDeterminantGuardRefuses() => boolean
begin
    return DeterminantGuardRefuses(Determinant(_Sums), _Sums);
end;
