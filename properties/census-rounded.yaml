encoding: census-rounded
properties:
  - id: rounding-error-is-bounded
    says: After k rows of one width c, Sx and Sxx are within (2.1k + 2)u of W*c and W*c*c.
    invariant: WithinErrorBound()

  - id: determinant-guard-suffices
    says: The determinant guard alone refuses one width, and no rows.
    call: FoldDeterminantGuardRefuses
    requires: _Shapes < 2
    ensures: result

  - id: one-width-is-refused
    says: The whole fit refuses one width, and a family with no clean row. Either guard is enough.
    call: FoldFit
    requires: _Shapes < 2
    ensures: "!result.ok"

  - id: rounded-fit-can-succeed
    call: FoldFit
    reachable: result.ok
