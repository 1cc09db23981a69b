// Arithmetic on reals, with each result passed through the Round of exact.asl or rounded.asl.

type Number of real;

readonly func FromInteger(n: integer) => Number begin return Round(Real(n)); end;
readonly func FromReal(x: real) => Number begin return Round(x); end;
readonly func Plus(a: Number, b: Number) => Number begin return Round(a + b); end;
readonly func Minus(a: Number, b: Number) => Number begin return Round(a - b); end;
readonly func Times(a: Number, b: Number) => Number begin return Round(a * b); end;
readonly func Over(a: Number, b: Number) => Number begin return Round(a / b); end;
pure func AtMost(a: Number, b: Number) => boolean begin return a <= b; end;
pure func IsFinite(x: Number) => boolean begin return TRUE; end;
