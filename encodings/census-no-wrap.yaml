# The same table, for callers whose re-arms never add up to 2^64 in one row.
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
    requires: "!RearmsWouldWrap(KeyOf(family, function, width), rearms)"
reference: ../models/census/reference.py
