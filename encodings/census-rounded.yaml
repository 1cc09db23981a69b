# The fit in binary64, through the standard model of rounding, for up to 64 rows.
sources:
  - ../models/census/numbers/real.asl
  - ../models/census/numbers/rounded.asl
  - ../models/census/fit.asl
  - ../models/census/fold.asl
  - ../models/census/error_bound.asl
actions:
  - call: FoldRow
    requires: _Rows < 64 && count > 0.0 && width > 0.0
  - call: SkipAhead
    requires: WithinErrorBound(sums, rows, width)
assumes:
  - "Rounding model: an operation with exact result e gives any real between e(1 - u) and e(1 + u), where u = 2^-53."
  - No operation on counts and widths overflows or underflows.
