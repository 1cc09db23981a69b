# The whole machine: every state that some sequence of words can reach from reset.
sources:
  - ${PTO_SPEC}/asl
  - ${PTO_SPEC}/build/decoders.asl
  - ../asl
init: ResetProfileState
actions: [ExecutePTOInstruction]
