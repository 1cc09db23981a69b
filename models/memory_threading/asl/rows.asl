// Sets of rows.

type Rows of bits(ROWS);

readonly func NoRows() => Rows
begin
    return Zeros{ROWS};
end;

readonly func Only(row: integer) => Rows
begin
    var rows: Rows;
    rows[row] = '1';
    return rows;
end;

readonly func BitOf(condition: boolean) => bit
begin
    return if condition then '1' else '0';
end;

readonly func Has(rows: Rows, row: integer) => boolean
begin
    return rows[row] == '1';
end;

readonly func IsEmpty(rows: Rows) => boolean
begin
    return rows == NoRows();
end;

readonly func IsSubset(some: Rows, all: Rows) => boolean
begin
    return IsEmpty(some AND NOT all);
end;

readonly func IsAtMostOne(rows: Rows) => boolean
begin
    var lone = TRUE;
    for row = 0 to ROWS - 1 do
        lone = lone && (Has(rows, row) ==> rows == Only(row));
    end;
    return lone;
end;

readonly func Operations(rows: Rows) => Rows
begin
    var operations = rows;
    operations[0 +: MAX_LAMBDAS] = Zeros{MAX_LAMBDAS};
    return operations;
end;

// Empty for 0: nothing calls the root, so 0 stands for no lambda.
readonly func LambdaRow(lambda: LambdaId) => Rows
begin
    var rows: Rows;
    for row = 1 to MAX_LAMBDAS - 1 do
        rows[row] = BitOf(lambda == row);
    end;
    return rows;
end;

// The operation whose result this is, if any.
readonly func ResultRow(operand: Operand) => Rows
begin
    var rows: Rows;
    for row = MAX_LAMBDAS to ROWS - 1 do
        rows[row] = BitOf(Names(operand, Result, row));
    end;
    return rows;
end;

// The lambda or the operation that makes a token. Empty for a placeholder.
readonly func MakerOf(token: Operand) => Rows
begin
    var rows = ResultRow(token);
    for row = 0 to MAX_LAMBDAS - 1 do
        rows[row] = BitOf(Names(token, Parameter, row));
    end;
    return rows;
end;

readonly func TokenOf(maker: Rows) => Operand
begin
    var token: Operand;
    for row = 0 to ROWS - 1 do
        if Has(maker, row) then
            token.kind = if row < MAX_LAMBDAS then Parameter else Result;
            token.index = row as Row;
        end;
    end;
    return token;
end;
