// What each row reaches. A parameter does not reach its lambda.

type Reach of array [[ROWS]] of Rows;

readonly func Successors(node: Node) => Rows
begin
    return ResultRow(node.token) OR ResultRow(node.first) OR ResultRow(node.second)
        OR LambdaRow(node.target) OR LambdaRow(node.other);
end;

// One round of Warshall's closure: the ways may now pass through `via`.
readonly func Through(known: Reach, via: integer) => Reach
begin
    var reach = known;
    for row = 0 to ROWS - 1 do
        if Has(known[[row]], via) then
            reach[[row]] = known[[row]] OR known[[via]];
        end;
    end;
    return reach;
end;

// Without entering a lambda: for a body, the operations that it needs.
readonly func LocalReach(program: Program) => Reach
begin
    var reach: Reach;
    for row = 0 to ROWS - 1 do
        reach[[row]] = Successors(program.nodes[[row]]);
    end;
    for via = MAX_LAMBDAS to ROWS - 1 do
        reach = Through(reach, via);
    end;
    return reach;
end;

// Entering every lambda but `avoided`.
readonly func ReachAvoiding(program: Program, avoided: integer) => Reach
begin
    var reach = LocalReach(program);
    for via = 0 to MAX_LAMBDAS - 1 do
        if via != avoided then
            reach = Through(reach, via);
        end;
    end;
    return reach;
end;

// Nothing calls the root, so nothing is lost by avoiding it.
readonly func Reaches(program: Program, source: integer, row: integer) => boolean
begin
    return Has(ReachAvoiding(program, 0)[[source]], row);
end;

readonly func IsLiveLambda(program: Program, lambda: LambdaId) => boolean
begin
    return lambda < MAX_LAMBDAS && IsLive(program, lambda);
end;

readonly func IsLive(program: Program, row: integer) => boolean
begin
    return row == 0 || Reaches(program, 0, row);
end;

// The row is the body of `lambda`, or is reached by it.
readonly func Within(program: Program, lambda: LambdaId, row: integer) => boolean
begin
    var within = FALSE;
    for each = 0 to MAX_LAMBDAS - 1 do
        within = within || (lambda == each && (row == each || Reaches(program, each, row)));
    end;
    return within;
end;

readonly func IsPinned(program: Program, lambda: integer) => boolean
begin
    var pinned = FALSE;
    for row = MAX_LAMBDAS to ROWS - 1 do
        let node = program.nodes[[row]];
        pinned = pinned
            || (IsLive(program, row) && node.kind == Pin && Within(program, node.target, lambda));
    end;
    return pinned;
end;

// Every way from the root to a use of a parameter passes through its lambda.
readonly func IsWellScoped(program: Program) => boolean
begin
    var scoped = TRUE;
    for lambda = 1 to MAX_LAMBDAS - 1 do
        let outside = ReachAvoiding(program, lambda)[[0]];
        for row = 0 to ROWS - 1 do
            if row != lambda && (row == 0 || Has(outside, row)) then
                scoped = scoped && !Mentions(program.nodes[[row]], Parameter, lambda);
            end;
        end;
    end;
    return scoped;
end;
