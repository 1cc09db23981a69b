encoding: tally
properties:
  - {id: quadruples, call: Quadruple, ensures: result == 4 * n}
  - {id: never-negative, invariant: total >= 0}
