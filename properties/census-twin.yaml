encoding: census-twin
properties:
  - id: recovery-never-moves-the-fit
    says: The fit is the same whether or not recoveries are recorded.
    call: FitBoth
    ensures: result.item0 == result.item1
    expect: refuted
    finding: Keys with only recoveries use up rows, and a clean descriptor is then dropped.
