// The pass, as a work list. Steps are numbered as in docs/systems/memory-threading.md.

type Pass of record {
    output: Program,
    pinned: array [[MAX_LAMBDAS]] of boolean,
    token: Operand,  // the current one, or absent
    // The work list is a stack: `top`, and for each row the one that waits for it.
    top: Row,
    waiting: array [[ROWS]] of Row,
    met: array [[ROWS]] of boolean,
    finished: boolean,
    // The memo: where each operation went, and which bodies have been rewritten.
    moved_to: array [[ROWS]] of Row,
    memoised: array [[MAX_LAMBDAS]] of boolean,
    // For each lambda, the token to restore after it, and the sample that its body's call took.
    outer_token: array [[MAX_LAMBDAS]] of Operand,
    sample: array [[MAX_LAMBDAS]] of Operand
};

// Step 1.
readonly func Pins(input: Program, lambda: integer) => boolean
begin
    var pinned = FALSE;
    for row = MAX_LAMBDAS to ROWS - 1 do
        if IsLive(input, row) && input.nodes[[row]].kind == Pin then
            pinned = pinned || Reaches(input, row, lambda);
        end;
    end;
    return pinned;
end;

// Step 2.
readonly func WithToken(signature: Signature) => Signature
begin
    var extended = signature;
    if !signature.direct && !signature.grouped then
        extended.leading = TRUE;
    end;
    return extended;
end;

// Step 3.
readonly func InitialToken(state: Pass, lambda: integer) => Operand
begin
    let threads = !state.pinned[[lambda]] && TakesToken(state.output.signatures[[lambda]]);
    return if threads then MakeOperand(Parameter, lambda) else MakeOperand(Absent, 0);
end;

// Step 4, for bodies: the lambda whose rewritten body is this same call, or else `lambda`.
// The result of a direct-style function is a tuple, which is rebuilt.
readonly func Twin(input: Program, state: Pass, lambda: integer) => LambdaId
begin
    var twin = lambda as LambdaId;
    for other = 1 to MAX_LAMBDAS - 1 do
        if other != lambda && state.memoised[[other]] && input.nodes[[lambda]].kind != Yield
            && SameNode(input.nodes[[lambda]], input.nodes[[other]]) then
            twin = other as LambdaId;
        end;
    end;
    return twin;
end;

// The row that an operand still waits for. No node waits for the root, so 0 means none.
readonly func Awaited(state: Pass, operand: Operand) => Row
begin
    var awaited: Row;
    for row = MAX_LAMBDAS to ROWS - 1 do
        if Names(operand, Result, row) && !state.met[[row]] then
            awaited = row as Row;
        end;
    end;
    return awaited;
end;

readonly func AwaitedLambda(state: Pass, lambda: LambdaId) => Row
begin
    var awaited: Row;
    for row = 1 to MAX_LAMBDAS - 1 do
        if lambda == row && !state.met[[row]] then
            awaited = row as Row;
        end;
    end;
    return awaited;
end;

readonly func Either(sooner: Row, later: Row) => Row
begin
    return if sooner != 0 then sooner else later;
end;

// Step 6: plain values, then the token, then continuations. With no token, left to right.
readonly func NextInArgument(input: Program, state: Pass, node: Node) => Row
begin
    let first = Awaited(state, node.first);
    let values = if node.kind == Store then Either(first, Awaited(state, node.second)) else first;
    let token = Awaited(state, node.token);
    let lambda = AwaitedLambda(state, node.target);
    let threading = state.token.kind != Absent;
    if node.kind == Pin && (SignatureOf(input, node.target).direct || !threading) then
        return Either(lambda, values);
    elsif node.kind IN {Pin, Fresh} then
        return Either(values, lambda);
    end;
    return if threading then Either(values, token) else Either(token, values);
end;

// As in a tuple, the plain value of a branch comes before its continuations.
readonly func NextInCallee(state: Pass, node: Node) => Row
begin
    let arms = Either(AwaitedLambda(state, node.target), AwaitedLambda(state, node.other));
    return Either(Awaited(state, node.second), arms);
end;

readonly func Copy(state: Pass, operand: Operand) => Operand
begin
    var copy = operand;
    for row = MAX_LAMBDAS to ROWS - 1 do
        if Names(operand, Result, row) then
            copy.index = state.moved_to[[row]];
        end;
    end;
    return copy;
end;

// Steps 5, 7 and 8, once every operand has been rewritten.
readonly func Rebuild(input: Program, state: Pass, node: Node, sample: Operand) => Node
begin
    var rebuilt = node;
    rebuilt.token = Copy(state, node.token);
    rebuilt.first = Copy(state, node.first);
    rebuilt.second = Copy(state, node.second);
    if sample.kind == Absent then
        return rebuilt;
    end;
    let gained = node.kind IN {Return, Jump, Branch}
        && CalleeSignature(state.output, node).leading && !CalleeSignature(input, node).leading;
    if node.token.kind != Absent || gained then
        rebuilt.token = sample;
    end;
    return if node.kind == Fresh then ResolveFresh(rebuilt, sample) else rebuilt;
end;

// Step 8.
readonly func ResolveFresh(request: Node, token: Operand) => Node
begin
    var jump: Node;
    jump.kind = Jump;
    jump.target = request.target;
    jump.token = token;
    return jump;
end;

// Hash-consing: the row of the output that holds this operation, or else the first empty one.
readonly func Intern(output: Program, node: Node) => Row
begin
    var found = (ROWS - 1) as Row;
    for row = ROWS - 2 downto MAX_LAMBDAS do
        if output.nodes[[row]].kind == Empty || SameNode(output.nodes[[row]], node) then
            found = row as Row;
        end;
    end;
    return found;
end;

readonly func Meet(input: Program, earlier: Pass, next: Row) => Pass
begin
    var state = earlier;
    state.met[[next]] = TRUE;
    state.waiting[[next]] = earlier.top;
    state.top = next;
    for lambda = 1 to MAX_LAMBDAS - 1 do
        let twin = Twin(input, earlier, lambda);
        if next == lambda && twin != lambda then
            state.output.nodes[[lambda]] = earlier.output.nodes[[twin]];
            state.top = earlier.top;
        elsif next == lambda then
            state.outer_token[[lambda]] = earlier.token;
            state.token = InitialToken(earlier, lambda);
        end;
    end;
    return state;
end;

readonly func Finish(input: Program, earlier: Pass, rebuilt: Node) => Pass
begin
    var state = earlier;
    state.top = earlier.waiting[[earlier.top]];
    state.finished = earlier.top == 0;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if earlier.top == lambda then
            state.output.nodes[[lambda]] = rebuilt;
            state.memoised[[lambda]] = Twin(input, earlier, lambda) == lambda;
            state.token = earlier.outer_token[[lambda]];
        end;
    end;
    if earlier.top >= MAX_LAMBDAS then
        let row = Intern(earlier.output, rebuilt);
        state.output.nodes[[row]] = rebuilt;
        state.moved_to[[earlier.top]] = row;
        if earlier.token.kind != Absent && GivesToken(input, rebuilt) then
            state.token = MakeOperand(Result, row);
        end;
    end;
    return state;
end;

// Step 7: the argument, then a sample of the token, then the callee.
readonly func Advance(input: Program, earlier: Pass) => Pass
begin
    var state = earlier;
    let node = input.nodes[[state.top]];
    let in_argument = NextInArgument(input, state, node);
    // The callee of an operation cannot move the token, so only bodies keep their samples.
    var sample = state.token;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if state.top == lambda && in_argument == 0 then
            if state.sample[[lambda]].kind == Absent then
                state.sample[[lambda]] = state.token;
            end;
            sample = state.sample[[lambda]];
        end;
    end;
    let next = Either(in_argument, NextInCallee(earlier, node));
    if next != 0 then
        return Meet(input, state, next);
    end;
    return Finish(input, state, Rebuild(input, earlier, node, sample));
end;

readonly func RunPass(input: Program) => Pass
begin
    var state: Pass;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        let signature = input.signatures[[lambda]];
        state.pinned[[lambda]] = Pins(input, lambda);
        if IsLive(input, lambda) then
            state.output.signatures[[lambda]] =
                if state.pinned[[lambda]] then signature else WithToken(signature);
        end;
    end;
    state.output.ret = WithToken(input.ret);
    state.met[[0]] = TRUE;
    state.token = InitialToken(state, 0);
    // Each row is met once and finished once, and the root has been met.
    for round = 1 to 2 * ROWS - 1 do
        if !state.finished then
            state = Advance(input, state);
        end;
    end;
    return state;
end;

readonly func AddMemory(input: Program) => Program
begin
    return RunPass(input).output;
end;
