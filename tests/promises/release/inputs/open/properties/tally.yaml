encoding: tally
properties:
  - {id: stays-small, invariant: total < 1000000}
