# The fit over the reals, for any number of rows. Nothing is rounded, so the guard is `det <= 0`.
sources:
  - ../models/census/numbers/real.asl
  - ../models/census/numbers/exact.asl
  - ../models/census/fit.asl
  - ../models/census/fold.asl
  - ../models/census/line.asl
config: {FIT_THRESHOLD: 0.0}
actions:
  - call: ChooseLine
    requires: _Shapes == 0
  - call: FoldRowBesideLine
    requires: count > 0.0 && width > 0.0
assumes:
  - Arithmetic is exact, over the reals.
