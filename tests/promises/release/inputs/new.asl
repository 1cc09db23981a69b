func Twice(x: bits(4)) => bits(4) begin return LSL(x, 1); end;
func Limit(x: integer{0..9}) => integer begin return if x > 6 then 5 else x; end;
