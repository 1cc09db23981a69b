sources: [../tally.asl]
actions: [Add]
abstract:
  Double: {modifies: [], ensures: result == 2 * n}
loops:
  - {function: Double, index: i, invariant: sum == 2 * (i - 1)}
