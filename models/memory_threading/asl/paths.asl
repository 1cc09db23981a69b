// What a program does along one path, for programs that satisfy IsStraight.
//
// A trace says which calls run, in which order and on which operands, and evaluates nothing.
// Programs with equal traces therefore load the same values and leave the same memory, whatever
// the memory and the parameters hold, and however wide they are.

// Bit i picks the arm of a branch in lambda i.
type Path of bits(MAX_LAMBDAS);

// Empty for a row that does not run.
type Event of record {
    call: Node,  // without its token
    after: Rows  // for an operation, the one that runs just before it
};

type Trace of record {
    linear: boolean,  // the uses of tokens form one chain
    events: array [[ROWS]] of Event
};

// `fresh` only jumps.
readonly func WithoutToken(node: Node) => Node
begin
    var call = node;
    call.token = Operand { kind = Absent, index = 0 };
    if node.kind == Fresh then
        call.kind = Jump;
        call.first = call.token;
    end;
    return call;
end;

// The operations that a block is the first to need form a chain exactly when none needs itself,
// and each takes a token that comes from the block and that no other takes.
readonly func Follow(program: Program, path: Path) => Trace
begin
    let needs = LocalReach(program);
    var trace: Trace;
    var token, ran, last: Rows;
    var at: LambdaId;
    trace.linear = TRUE;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if at == lambda then
            if TakesToken(program.signatures[[lambda]]) then
                token = Only(lambda);
            end;
            var runs: Rows;
            for row = MAX_LAMBDAS to ROWS - 1 do
                runs[row] = needs[[lambda]][row] AND NOT ran[row];
            end;
            var unspent = token OR runs;
            for row = MAX_LAMBDAS to ROWS - 1 do
                if Has(runs, row) then
                    let taken = MakerOf(program.nodes[[row]].token);
                    trace.linear = trace.linear
                        && !IsEmpty(taken AND unspent) && !Has(needs[[row]], row);
                    unspent = unspent AND NOT taken;
                    trace.events[[row]].call = WithoutToken(program.nodes[[row]]);
                    trace.events[[row]].after = if taken == token then last else taken;
                end;
            end;
            token = unspent;
            ran = ran OR runs;
            last = if IsEmpty(runs) then last else token;

            let body = program.nodes[[lambda]];
            if body.kind != Fresh && TakesToken(CalleeSignature(program, body)) then
                trace.linear = trace.linear && !IsEmpty(MakerOf(body.token) AND token);
            end;
            trace.events[[lambda]].call = WithoutToken(body);
            at = if body.kind == Branch && path[lambda] == '1' then body.other else body.target;
        end;
    end;
    return trace;
end;

// The last lambda has no later one to branch to, so half of the paths are enough.
readonly func IsLinear(program: Program) => boolean
begin
    var linear = TRUE;
    for path = 0 to 2 ^ (MAX_LAMBDAS - 1) - 1 do
        linear = linear && Follow(program, path[0 +: MAX_LAMBDAS] as Path).linear;
    end;
    return linear;
end;

readonly func StoresOn(program: Program, path: Path) => integer
begin
    let trace = Follow(program, path);
    var stores: integer = 0;
    for row = MAX_LAMBDAS to ROWS - 1 do
        if trace.events[[row]].call.kind == Store then
            stores = stores + 1;
        end;
    end;
    return stores;
end;
