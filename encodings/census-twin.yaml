# Two tables, of which only one is told of recoveries. Two rows fill in three calls; the C program
# of a counterexample first uses up the other 62.
sources:
  - ${PTO_VERIFY_LIBRARY}/binary64.asl
  - ../models/census/numbers/binary64.asl
  - ../models/census/fit.asl
  - ../models/census/table.asl
  - ../models/census/queries.asl
  - ../models/census/twin.asl
config: {CENSUS_ROWS: 2}
actions:
  - call: RecordInBoth
  - call: CensusRecordRecovered
reference: ../models/census/reference.py
