// The programs that the contracts range over: well typed, well scoped and hash-consed.

readonly func IsAbsent(operand: Operand) => boolean
begin
    return Names(operand, Absent, 0);
end;

// A body may use any operation, and an operation those in earlier rows.
readonly func MayUse(user: integer, row: integer) => boolean
begin
    return user < MAX_LAMBDAS || row < user;
end;

readonly func IsToken(program: Program, user: integer, operand: Operand) => boolean
begin
    var typed = Names(operand, Bot, 0) || Names(operand, Top, 0);
    for row = 0 to MAX_LAMBDAS - 1 do
        typed = typed || (Names(operand, Parameter, row) && TakesToken(program.signatures[[row]]));
    end;
    for row = MAX_LAMBDAS to ROWS - 1 do
        typed = typed || (MayUse(user, row) && Names(operand, Result, row)
            && GivesToken(program, program.nodes[[row]]));
    end;
    return typed;
end;

readonly func IsValue(program: Program, user: integer, operand: Operand) => boolean
begin
    var typed = operand.kind == Literal || Names(operand, SecondParameter, 0);
    for row = 0 to MAX_LAMBDAS - 1 do
        typed = typed || (Names(operand, Parameter, row) && program.signatures[[row]].takes_value);
    end;
    for row = MAX_LAMBDAS to ROWS - 1 do
        typed = typed || (MayUse(user, row) && Names(operand, Result, row)
            && program.nodes[[row]].kind != Store);
    end;
    return typed;
end;

readonly func IsSignature(signature: Signature) => boolean
begin
    return (signature.grouped ==> (signature.takes_value && !signature.leading))
        && (signature.gives_token ==> signature.direct);
end;

readonly func OperandsFit(program: Program, row: integer) => boolean
begin
    let node = program.nodes[[row]];
    let callee = CalleeSignature(program, node);
    var has_token = node.kind IN {Load, Store};
    var has_first = TRUE;
    if node.kind IN {Return, Jump, Branch, Apply} then
        has_token = TakesToken(callee);
        has_first = callee.takes_value;
    elsif row < MAX_LAMBDAS && node.kind == Yield then
        has_token = program.signatures[[row]].gives_token;
    end;
    let has_second = node.kind IN {Store, Branch};
    return (if has_token then IsToken(program, row, node.token) else IsAbsent(node.token))
        && (if has_first then IsValue(program, row, node.first) else IsAbsent(node.first))
        && (if has_second then IsValue(program, row, node.second) else IsAbsent(node.second));
end;

readonly func TargetsFit(program: Program, node: Node) => boolean
begin
    let target = SignatureOf(program, node.target);
    return node.target < MAX_LAMBDAS && node.other < MAX_LAMBDAS
        && (HasTarget(node) <=> (node.target != 0))
        && ((node.kind == Branch) <=> (node.other != 0))
        && (node.kind IN {Jump, Branch, Fresh} ==> !target.direct)
        && (node.kind == Apply ==> target.direct)
        && (node.kind == Fresh ==> (target.leading && !target.takes_value))
        && (node.kind == Branch ==> SameSignature(target, SignatureOf(program, node.other)));
end;

readonly func IsLambda(program: Program, row: integer) => boolean
begin
    let signature = program.signatures[[row]];
    let kind = program.nodes[[row]].kind;
    return IsSignature(signature)
        && (if signature.direct then kind == Yield else kind IN {Return, Jump, Branch, Fresh});
end;

readonly func IsRepeat(program: Program, row: integer) => boolean
begin
    var repeats = FALSE;
    for earlier = MAX_LAMBDAS to row - 1 do
        let is_same = SameNode(program.nodes[[row]], program.nodes[[earlier]]);
        repeats = repeats || (IsLive(program, earlier) && is_same);
    end;
    return repeats;
end;

// Continuations may loop, but no operation is inside a lambda that it calls or pins.
readonly func IsOperation(program: Program, row: integer) => boolean
begin
    return program.nodes[[row]].kind IN {Load, Store, Pin, Apply}
        && !IsRepeat(program, row) && !Reaches(program, row, row);
end;

readonly func IsInput(program: Program) => boolean
begin
    let root = program.signatures[[0]];
    var valid = root.takes_value && !root.direct && IsSignature(program.ret) && !program.ret.direct;
    for row = 0 to ROWS - 1 do
        let fits = OperandsFit(program, row) && TargetsFit(program, program.nodes[[row]])
            && (if row < MAX_LAMBDAS then IsLambda(program, row) else IsOperation(program, row));
        valid = valid && (IsLive(program, row) ==> fits);
    end;
    return valid && IsWellScoped(program);
end;
