# How the words of any bundle give an operation its operands. tiles.yaml runs one bundle of each.
encoding: pto
properties:
  - id: bstart-selects-by-mode-and-function
    clause: PTO-TADD-CONTRACT-001
    says: A BSTART.VEC or BSTART.SFU that is accepted selects its Mode, Function and DataType.
    call: ExecutePTOInstruction
    from: any
    requires: length_bits == 32 && instruction[19:0] == 0x19181[19:0] && !_BundleActive
    ensures: >-
      result == PTOInstruction_Executed ==> (
        Selects(UInt(instruction[26:25]), UInt(instruction[24:20])) &&
        BundleOperationDecodeCode(_BundleOperation) == ZeroExtend{12}(instruction[26:20]) &&
        _BundleOperation.data_type == instruction[31:27] && TileBindingsMade() == 0)

  - id: b-iot-names-its-tiles
    clause: PTO-B-IOT-STREAM-001
    says: The binding that a B.IOT appends has its sources, and its destination's hand and size.
    call: ExecutePTOInstruction
    from: any
    forall: {slot: BundleTileBindingIndex}
    requires: >-
      length_bits == 32 && instruction[6:0] == '0010011' && instruction[14] == '1' &&
      instruction[11:9] != '000' && IsTileBindingWord(instruction) && TileStreamIsWellFormed() &&
      slot == TileBindingsMade()
    ensures: >-
      result == PTOInstruction_Executed ==> RecordsOperands(_BundleTileBindings[[slot]], instruction)

  - id: b-ior-names-its-registers
    clause: PTO-B-IOR-BINDING-001
    says: A B.IOR is accepted just in a header that has none, with four codes up to 23, and keeps them.
    omits: Which of the four each operation consumes, apart from the first source.
    call: ExecutePTOInstruction
    from: any
    requires: >-
      length_bits == 32 && (instruction AND 0x0600707f[63:0]) == 0x13[63:0] &&
      !_SystemBlockTerminalPending
    ensures: >-
      if old(InHeader() && !_BundleScalarBindings[[0]].valid) && OperandsAreAbsolute(instruction) &&
        IsAbsolute(instruction[11:7])
      then result == PTOInstruction_Executed && RecordsRegisters(_BundleScalarBindings[[0]], instruction)
      else result == PTOInstruction_Rejected && unchanged(_BundleScalarBindings)

  - id: b-datr-keeps-its-fields
    clause: PTO-B-DATR-FIELDS-001
    says: A B.DATR that is accepted is the first of its header, has a CMode up to 5, and is kept.
    omits: Which values of DataType and Layout are accepted.
    call: ExecutePTOInstruction
    from: any
    requires: length_bits == 32 && (instruction AND 0x000c707f[63:0]) == 0x1023[63:0]
    ensures: >-
      if result == PTOInstruction_Executed
      then old(InHeader() && !_BundleDataAttributesPresent) && UInt(instruction[31:29]) <= 5 &&
        RecordsAttributes(instruction)
      else unchanged(_BundleDataAttributes, _BundleDataAttributesPresent)

  - id: $name-takes-its-operands-in-order
    clause: PTO-$NAME-CONTRACT-001
    says: Its sources are those of its bindings, in order, and its scalar is the B.IOR's first.
    call: BundleTileInstructionOperands
    from: any
    requires: >-
      operation == DecodeTileOperation(TileDecode_TEPL, CodeOf($mode, $function)) &&
      HasBindings(BindingsOf($mode, $function)) && HasSources(SourcesOf($mode, $function))
    ensures: AreBound(result, $mode, $function)
    each:
      - [name, NAME, mode, function]
      - [tcmp, TCMP, 0, 13]
      - [tfma, TFMA, 0, 28]
      - [tsels, TSELS, 1, 26]

  - id: $name-allocates-its-destination
    clause: PTO-$NAME-CONTRACT-001
    says: >-
      When the bundle commits, the lowest free register of the hand becomes a tile of the size that
      is bound. The binding is the last, a reduction has no B.IOR, and LB0 is given; the dimensions with their defaults are the shape of the $shaped.
    call: ExecutePTOInstruction
    from: any
    forall: {t: TileIndex}
    requires: >-
      length_bits == 32 && instruction[31:0] == 1[31:0] && Selects($mode, $function) &&
      HasBindings(1) && t == FreeTile(_BundleTileBindings[[0]].destination_hand)
    ensures: >-
      result == PTOInstruction_Executed ==> (
        old(!_Tiles[[t]].allocated && _BundleDimensionPresent[[0]]) && _Tiles[[t]].allocated &&
        old(_BundleTileBindings[[0]].last && ($mode != 2 || !_BundleScalarBindings[[0]].valid)) &&
        _Tiles[[t]].capacity_bytes == 64 << old(_BundleTileBindings[[0]].destination_size) &&
        $tile == old(Dimensions()))
    each:
      - [name, NAME, mode, function, shaped, tile]
      - [tsub, TSUB, 0, 1, result, DimensionsOf(t)]
      - [tadds, TADDS, 1, 0, result, DimensionsOf(t)]
      - [tcolsum, TCOLSUM, 2, 16, source, "old(DimensionsOf(_BundleTileBindings[[0]].source0))"]

  - id: tadd-pads-as-its-words-say
    clause: PTO-TADD-CONTRACT-001
    says: In an FP64 bundle, the PadValue of a B.DATR fills what lies outside the valid region.
    safe: RunBundle
    from: init
    requires: >-
      mode == 0 && function == 0 && data_type == TileDataType_FP64 && has_attributes &&
      attributes[11:9] == '000' && attributes[6:0] == '00 00000'
