encoding: census-rounded
properties:
  - id: rounding-error-is-bounded
    says: After k rows of one width c, Sx and Sxx are within (2.1k + 2)u of W*c and W*c*c.
    invariant: >-
      (_Shapes == 0 ==> (_Rows == 0 && _Sums.w == 0.0 && _Sums.x == 0.0 && _Sums.xx == 0.0))
      && (_Shapes == 1 ==> WithinErrorBound(_Sums, _Rows, _FirstWidth))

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

  - id: folding-never-fails
    safe: FoldRow
    requires: count > 0.0

  - id: fit-never-fails
    safe: FoldFit

  - id: rounded-fit-can-succeed
    call: FoldFit
    reachable: result.ok
