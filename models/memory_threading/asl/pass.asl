// The pass. Steps are numbered as in docs/examples.md.
//
// The memo rewrites each call once, so a call keeps its row. A work list visits the rows in the
// order of the recursive pass and notes the token that each one samples; then each is rebuilt.
// A token is named by the row that makes it, and no row means no token.

constant PLACES = 7;
constant TOKEN_PLACE = 3;
type Order of array [[PLACES]] of Rows;

type Pass of record {
    met: Rows,
    // For each lambda, those that were being rewritten when it was met.
    around: array [[MAX_LAMBDAS]] of Rows,
    // Each lambda has its own current token, so leaving one restores the outer token.
    tokens: array [[MAX_LAMBDAS]] of Rows,
    // The calls that have taken their token, and which one. Any other takes it when it is done.
    sampled: Rows,
    samples: Reach,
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
    order[[TOKEN_PLACE]] = ResultRow(node.token);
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

// The operands that are visited before a call takes its token: those up to its M component, or
// with none (step 7) those of the argument.
readonly func BeforeSample(input: Program, node: Node) => Rows
begin
    if node.token.kind == Absent then
        return ResultRow(node.first);
    end;
    var visited: Rows;
    for place = 0 to TOKEN_PLACE do
        visited = visited OR VisitingOrder(input, node)[[place]];
    end;
    return visited;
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

// The calls from a body down through the first thing that each waits for, as far as a lambda or
// an operation that waits for nothing.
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
    return way;
end;

readonly func SampleOf(state: Pass, row: integer) => Rows
begin
    if row < MAX_LAMBDAS && !Has(state.sampled, row) then
        return state.tokens[[row]];
    end;
    return state.samples[[row]];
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
                state.sampled[lambda] = '1';
                state.samples[[lambda]] = SampleOf(earlier, twin);
            end;
        end;
    end;
    return state;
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

    var state = earlier;
    let way = Descend(input, current, earlier.met);
    var next = way;
    for row = 0 to ROWS - 1 do
        let node = input.nodes[[row]];
        let is_ready = IsSubset(Successors(node), earlier.met);
        // Step 7: an operation that comes after the sample must not move it.
        let is_overdue = IsSubset(BeforeSample(input, node), earlier.met)
            && !IsSubset(Operations(Successors(node)), earlier.met);
        if Has(current OR Operations(way), row) && !Has(earlier.sampled, row)
            && (is_ready || is_overdue) then
            state.sampled[row] = '1';
            state.samples[[row]] = token;
        end;
        if row >= MAX_LAMBDAS && !is_ready then
            next[row] = '0';
        end;
    end;

    CheckChoice(input, earlier.met, current, next);

    var moves_token = FALSE;
    for row = 1 to ROWS - 1 do
        if Has(next, row) && row < MAX_LAMBDAS then
            state = Enter(input, state, row, around);
        elsif Has(next, row) then
            moves_token = !IsEmpty(token) && GivesToken(input, input.nodes[[row]]);
        end;
    end;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if Has(current, lambda) && moves_token then
            state.tokens[[lambda]] = next;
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
            output.nodes[[row]] = Rebuild(input, input.nodes[[row]], SampleOf(state, row));
        end;
    end;
    return output;
end;
