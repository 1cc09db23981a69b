encoding: census-exact
properties:
  - id: sums-follow-the-widths
    says: The three phases of the fold, which are no width, one width and several.
    invariant: >-
      if _Shapes == 0 then
        _Sums.w == 0.0 && _Sums.x == 0.0 && _Sums.xx == 0.0 && _Sums.y == 0.0 && _Sums.xy == 0.0
      else if _Shapes == 1 then
        _Sums.w > 0.0 && _Sums.x == _Sums.w * _FirstWidth && _Sums.xx == _Sums.x * _FirstWidth
      else
        _Sums.w > 0.0 && Determinant(_Sums) > 0.0

  - id: sums-give-the-residuals
    says: The fit's five sums determine how far the rows lie from any line.
    invariant: >-
      _Residual == _Sums.y - (_Fixed * _Sums.w + _PerTile * _Sums.x)
      && _ResidualByWidth == _Sums.xy - (_Fixed * _Sums.x + _PerTile * _Sums.xx)
      && (_AllOnLine ==> (_Residual == 0.0 && _ResidualByWidth == 0.0))

  - id: guards-agree-over-reals
    says: The determinant is positive if and only if there are two widths.
    call: FoldDeterminantGuardRefuses
    ensures: result <=> ShapeGuardRefuses(_Shapes)

  - id: planted-line-is-recovered
    says: Rows of two or more widths that all lie on a line are fitted with that line.
    call: FoldFit
    requires: _AllOnLine && _Shapes == 2
    ensures: result.ok && result.fixed == _Fixed && result.per_tile == _PerTile

  - id: fit-solves-normal-equations
    says: The fitted line is the one whose residuals add up to zero, as they are and times the width.
    call: FoldFit
    ensures: >-
      result.ok ==> ((result.fixed == _Fixed && result.per_tile == _PerTile)
      <=> (_Residual == 0.0 && _ResidualByWidth == 0.0))

  - id: folding-never-fails
    safe: FoldRowBesideLine
    requires: count > 0.0

  - id: fit-never-divides-by-zero
    safe: FoldFit
