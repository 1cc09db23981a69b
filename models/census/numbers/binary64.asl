// The arithmetic of the C code.

type Number of bits(64);

pure func FromInteger(n: integer) => Number begin return Binary64FromInteger(n); end;
pure func FromReal(x: real) => Number begin return Binary64FromReal(x); end;
pure func Plus(a: Number, b: Number) => Number begin return Binary64Add(a, b); end;
pure func Minus(a: Number, b: Number) => Number begin return Binary64Subtract(a, b); end;
pure func Times(a: Number, b: Number) => Number begin return Binary64Multiply(a, b); end;
pure func Over(a: Number, b: Number) => Number begin return Binary64Divide(a, b); end;
pure func AtMost(a: Number, b: Number) => boolean begin return Binary64LessOrEqual(a, b); end;
pure func IsFinite(x: Number) => boolean begin return Binary64IsFinite(x); end;
