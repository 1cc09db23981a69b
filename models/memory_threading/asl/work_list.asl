// Why the work list ends: what holds between any two of its steps.

readonly func LiveRows(program: Program) => Rows
begin
    return Only(0) OR ReachAvoiding(program, 0)[[0]];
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
        holds = holds && (Has(state.met, row) ==> IsSubset(Successors(input.nodes[[row]]), state.met));
    end;
    return holds && (BitCount(state.met) > steps || IsEmpty(Unfinished(input, state.met)));
end;
