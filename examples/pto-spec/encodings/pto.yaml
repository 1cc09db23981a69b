# The whole specification as it is, beside this suite's own statements of its clauses.
sources:
  - ${PTO_SPEC}/asl
  - ${PTO_SPEC}/build/decoders.asl
  - ../asl
# Every clause here is about any state. These say what a program is, so that each counterexample is
# also tried from reset.
init: ResetProfileState
actions: [ExecutePTOInstruction]
