func Twice(x: bits(4)) => bits(4) begin return x + x; end;
func Limit(x: integer{0..9}) => integer begin return if x > 5 then 5 else x; end;
