pure func Round(exact: real) => real
begin
    return exact;
end;
