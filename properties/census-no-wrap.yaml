encoding: census-no-wrap
properties:
  - id: rearms-cover-recoveries-without-wrap
    says: Where nothing wraps, a row has at least as many re-arms as recoveries.
    forall: {i: "integer{0..63}"}
    invariant: UInt(RowOf(_Census, i).rearms) >= UInt(RowOf(_Census, i).recovered_ops)
