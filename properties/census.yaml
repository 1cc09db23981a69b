encoding: census
properties:
  - id: one-counter-moves
    says: >-
      Each call adds one to exactly one of a row's clean count, its recovery count, `dropped` and
      `refused`.
    call: RecordEither
    forall: {i: "integer{0..63}"}
    ensures: OneCounterMoved(old(_Census), _Census, KeyOf(family, function, width), i)

  - id: bad-input-is-refused
    says: NaN, infinities, negative times, width 0 and zero re-arms change no row.
    call: RecordEither
    requires: >-
      Binary64IsNaN(seconds) || Binary64IsInfinite(seconds)
      || (Binary64SignBit(seconds) && !Binary64IsZero(seconds))
      || IsZero(width) || (recovered && IsZero(rearms))
    ensures: >-
      !result && _Census.refused == old(_Census.refused) + 1
      && unchanged(_Census.rows, _Census.row_count, _Census.dropped, _Census.dropped_seconds)

  - id: overflow-is-never-folded
    says: A dropped descriptor changes no row, and only a full table drops one.
    call: RecordEither
    ensures: >-
      _Census.dropped != old(_Census.dropped) ==>
      (!result && _Census.row_count == CENSUS_ROWS && unchanged(_Census.rows, _Census.row_count))

  - id: keys-are-unique
    says: No two rows have the same key, and there are at most 64 rows.
    forall: {i: "integer{0..63}", j: "integer{0..63}"}
    invariant: >-
      _Census.row_count <= CENSUS_ROWS
      && ((i < j && j < _Census.row_count) ==> _Census.rows[[i]].key != _Census.rows[[j]].key)

  - id: recording-never-fails
    says: No index or row count leaves its range.
    safe: CensusRecord

  - id: recording-a-recovery-never-fails
    safe: CensusRecordRecovered

  - id: recovery-leaves-clean-figures
    says: Recording a recovery changes no clean count or time.
    call: CensusRecordRecovered
    forall: {i: "integer{0..63}"}
    ensures: unchanged(RowOf(_Census, i).ops, RowOf(_Census, i).seconds)

  - id: stored-time-is-never-nan
    says: No stored time is NaN or negative.
    forall: {i: "integer{0..63}"}
    invariant: >-
      IsDuration(RowOf(_Census, i).seconds) && IsDuration(RowOf(_Census, i).recovered_seconds)
      && IsDuration(_Census.dropped_seconds)

  - id: table-refuses-one-width
    says: >-
      The fit of any table refuses a family with one width or no clean row. This needs no rounding
      model, and does need the shape guard.
    call: CensusFit
    from: any
    forall: {width: Width}
    requires: EveryCleanRowHasWidth(family, width)
    ensures: "!result.ok"

  - id: fit-can-succeed
    call: CensusFit
    reachable: result.ok

  - id: shape-guard-suffices
    says: Whatever passes the shape guard passes the determinant guard.
    call: CensusFit
    requires: "!ShapeGuardRefuses(Shapes(family))"
    ensures: result.ok
    expect: refuted
    finding: >-
      The guards are redundant in one direction only. Two widths that are close together, for their
      size and their counts, are refused by the determinant guard alone.

  - id: zero-threshold-suffices
    says: A plain `det <= 0` would refuse one width.
    call: FamilyDeterminant
    requires: Shapes(family) == 1
    ensures: Binary64LessOrEqual(result, Binary64Zero(FALSE))
    expect: refuted
    finding: Rounding can leave one width with a positive determinant, so the threshold is needed.

  - id: stored-time-is-finite
    says: Refusing times that are not finite keeps every row's time finite.
    forall: {i: "integer{0..63}"}
    invariant: IsFinite(RowOf(_Census, i).seconds)
    expect: refuted
    finding: Each time is checked and their sum is not, so two finite times can add up to infinity.

  - id: accepted-fit-is-finite
    says: A fit that succeeds gives a finite intercept and slope.
    call: CensusFit
    ensures: result.ok ==> (IsFinite(result.fixed) && IsFinite(result.per_tile))
    expect: refuted
    finding: The guards look at counts and widths only, so a huge time overflows unnoticed.

  - id: rearms-cover-recoveries
    says: A row has at least as many re-arms as recoveries.
    forall: {i: "integer{0..63}"}
    invariant: UInt(RowOf(_Census, i).rearms) >= UInt(RowOf(_Census, i).recovered_ops)
    expect: refuted
    finding: The caller chooses the 64-bit number of re-arms, and their sum wraps.

  - id: families-stay-apart
    says: Recording under one family's name leaves the count of every other name alone.
    call: CensusRecord
    forall: {other: Name}
    requires: "!other.null && Spelling(other) != Spelling(family)"
    ensures: unchanged(CensusTotals(other).ops)
    expect: refuted
    finding: Names are cut to 23 bytes, so two that share those bytes share their rows.
