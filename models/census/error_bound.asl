// How far rounding can take the sums of one width from those of a zero determinant.

pure func WithinErrorBound(sums: Sums, rows: integer, width: real) => boolean
begin
    // A row adds u to the error of each sum, so a little over 2u to that of their ratio.
    let error = (2.1 * Real(rows) + 2.0) * UNIT_ROUNDOFF;
    return 1 <= rows && rows <= 64 && width > 0.0 && sums.w > 0.0
        && IsNear(sums.x, sums.w * width, error)
        && IsNear(sums.xx, (sums.w * width) * width, error);
end;

// Goes straight to any sums within the bound. More states cannot help a proof, and a threshold that
// the bound does not clear is then refuted in one step, not left open at the end of a long search.
func SkipAhead(sums: Sums, rows: integer, width: real)
begin
    _Sums = sums;
    _Rows = rows;
    _FirstWidth = width;
    _Shapes = 1;
end;
