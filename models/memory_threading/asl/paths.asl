// What a program does along one path, for programs that satisfy IsStraight.
//
// Integers stay symbolic: each is a literal, a parameter of the root or the result of the nth
// event. Programs with equal traces therefore load the same values and leave the same memory,
// whatever the memory and the parameters hold, and however wide they are.

// Bit i picks the arm of a branch in lambda i.
type Path of bits(MAX_LAMBDAS);

type Event of record {
    kind: NodeKind,
    pointer: Operand,
    value: Operand
};

type Trace of record {
    linear: boolean,  // each use of a token takes the one made last
    events: array [[MAX_OPERATIONS]] of Event,
    conditions: array [[MAX_LAMBDAS]] of Operand,
    returned: Operand
};

// For a lambda the integer that it was given, and for an operation its result once it has run.
type Values of array [[ROWS]] of Operand;

readonly func ValueOf(values: Values, operand: Operand) => Operand
begin
    var value = operand;
    for row = 0 to ROWS - 1 do
        if Names(operand, if row < MAX_LAMBDAS then Parameter else Result, row) then
            value = values[[row]];
        end;
    end;
    return value;
end;

readonly func Follow(program: Program, path: Path) => Trace
begin
    let needs = LocalReach(program);
    var trace: Trace;
    var values: Values;
    var token: Operand;
    var at: LambdaId;
    var argument = MakeOperand(Parameter, 0);
    var count: integer = 0;
    trace.linear = TRUE;
    for lambda = 0 to MAX_LAMBDAS - 1 do
        if at == lambda then
            values[[lambda]] = argument;
            if TakesToken(program.signatures[[lambda]]) then
                token = MakeOperand(Parameter, lambda);
            end;
            for row = MAX_LAMBDAS to ROWS - 1 do
                if Has(needs[[lambda]], row) && values[[row]].kind == Absent then
                    let node = program.nodes[[row]];
                    let event = Event {
                        kind = node.kind,
                        pointer = ValueOf(values, node.first),
                        value = ValueOf(values, node.second)
                    };
                    for nth = 0 to MAX_OPERATIONS - 1 do
                        if nth == count then
                            trace.events[[nth]] = event;
                            values[[row]] = MakeOperand(Result, nth);
                        end;
                    end;
                    count = count + 1;
                    trace.linear = trace.linear && SameOperand(node.token, token);
                    token = MakeOperand(Result, row);
                end;
            end;
            let body = program.nodes[[lambda]];
            if body.kind != Fresh && TakesToken(CalleeSignature(program, body)) then
                trace.linear = trace.linear && SameOperand(body.token, token);
            end;
            trace.conditions[[lambda]] = ValueOf(values, body.second);
            argument = ValueOf(values, body.first);
            at = if body.kind == Branch && path[lambda] == '1' then body.other else body.target;
        end;
    end;
    trace.returned = argument;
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
    for nth = 0 to MAX_OPERATIONS - 1 do
        if trace.events[[nth]].kind == Store then
            stores = stores + 1;
        end;
    end;
    return stores;
end;
