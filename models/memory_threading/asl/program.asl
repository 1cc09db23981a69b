// A program of the IR as a table of calls. Each row stands for a call with its argument tuple,
// and each operand for the literal, placeholder or projection that fills one place in it.

config MAX_LAMBDAS: integer{1..8} = 3;
// Calls of load, store, pin and direct-style functions.
config MAX_OPERATIONS: integer{1..8} = 4;
// The most of those in a program of several lambdas, for the contracts that require InBound.
config MAX_OPERATIONS_ACROSS_LAMBDAS: integer{1..8} = 3;

// Row i is the body of lambda i, and the operations follow. Lambda 0 is the root.
let ROWS = MAX_LAMBDAS + MAX_OPERATIONS;
// ASL gives no base value to a range that depends on a `config`, so these fit the largest table.
type Row of integer{0..15};
type LambdaId of integer{0..7};

type OperandKind of enumeration {
    Absent,
    Literal,          // the integer `index`
    Parameter,        // the token or the integer that lambda `index` takes
    SecondParameter,  // the second integer of the root
    Result,           // the token or the integer that the operation in row `index` gives
    Bot,
    Top
};

// Whether it is of type M or I follows from its place in the node.
type Operand of record {
    kind: OperandKind,
    index: Row
};

type NodeKind of enumeration {
    Empty,
    // Bodies.
    Return,  // ret(token, first)
    Jump,    // target(token, first)
    Branch,  // (target, other)#second (token, first)
    Fresh,   // fresh(first, target)
    Yield,   // (token, first), the result of a direct-style function
    // Operations.
    Load,    // load(token, first)
    Store,   // store(token, first, second)
    Pin,     // pin(target, first)
    Apply    // target(token, first), for a direct-style target
};

// What a node does not use is absent or 0, so equal nodes are one hash-consed term.
type Node of record {
    kind: NodeKind,
    token: Operand,
    first: Operand,
    second: Operand,
    target: LambdaId,
    other: LambdaId
};

// The root takes a second integer and `ret` after the parameters given here.
type Signature of record {
    direct: boolean,       // Fn, not Cn
    leading: boolean,      // takes M first
    grouped: boolean,      // takes its integer in a group [M, I]
    takes_value: boolean,
    gives_token: boolean   // an Fn that gives [M, I], not I
};

// Rows that the root does not reach are no part of the program.
type Program of record {
    nodes: array [[ROWS]] of Node,
    signatures: array [[MAX_LAMBDAS]] of Signature,
    ret: Signature
};

readonly func SameOperand(a: Operand, b: Operand) => boolean
begin
    return a.kind == b.kind && a.index == b.index;
end;

readonly func Names(operand: Operand, kind: OperandKind, index: integer) => boolean
begin
    return operand.kind == kind && operand.index == index;
end;

readonly func Mentions(node: Node, kind: OperandKind, index: integer) => boolean
begin
    return Names(node.token, kind, index) || Names(node.first, kind, index)
        || Names(node.second, kind, index);
end;

readonly func SameNode(a: Node, b: Node) => boolean
begin
    return a.kind == b.kind && a.target == b.target && a.other == b.other
        && SameOperand(a.token, b.token) && SameOperand(a.first, b.first)
        && SameOperand(a.second, b.second);
end;

readonly func SameSignature(a: Signature, b: Signature) => boolean
begin
    return a.direct == b.direct && a.leading == b.leading && a.grouped == b.grouped
        && a.takes_value == b.takes_value && a.gives_token == b.gives_token;
end;

readonly func TakesToken(signature: Signature) => boolean
begin
    return signature.leading || signature.grouped;
end;

readonly func SignatureOf(program: Program, lambda: LambdaId) => Signature
begin
    var signature = program.signatures[[0]];
    for each = 1 to MAX_LAMBDAS - 1 do
        if lambda == each then
            signature = program.signatures[[each]];
        end;
    end;
    return signature;
end;

readonly func HasTarget(node: Node) => boolean
begin
    return node.kind IN {Jump, Branch, Fresh, Pin, Apply};
end;

readonly func GivesToken(program: Program, node: Node) => boolean
begin
    return node.kind IN {Load, Store}
        || (node.kind == Apply && SignatureOf(program, node.target).gives_token);
end;

readonly func CalleeSignature(program: Program, node: Node) => Signature
begin
    return if node.kind == Return then program.ret else SignatureOf(program, node.target);
end;
