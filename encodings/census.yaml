# The whole table, at 64 rows, in binary64.
sources:
  - ${PTO_VERIFY_LIBRARY}/binary64.asl
  - ../models/census/numbers/binary64.asl
  - ../models/census/fit.asl
  - ../models/census/table.asl
  - ../models/census/queries.asl
  - ../models/census/contracts.asl
actions:
  - call: CensusRecord
  - call: CensusRecordRecovered
reference: ../models/census/reference.py
