// The shapes of program, and the measures, that the contracts speak of.

readonly func Contains(program: Program, kind: NodeKind) => boolean
begin
    var found = FALSE;
    for row = 0 to ROWS - 1 do
        found = found || (IsLive(program, row) && program.nodes[[row]].kind == kind);
    end;
    return found;
end;

readonly func MemoryOperations(program: Program) => integer
begin
    var count: integer = 0;
    for row = MAX_LAMBDAS to ROWS - 1 do
        if IsLive(program, row) && program.nodes[[row]].kind IN {Load, Store} then
            count = count + 1;
        end;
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

// Every lambda is used, and every operation but `spare` of them is a load or a store.
readonly func IsFull(program: Program, spare: integer) => boolean
begin
    return Lambdas(program) == MAX_LAMBDAS && MemoryOperations(program) == MAX_OPERATIONS - spare;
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
                        && Within(program, body.target, left) && Within(program, body.other, right));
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
    return IsInput(program) && IsStraight(program)
        && !BranchesOnResult(program) && !ArmsShareCall(program);
end;

// The operations of the input that have an exact copy in the output, and in which rows.
readonly func Copies(input: Program, output: Program) => Reach
begin
    var copies: Reach;
    for row = MAX_LAMBDAS to ROWS - 1 do
        for copy = MAX_LAMBDAS to ROWS - 1 do
            copies[[row]][copy] = BitOf(IsCopy(copies, input.nodes[[row]], output.nodes[[copy]]));
        end;
    end;
    return copies;
end;

readonly func IsCopiedOperand(copies: Reach, a: Operand, b: Operand) => boolean
begin
    var copied = a.kind != Result && SameOperand(a, b);
    for row = MAX_LAMBDAS to ROWS - 1 do
        for copy = MAX_LAMBDAS to ROWS - 1 do
            copied = copied
                || (Names(a, Result, row) && Names(b, Result, copy) && Has(copies[[row]], copy));
        end;
    end;
    return copied;
end;

readonly func IsCopy(copies: Reach, a: Node, b: Node) => boolean
begin
    return a.kind == b.kind && a.target == b.target && a.other == b.other
        && IsCopiedOperand(copies, a.token, b.token) && IsCopiedOperand(copies, a.first, b.first)
        && IsCopiedOperand(copies, a.second, b.second);
end;

readonly func SameBody(input: Program, output: Program, lambda: LambdaId) => boolean
begin
    return IsCopy(Copies(input, output), input.nodes[[lambda]], output.nodes[[lambda]]);
end;
