// How far rounding can take the sums of one width from those of a zero determinant.

readonly func WithinErrorBound() => boolean
begin
    if _Shapes == 0 then
        return _Rows == 0 && _Sums.w == 0.0 && _Sums.x == 0.0 && _Sums.xx == 0.0;
    end;
    let c = _FirstWidth;
    // A row adds u to the error of each sum, so a little over 2u to that of their ratio.
    let error = (2.1 * Real(_Rows) + 2.0) * UNIT_ROUNDOFF;
    return 1 <= _Rows && _Rows <= 64 && c > 0.0 && (_Shapes == 2 || (
        _Sums.w > 0.0 && IsNear(_Sums.x, _Sums.w * c, error)
            && IsNear(_Sums.xx, (_Sums.w * c) * c, error)));
end;
