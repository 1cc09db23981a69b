# The whole specification as it is, beside this suite's own statements of its clauses.
sources:
  - ${PTO_SPEC}/asl
  - ${PTO_SPEC}/build/decoders.asl
  - ../asl
