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
      && _Census.dropped == old(_Census.dropped) + (if result then 0 else 1)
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

  - id: spelling-keeps-its-last-byte
    says: A name with no zero byte is spelt in full.
    call: Spelling
    from: any
    requires: "!name.null"
    ensures: "IsZero(result[30 * 8 +: 8]) || result[31 * 8 +: 8] == name.text[31 * 8 +: 8]"

  - id: recording-never-fails-on-any-table
    says: No index or row count leaves its range, on a full table either.
    safe: RecordEither
    from: any

  - id: shape-guard-is-applied
    says: Sums of fewer than two widths are refused, whatever their determinant.
    call: Solve
    from: any
    requires: shapes < 2
    ensures: "!result.ok"

  - id: two-rows-are-counted-exactly
    says: In a table of at most two rows, the shapes are the different widths of the clean ones.
    call: Shapes
    from: any
    requires: _Census.row_count <= 2
    ensures: >-
      result == (if Clean(family)[[0]] then 1 else 0) + (if Clean(family)[[1]]
      && !(Clean(family)[[0]] && _Census.rows[[0]].key.width == _Census.rows[[1]].key.width)
      then 1 else 0)
