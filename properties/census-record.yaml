# What a recording and a fit must give, beside what they must not do.
encoding: census
properties:
  - id: names-end-at-their-zero
    says: A name's byte counts exactly when the name is not null and no byte up to it is zero.
    call: Cut
    from: any
    forall: {i: "integer{0..22}"}
    ensures: >-
      result[8 * i +: 8] ==
      (if name.null || (i > 0 && IsZero(result[8 * i - 8 +: 8])) then Zeros{8}
      else name.text[8 * i +: 8])

  - id: lookup-finds-the-first-match
    says: A look-up gives the first row in use with the key, or else the first free one.
    call: PlaceOf
    from: any
    forall: {i: "integer{0..63}"}
    ensures: >-
      result <= census.row_count && (i < result ==> census.rows[[i]].key != key)
      && ((i == result && i < census.row_count) ==> census.rows[[i]].key == key)

  - id: good-input-is-recorded-or-dropped
    says: >-
      A good descriptor is never refused. It is dropped, with its time, exactly when it has no row
      and the table is full.
    call: RecordEither
    from: any
    requires: >-
      !IsZero(width) && !(recovered && IsZero(rearms)) && IsFinite(seconds)
      && (!Binary64SignBit(seconds) || Binary64IsZero(seconds))
    ensures: >-
      unchanged(_Census.refused)
      && (result <=> old(PlaceOf(_Census, KeyOf(family, function, width))) < CENSUS_ROWS)
      && _Census.dropped_seconds
      == old(if result then _Census.dropped_seconds else Plus(_Census.dropped_seconds, seconds))

  - id: recording-adds-to-its-row
    says: >-
      An accepted descriptor adds its time, and any re-arms, to the row with its key. A row that is
      new starts from zero, and is the only way for the table to grow.
    call: RecordEither
    from: any
    forall: {i: "integer{0..63}"}
    requires: PlaceOf(_Census, KeyOf(family, function, width)) == i
    ensures: >-
      result ==> (_Census.row_count == Max(old(_Census.row_count), i + 1)
      && _Census.rows[[i]].key == KeyOf(family, function, width)
      && _Census.rows[[i]].rearms
      == old(RowOf(_Census, i).rearms) + (if recovered then rearms else Zeros{64})
      && (if recovered
      then _Census.rows[[i]].recovered_seconds
      == Plus(old(RowOf(_Census, i).recovered_seconds), seconds)
      else _Census.rows[[i]].seconds == Plus(old(RowOf(_Census, i).seconds), seconds)))

  - id: fit-takes-the-familys-clean-rows
    says: The fit looks at a row exactly when it is in use, of the family, and has a clean count.
    call: Clean
    from: any
    forall: {i: "integer{0..63}"}
    ensures: >-
      result[[i]] <=> (!IsZero(RowOf(_Census, i).ops)
      && (family.null || RowOf(_Census, i).key.family == Cut(family)))
