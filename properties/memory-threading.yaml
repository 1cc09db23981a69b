encoding: memory-threading
properties:
  # The model itself. The invariant lets one step of the work list stand for them all.

  - id: steps-suffice
    says: >-
      No assertion of the pass fails. The last one is that its fixed number of steps has met every
      row of the program.
    safe: AddMemory
    requires: IsInput(input)
    loops:
      - function: RunWorkList
        index: step
        invariant: IsUnderWay(input, state, step - 1)

  # Signatures.

  - id: continuations-carry-memory
    says: >-
      Every unpinned continuation ends with a leading or grouped M, and none that began with one
      gains another.
    forall: {k: LambdaId}
    call: AddMemory
    requires: >-
      IsInput(input) && IsLiveLambda(input, k) && !input.signatures[[k]].direct &&
      !IsPinned(input, k)
    ensures: >-
      TakesToken(result.signatures[[k]]) && TakesToken(result.ret) &&
      (TakesToken(input.signatures[[k]]) ==> result.signatures[[k]] == input.signatures[[k]]) &&
      (TakesToken(input.ret) ==> result.ret == input.ret)

  - id: direct-style-keeps-signature
    says: A direct-style function keeps its type.
    forall: {k: LambdaId}
    call: AddMemory
    requires: IsInput(input) && IsLiveLambda(input, k) && input.signatures[[k]].direct
    ensures: result.signatures[[k]] == input.signatures[[k]]

  - id: pinned-keeps-signature
    says: A lambda that is given to `pin`, or that such a lambda reaches, keeps its type.
    forall: {k: LambdaId}
    call: AddMemory
    requires: IsInput(input) && IsLiveLambda(input, k) && IsPinned(input, k)
    ensures: result.signatures[[k]] == input.signatures[[k]]

  # Bodies.

  - id: no-placeholder-remains
    says: With no pin and no direct-style function, no `bot`, `top` or `fresh` remains.
    call: AddMemory
    requires: InBound(input) && IsInput(input) && IsPlain(input)
    ensures: "!HasPlaceholder(result) && !Contains(result, Fresh)"

  - id: operations-are-kept
    says: >-
      The output has as many loads and stores as the input, outside the two cases that follow.
      Both need a pin or a direct-style function.
    call: AddMemory
    requires: >-
      InBound(input) && IsInput(input) && !FunctionSharesMemory(input) && !FreshNeedsFunction(input)
    ensures: MemoryOperations(result) == MemoryOperations(input)

  - id: operations-are-kept-when-a-function-shares-memory
    says: The number of loads and stores is kept when a function uses the token around it.
    call: AddMemory
    requires: IsInput(input) && !FreshNeedsFunction(input)
    ensures: MemoryOperations(result) == MemoryOperations(input)
    expect: refuted
    finding: A threaded operation comes out equal to a copied one, and hash-consing merges them.

  - id: operations-are-kept-when-fresh-needs-a-function
    says: The number of loads and stores is kept when the integer of a `fresh` needs a function.
    call: AddMemory
    requires: IsInput(input) && !FunctionSharesMemory(input)
    ensures: MemoryOperations(result) == MemoryOperations(input)
    expect: refuted
    finding: The integer is dropped, and with it a function whose operations are on no outer chain.

  # The safe fragment.

  - id: fragment-is-linear
    says: In the safe fragment the output is linear and well scoped.
    call: AddMemory
    requires: InBound(input) && IsInput(input) && InSafeFragment(input)
    ensures: IsStraight(result) && IsLinear(result) && IsWellScoped(result)

  - id: fragment-keeps-meaning
    says: >-
      In the safe fragment a linear input loads the same values and leaves the same memory, for
      every initial memory, pointer and value.
    forall: {path: Path}
    call: AddMemory
    requires: InBound(input) && IsInput(input) && InSafeFragment(input) && IsLinear(input)
    ensures: Follow(result, path) == Follow(input, path)

  - id: pass-is-idempotent
    says: In the safe fragment a second run changes nothing.
    call: AddMemory
    requires: InBound(input) && IsInput(input) && InSafeFragment(input)
    ensures: AddMemory(result) == result

  # Defects. Each `requires` rules out the other defects, so that each has its own program.

  - id: output-is-well-scoped
    says: No lambda of the output uses another's parameter outside its scope.
    call: AddMemory
    requires: IsInput(input) && IsStraight(input) && IsLinear(input)
    ensures: IsWellScoped(result)
    expect: refuted
    finding: Two arms with one body are rewritten once, so one arm uses the other's token.

  - id: stores-are-kept
    says: Every path of a linear input keeps its stores.
    forall: {path: Path}
    call: AddMemory
    requires: IsInput(input) && IsStraight(input) && IsLinear(input) && !BranchesOnResult(input)
    ensures: StoresOn(result, path) >= StoresOn(input, path)
    expect: refuted
    finding: A store that both arms use is threaded into the first, and the second loses it.

  - id: output-is-linear
    says: The output is linear.
    call: AddMemory
    requires: IsInput(input) && IsStraight(input) && IsLinear(input) && !ArmsShareCall(input)
    ensures: IsLinear(result)
    expect: refuted
    finding: >-
      A branch on a loaded value samples the token before the load is rewritten, so the load and
      the arms both use it.

  - id: pinned-body-is-untouched
    says: The body of a pinned lambda is copied as it is.
    forall: {k: LambdaId}
    call: AddMemory
    requires: IsInput(input) && IsLiveLambda(input, k) && IsPinned(input, k)
    ensures: SameBody(input, result, k)
    expect: refuted
    finding: An operation shared with outer code is found in the memo, already threaded.

  # The input space holds each shape, at full size.

  - id: holds-one-block
    call: AddMemory
    requires: InBound(input) && IsInput(input) && InSafeFragment(input) && IsLinear(input)
    reachable: Lambdas(input) == 1 && MemoryOperations(input) == MAX_OPERATIONS

  - id: holds-fresh
    call: AddMemory
    requires: InBound(input) && IsInput(input) && InSafeFragment(input)
    reachable: IsFull(input) && Contains(input, Fresh) && HasPlaceholder(input)

  - id: holds-jump
    call: AddMemory
    requires: InBound(input) && IsInput(input) && InSafeFragment(input) && IsLinear(input)
    reachable: IsFull(input) && Contains(input, Jump) && !TakesToken(input.signatures[[1]])

  - id: holds-branch
    call: AddMemory
    requires: InBound(input) && IsInput(input) && InSafeFragment(input) && IsLinear(input)
    reachable: IsFull(input) && Contains(input, Branch)

  - id: holds-loop
    call: AddMemory
    requires: InBound(input) && IsInput(input)
    reachable: IsFull(input) && Reaches(input, 1, 1)

  - id: holds-pin
    call: AddMemory
    requires: IsInput(input)
    reachable: >-
      Lambdas(input) == MAX_LAMBDAS && MemoryOperations(input) == MAX_OPERATIONS - 1 &&
      Contains(input, Pin)

  - id: holds-direct-style
    call: AddMemory
    requires: IsInput(input)
    reachable: >-
      Lambdas(input) == MAX_LAMBDAS && MemoryOperations(input) == MAX_OPERATIONS - 1 &&
      Contains(input, Apply)

  - id: holds-pin-beside-direct-style
    call: AddMemory
    requires: >-
      InBound(input) && IsInput(input) && !FunctionSharesMemory(input) && !FreshNeedsFunction(input)
    reachable: Contains(input, Pin) && Contains(input, Apply) && Contains(input, Store)

  - id: holds-grouped-token
    call: AddMemory
    requires: InBound(input) && IsInput(input) && InSafeFragment(input)
    reachable: IsFull(input) && input.signatures[[1]].grouped
