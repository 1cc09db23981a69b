# Every program of the IR that fits a table of this size.
sources: [../models/memory_threading/asl]
config: {MAX_LAMBDAS: 3, MAX_OPERATIONS: 4, MAX_OPERATIONS_ACROSS_LAMBDAS: 3}
reference: ../models/memory_threading/reference.py
assumes:
  - What is verified is a model of the pass, not its C++.
