// Why the work list ends: what holds between any two of its steps.

readonly func LiveRows(program: Program) => Rows
begin
    return Only(0) OR ReachAvoiding(program, 0)[[0]];
end;

// The choice of a step is sound. Every other contract may lean on this, which makes it cheaper.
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

// The unfinished lambdas are nested one in another, so one of them is the innermost.
readonly func IsNested(input: Program, state: Pass) => boolean
begin
    let unfinished = Unfinished(input, state.met);
    var nested = TRUE;
    for inner = 0 to MAX_LAMBDAS - 1 do
        let around = state.around[[inner]];
        nested = nested && !Has(around, inner) && IsSubset(around, state.met)
            && (Has(state.met, inner) || IsEmpty(around));
        for outer = 0 to MAX_LAMBDAS - 1 do
            nested = nested && (Has(around, outer) ==> IsSubset(state.around[[outer]], around));
            if outer < inner && Has(unfinished, inner) && Has(unfinished, outer) then
                nested = nested && (Has(around, outer) || Has(state.around[[outer]], inner));
            end;
        end;
    end;
    return nested;
end;

readonly func IsUnderWay(input: Program, state: Pass, steps: integer) => boolean
begin
    var holds = Has(state.met, 0) && IsSubset(state.met, LiveRows(input)) && IsNested(input, state);
    for row = MAX_LAMBDAS to ROWS - 1 do
        holds = holds
            && (Has(state.met, row) ==> IsSubset(Successors(input.nodes[[row]]), state.met));
    end;
    return holds && (BitCount(state.met) > steps || IsEmpty(Unfinished(input, state.met)));
end;
