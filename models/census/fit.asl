// The weighted least-squares fit of seconds = fixed + per_tile * width, and its two guards.
// It is written once, over whichever Number a file of numbers/ supplies.

config FIT_THRESHOLD: real = 0.000000000001;

type Sums of record { w: Number, x: Number, y: Number, xx: Number, xy: Number };

// All zero when refused.
type Fit of record { ok: boolean, fixed: Number, per_tile: Number, shapes: integer };

readonly func AddRow(sums: Sums, w: Number, x: Number, seconds: Number) => Sums
begin
    let y = Over(seconds, w);
    let p = Times(w, x);
    return Sums {
        w = Plus(sums.w, w),
        x = Plus(sums.x, p),
        y = Plus(sums.y, Times(w, y)),
        xx = Plus(sums.xx, Times(p, x)),
        xy = Plus(sums.xy, Times(p, y))
    };
end;

readonly func Determinant(sums: Sums) => Number
begin
    return Minus(Times(sums.w, sums.xx), Times(sums.x, sums.x));
end;

pure func ShapeGuardRefuses(shapes: integer) => boolean
begin
    return shapes < 2;
end;

readonly func DeterminantGuardRefuses(det: Number, sums: Sums) => boolean
begin
    let least = Times(Times(FromReal(FIT_THRESHOLD), sums.w), sums.xx);
    return !IsFinite(det) || AtMost(det, least);
end;

readonly func Solve(sums: Sums, shapes: integer) => Fit
begin
    var refused: Fit;
    if ShapeGuardRefuses(shapes) then
        return refused;
    end;
    let det = Determinant(sums);
    if DeterminantGuardRefuses(det, sums) then
        return refused;
    end;
    return Fit {
        ok = TRUE,
        fixed = Over(Minus(Times(sums.xx, sums.y), Times(sums.x, sums.xy)), det),
        per_tile = Over(Minus(Times(sums.w, sums.xy), Times(sums.x, sums.y)), det),
        shapes = shapes
    };
end;
