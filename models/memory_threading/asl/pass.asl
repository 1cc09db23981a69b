// The pass. Steps are numbered as in docs/systems/memory-threading.md.
//
// The memo rewrites each call once, so a call keeps its row. A work list visits the rows in the
// order of the recursive pass and notes the token that each one samples; then each is rebuilt.
// A token is named by the row that makes it, and no row means no token.

let PLACES = 7;
type Order of array [[PLACES]] of Rows;

type Pass of record {
    met: Rows,
    // For each lambda, those that were being rewritten when it was met.
    around: Reach,
    // Each lambda has its own current token, so leaving one restores the outer token.
    tokens: array [[MAX_LAMBDAS]] of Rows,
    samples: array [[ROWS]] of Rows,
    // Lambdas whose body was met again inside itself. The inner rewrite ends first and is kept.
    overtaken: Rows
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

readonly func RewriteTypes(input: Program) => Program
begin
    var typed = input;
    typed.ret = WithToken(input.ret);
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if IsLive(input, lambda) && !Pins(input, lambda) then
            typed.signatures[[lambda]] = WithToken(input.signatures[[lambda]]);
        end;
    end;
    return typed;
end;

// Step 3.
readonly func InitialToken(input: Program, lambda: integer) => Rows
begin
    let threads = !Pins(input, lambda) && TakesToken(RewriteTypes(input).signatures[[lambda]]);
    return if threads then Only(lambda) else NoRows();
end;

// Steps 6 and 7: the plain values of the argument, its token and its continuation; then the
// callee, in which a branch also has its plain value first.
readonly func VisitingOrder(input: Program, node: Node) => Order
begin
    let is_plain_lambda = node.kind == Pin && SignatureOf(input, node.target).direct;
    var order: Order;
    order[[0]] = if is_plain_lambda then LambdaRow(node.target) else NoRows();
    order[[1]] = ResultRow(node.first);
    order[[2]] = if node.kind == Store then ResultRow(node.second) else NoRows();
    order[[3]] = ResultRow(node.token);
    order[[4]] = ResultRow(node.second);
    order[[5]] = LambdaRow(node.target);
    order[[6]] = LambdaRow(node.other);
    return order;
end;

// The operands of a node that are visited before `row`.
readonly func Sooner(input: Program, node: Node, row: integer) => Rows
begin
    let order = VisitingOrder(input, node);
    var sooner: Rows;
    for place = PLACES - 1 downto 0 do
        sooner = if Has(order[[place]], row) then NoRows() else sooner OR order[[place]];
    end;
    return sooner;
end;

// The first operand that has not been met, if any.
readonly func Awaited(input: Program, node: Node, met: Rows) => Rows
begin
    var awaited: Rows;
    for row = 1 to ROWS - 1 do
        awaited[row] = BitOf(Has(Successors(node), row) && !Has(met, row)
            && IsSubset(Sooner(input, node, row), met));
    end;
    return awaited;
end;

// The work list: the lambdas that have been met, and whose bodies wait for something.
readonly func Unfinished(input: Program, met: Rows) => Rows
begin
    var unfinished: Rows;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        let waits = !IsEmpty(Successors(input.nodes[[lambda]]) AND NOT met);
        unfinished[lambda] = BitOf(Has(met, lambda) && waits);
    end;
    return unfinished;
end;

// From a body, down through the first thing that each call waits for, to a lambda or to an
// operation that waits for nothing.
readonly func Descend(input: Program, current: Rows, met: Rows) => Rows
begin
    var way: Rows;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if Has(current, lambda) then
            way = way OR Awaited(input, input.nodes[[lambda]], met);
        end;
    end;
    for depth = 1 to MAX_OPERATIONS do
        for row = ROWS - 1 downto MAX_LAMBDAS do
            if Has(way, row) then
                way = way OR Awaited(input, input.nodes[[row]], met);
            end;
        end;
    end;
    for row = MAX_LAMBDAS to ROWS - 1 do
        way[row] = BitOf(Has(way, row) && IsSubset(Successors(input.nodes[[row]]), met));
    end;
    return way;
end;

// Steps 3 and 4. A body that is in the memo keeps the sample that it took there. The result of
// a direct-style function is a tuple, and is rebuilt.
readonly func Enter(input: Program, earlier: Pass, lambda: integer, around: Rows) => Pass
begin
    var state = earlier;
    let body = input.nodes[[lambda]];
    state.around[[lambda]] = around;
    for twin = 0 to MAX_LAMBDAS - 1 do
        if twin != lambda && body.kind != Yield && SameNode(body, input.nodes[[twin]]) then
            if Has(around, twin) then
                state.overtaken[twin] = '1';
            elsif Has(earlier.met, twin) && !Has(earlier.overtaken, twin) then
                state.samples[[lambda]] = earlier.samples[[twin]];
            end;
        end;
    end;
    return state;
end;

readonly func CheckChoice(input: Program, met: Rows, current: Rows, next: Rows)
begin
    assert IsAtMostOne(current) && IsAtMostOne(next) && IsEmpty(next AND met);
    assert IsEmpty(next) <=> IsEmpty(Unfinished(input, met));
    for lambda = 0 to MAX_LAMBDAS - 1 do
        assert Has(current, lambda) ==> IsSubset(next, LocalReach(input)[[lambda]]);
    end;
    for row = MAX_LAMBDAS to ROWS - 1 do
        assert Has(next, row) ==> IsSubset(LocalReach(input)[[row]], met);
    end;
end;

// Enters one lambda, or finishes one operation, on behalf of the innermost unfinished lambda.
readonly func Advance(input: Program, earlier: Pass) => Pass
begin
    let unfinished = Unfinished(input, earlier.met);
    var current = unfinished;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if Has(unfinished, lambda) then
            current = current AND NOT earlier.around[[lambda]];
        end;
    end;

    var token, around: Rows;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if Has(current, lambda) then
            token = earlier.tokens[[lambda]];
            around = earlier.around[[lambda]] OR Only(lambda);
        end;
    end;
    let next = Descend(input, current, earlier.met);
    CheckChoice(input, earlier.met, current, next);

    var state = earlier;
    var moves_token = FALSE;
    for lambda = 1 to MAX_LAMBDAS - 1 do
        if Has(next, lambda) then
            state = Enter(input, state, lambda, around);
        end;
    end;
    for row = MAX_LAMBDAS to ROWS - 1 do
        if Has(next, row) then
            state.samples[[row]] = token;
            moves_token = !IsEmpty(token) && GivesToken(input, input.nodes[[row]]);
        end;
    end;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if Has(current, lambda) && moves_token then
            state.tokens[[lambda]] = next;
            // Step 7: the sample is taken after the argument and before the callee.
            let body = input.nodes[[lambda]];
            if !IsSubset(ResultRow(body.token) OR ResultRow(body.first), earlier.met) then
                state.samples[[lambda]] = next;
            end;
        end;
    end;
    state.met = earlier.met OR next;
    return state;
end;

// Each step meets one more row, and the root has been met.
readonly func RunWorkList(input: Program) => Pass
begin
    var state: Pass;
    state.met = Only(0);
    for lambda = 0 to MAX_LAMBDAS - 1 do
        state.tokens[[lambda]] = InitialToken(input, lambda);
        state.samples[[lambda]] = state.tokens[[lambda]];
    end;
    for step = 1 to ROWS - 1 do
        state = Advance(input, state);
    end;
    assert state.met == LiveRows(input);
    return state;
end;

// Step 8.
readonly func ResolveFresh(request: Node) => Node
begin
    var jump: Node;
    jump.kind = Jump;
    jump.target = request.target;
    jump.token = request.token;
    return jump;
end;

// Steps 5, 7 and 8.
readonly func Rebuild(input: Program, node: Node, sample: Rows) => Node
begin
    if IsEmpty(sample) then
        return node;
    end;
    let gained = node.kind IN {Return, Jump, Branch}
        && CalleeSignature(RewriteTypes(input), node).leading
        && !CalleeSignature(input, node).leading;
    var rebuilt = node;
    if node.token.kind != Absent || gained || node.kind == Fresh then
        rebuilt.token = TokenOf(sample);
    end;
    return if node.kind == Fresh then ResolveFresh(rebuilt) else rebuilt;
end;

readonly func AddMemory(input: Program) => Program
begin
    let state = RunWorkList(input);
    var output = RewriteTypes(input);
    for row = 0 to ROWS - 1 do
        if Has(state.met, row) then
            output.nodes[[row]] = Rebuild(input, input.nodes[[row]], state.samples[[row]]);
        end;
    end;
    return output;
end;
