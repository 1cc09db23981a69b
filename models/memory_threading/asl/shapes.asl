// The shapes of program, and the measures, that the contracts speak of.

readonly func Contains(program: Program, kind: NodeKind) => boolean
begin
    var found = FALSE;
    for row = 0 to ROWS - 1 do
        found = found || (IsLive(program, row) && program.nodes[[row]].kind == kind);
    end;
    return found;
end;

readonly func SameTerm(equals: Reach, a: Operand, b: Operand) => boolean
begin
    var same = SameOperand(a, b);
    for row = MAX_LAMBDAS to ROWS - 1 do
        same = same || (Names(a, Result, row) && !IsEmpty(equals[[row]] AND ResultRow(b)));
    end;
    return same;
end;

// An output can hold one hash-consed term in several rows. For each operation, those others.
readonly func EqualRows(program: Program) => Reach
begin
    var equals: Reach;
    // A round that finds anything joins two classes of rows.
    for round = 1 to MAX_OPERATIONS - 1 do
        for row = MAX_LAMBDAS to ROWS - 1 do
            for earlier = MAX_LAMBDAS to row - 1 do
                let a = program.nodes[[row]];
                let b = program.nodes[[earlier]];
                let same = IsLive(program, row) && IsLive(program, earlier)
                    && a.kind == b.kind && a.target == b.target
                    && SameTerm(equals, a.token, b.token) && SameTerm(equals, a.first, b.first)
                    && SameTerm(equals, a.second, b.second);
                equals[[row]][earlier] = BitOf(same);
                equals[[earlier]][row] = BitOf(same);
            end;
        end;
    end;
    return equals;
end;

// Distinct terms, not rows.
readonly func MemoryOperations(program: Program) => integer
begin
    var count: integer = 0;
    var seen: Rows;
    for row = MAX_LAMBDAS to ROWS - 1 do
        if IsLive(program, row) && program.nodes[[row]].kind IN {Load, Store}
            && IsEmpty(EqualRows(program)[[row]] AND seen) then
            count = count + 1;
        end;
        seen[row] = '1';
    end;
    return count;
end;

readonly func Lambdas(program: Program) => integer
begin
    var count: integer = 0;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if IsLive(program, lambda) then
            count = count + 1;
        end;
    end;
    return count;
end;

// The operations fill the first rows, as those of any program can, and are few enough.
readonly func InBound(program: Program) => boolean
begin
    let is_one_block = Lambdas(program) == 1;
    var fits = TRUE;
    for row = MAX_LAMBDAS + 1 to ROWS - 1 do
        let is_allowed = is_one_block || row < MAX_LAMBDAS + MAX_OPERATIONS_ACROSS_LAMBDAS;
        fits = fits && (IsLive(program, row) ==> (is_allowed && IsLive(program, row - 1)));
    end;
    return fits;
end;

readonly func IsFull(program: Program) => boolean
begin
    return Lambdas(program) == MAX_LAMBDAS
        && MemoryOperations(program) >= MAX_OPERATIONS_ACROSS_LAMBDAS;
end;

readonly func HasPlaceholder(program: Program) => boolean
begin
    var found = FALSE;
    for row = 0 to ROWS - 1 do
        found = found || (IsLive(program, row) && program.nodes[[row]].token.kind IN {Bot, Top});
    end;
    return found;
end;

// No pin, and so no way to a direct-style function but to call it; and no such call.
readonly func IsPlain(program: Program) => boolean
begin
    return !Contains(program, Pin) && !Contains(program, Apply);
end;

// Plain, and every jump goes to a later lambda. Any plain program with no loop can be so numbered.
readonly func IsStraight(program: Program) => boolean
begin
    var forward = TRUE;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        let body = program.nodes[[lambda]];
        if IsLive(program, lambda) && body.kind != Return then
            forward = forward && body.target > lambda
                && (body.kind == Branch ==> body.other > lambda);
        end;
    end;
    return forward && IsPlain(program);
end;

readonly func ArmsShareCall(program: Program) => boolean
begin
    var shared = FALSE;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        let body = program.nodes[[lambda]];
        if IsLive(program, lambda) && body.kind == Branch then
            for row = 0 to ROWS - 1 do
                shared = shared
                    || (Within(program, body.target, row) && Within(program, body.other, row));
            end;
            for left = 1 to MAX_LAMBDAS - 1 do
                for right = 1 to MAX_LAMBDAS - 1 do
                    shared = shared || (SameNode(program.nodes[[left]], program.nodes[[right]])
                        && Within(program, body.target, left)
                        && Within(program, body.other, right));
                end;
            end;
        end;
    end;
    return shared;
end;

readonly func BranchesOnResult(program: Program) => boolean
begin
    var found = FALSE;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        found = found || (IsLive(program, lambda) && program.nodes[[lambda]].second.kind == Result);
    end;
    return found;
end;

// Blocks joined in any way by jumps, `fresh` and branches that avoid the two defects.
readonly func InSafeFragment(program: Program) => boolean
begin
    return IsStraight(program) && !BranchesOnResult(program) && !ArmsShareCall(program);
end;

// A lambda that is pinned or called directly uses a token, or an operation, of the code around it.
readonly func FunctionSharesMemory(program: Program) => boolean
begin
    var shares = FALSE;
    for lambda = 1 to MAX_LAMBDAS - 1 do
        let is_function = IsPinned(program, lambda) || program.signatures[[lambda]].direct;
        let outside = ReachAvoiding(program, lambda)[[0]];
        for row = 1 to ROWS - 1 do
            let token = program.nodes[[row]].token;
            let captures = token.kind == Parameter && token.index != lambda;
            let is_shared = row >= MAX_LAMBDAS && Has(outside, row);
            shares = shares || (is_function && IsLive(program, lambda)
                && Within(program, lambda as LambdaId, row) && (captures || is_shared));
        end;
    end;
    return shares;
end;

// The integer given to some `fresh` needs a pin or a direct-style call.
readonly func FreshNeedsFunction(program: Program) => boolean
begin
    var found = FALSE;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        for row = MAX_LAMBDAS to ROWS - 1 do
            found = found || (IsLive(program, lambda) && program.nodes[[lambda]].kind == Fresh
                && Has(LocalReach(program)[[lambda]], row)
                && program.nodes[[row]].kind IN {Pin, Apply});
        end;
    end;
    return found;
end;

// The body, and each operation that it reaches, is the same call in both.
readonly func SameBody(input: Program, output: Program, lambda: LambdaId) => boolean
begin
    var same = TRUE;
    for row = 0 to ROWS - 1 do
        let is_part = row == lambda || (row >= MAX_LAMBDAS && Within(input, lambda, row));
        same = same && (is_part ==> SameNode(input.nodes[[row]], output.nodes[[row]]));
    end;
    return same;
end;
