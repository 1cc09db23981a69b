// The standard model of rounding. It covers binary64 wherever nothing overflows or underflows.

constant UNIT_ROUNDOFF: real = 1.0 / Real(2 ^ 53);

// Whether `value` lies between exact * (1 - error) and exact * (1 + error).
pure func IsNear(value: real, exact: real, error: real) => boolean
begin
    let inner = exact * (1.0 - error);
    let outer = exact * (1.0 + error);
    return (inner <= value && value <= outer) || (outer <= value && value <= inner);
end;

readonly func Round(exact: real) => real
begin
    let rounded = ARBITRARY: real;
    return if IsNear(rounded, exact, UNIT_ROUNDOFF) then rounded else exact;
end;
