encoding: pto
properties:
  - id: bstart-direct-initialises-barg
    clause: PTO-BARG-CONTINUATION-001
    says: >-
      Outside a block, the direct BSTART sets all five fields of BARG and goes on to the next
      instruction.
    call: ExecutePTOInstruction
    from: any
    requires: length_bits == 32 && instruction[6:0] == '0010001' && !_BundleActive && _PC[0] == '0'
    ensures: >-
      result == PTOInstruction_Executed && BlockWasOpened(instruction, old(_PC)) &&
      _PC == old(_PC) + 4

  - id: bstart-conditional-initialises-barg
    clause: PTO-BARG-CONTINUATION-001
    says: >-
      Outside a block, the conditional BSTART sets all five fields of BARG and goes on to the next
      instruction. Forms other than these two are not stated.
    call: ExecutePTOInstruction
    from: any
    requires: length_bits == 32 && instruction[6:0] == '0100001' && !_BundleActive && _PC[0] == '0'
    ensures: >-
      result == PTOInstruction_Executed && BlockWasOpened(instruction, old(_PC)) &&
      _PC == old(_PC) + 4

  - id: bstop-selects-next-pc
    clause: PTO-BARG-CONTINUATION-001
    says: A BSTOP that completes a block with no operation goes to BPCN or on, as BARG selects.
    call: ExecutePTOInstruction
    from: any
    requires: length_bits == 32 && instruction[31:0] == 1[31:0] && !_BundleOperation.valid
    ensures: result == PTOInstruction_Executed ==> _PC == old(SelectedNextPC(_PC + 4))

  - id: bstop-can-branch
    call: ExecutePTOInstruction
    from: any
    requires: length_bits == 32 && instruction[31:0] == 1[31:0] && !_BundleOperation.valid
    reachable: result == PTOInstruction_Executed && _PC != old(_PC) + 4

  - id: bstart-selects-next-pc
    clause: PTO-BARG-CONTINUATION-001
    says: >-
      When BSTART ends a block whose BARG selects another address, execution goes on at that
      address, not after the BSTART.
    call: ExecutePTOInstruction
    from: any
    requires: >-
      length_bits == 32 && instruction[6:0] == '0010001' && _BundleActive &&
      !_BundleOperation.valid && SelectedNextPC(_PC) != _PC
    ensures: result == PTOInstruction_Executed ==> _PC == old(_BARG.bpcn)
    expect: refuted
    finding: >-
      The commit writes BPCN to TPC, and the same BSTART then opens its own block and overwrites
      TPC with its sequential address. A taken branch is lost unless BSTOP ends the block.

  - id: bstart-follows-a-branch-block
    clause: PTO-BARG-CONTINUATION-001
    says: The same holds of a block that a branching BSTART has opened, which programs can reach.
    call: ExecutePTOInstruction
    from: any
    requires: >-
      length_bits == 32 && instruction[6:0] == '0010001' && _BundleActive &&
      _BundleOperation.operation_class == BundleOperation_Control && SelectedNextPC(_PC) != _PC
    ensures: result == PTOInstruction_Executed ==> _PC == old(_BARG.bpcn)
    expect: refuted
    finding: The cause is that of bstart-selects-next-pc.

  - id: no-body-is-entered
    says: >-
      No program enters the body of a block, since no instruction calls EnterBundleBody. So none
      gets to set a condition, or to run an instruction of a system block.
    invariant: "!_BundleBodyActive && !_SystemBlockTerminalPending"

  - id: b-dim-writes-lb0-once
    clause: PTO-B-DIM-WRITE-001
    covers: full
    says: >-
      B.DIM takes an absolute register only, writes the low 16 bits of the sum, and is rejected if
      that dimension has been written in this block.
    same: [ExecutePTOInstruction, StatedDim]
    from: any
    requires: length_bits == 32 && instruction[6:0] == '1000011' && instruction[14:12] == '000'

  - id: b-dim-writes-lb1-once
    clause: PTO-B-DIM-WRITE-001
    says: The same holds of the second form.
    same: [ExecutePTOInstruction, StatedDim]
    from: any
    requires: length_bits == 32 && instruction[6:0] == '1000011' && instruction[14:12] == '001'

  - id: b-dim-writes-lb2-once
    clause: PTO-B-DIM-WRITE-001
    says: The same holds of the third form.
    same: [ExecutePTOInstruction, StatedDim]
    from: any
    requires: length_bits == 32 && instruction[6:0] == '1000011' && instruction[14:12] == '010'

  - id: c-b-dimi-writes-once
    clause: PTO-B-DIM-WRITE-001
    says: The compressed form shares the record of which dimensions have been written.
    same: [ExecutePTOInstruction, StatedShortDim]
    from: any
    requires: length_bits == 16 && instruction[5:0] == '111100' && instruction[15:14] != '11'

  - id: b-iot-mode-zero-is-idle
    clause: PTO-B-IOT-STREAM-001
    says: With PEMode 000, every form of B.IOT retires wherever it stands and binds nothing.
    same: [ExecutePTOInstruction, StatedIdleBinding]
    from: any
    requires: >-
      length_bits == 32 && instruction[6:0] == '0010011' && instruction[14] == '1' &&
      instruction[11:9] == '000' && IsTileBindingWord(instruction)

  - id: b-iot-keeps-one-stream
    clause: PTO-B-IOT-STREAM-001
    says: >-
      A B.IOT that takes part and is accepted appends its own binding; the stream keeps one mask,
      and nothing follows L. Allocating the destinations, at the commit, is not stated.
    call: ExecutePTOInstruction
    from: any
    forall: {slot: BundleTileBindingIndex}
    requires: >-
      length_bits == 32 && instruction[6:0] == '0010011' && instruction[14] == '1' &&
      instruction[11:9] != '000' && IsTileBindingWord(instruction) && TileStreamIsWellFormed()
    ensures: >-
      TileStreamIsWellFormed() &&
      (if result == PTOInstruction_Executed && slot == old(TileBindingsMade())
       then RecordsTileWord(_BundleTileBindings[[slot]], instruction)
       else unchanged(_BundleTileBindings[[slot]]))

  - id: b-iot-can-follow-another
    call: ExecutePTOInstruction
    from: any
    requires: >-
      length_bits == 32 && instruction[6:0] == '0010011' && instruction[14:12] == '110' &&
      IsTileBindingWord(instruction) && TileStreamIsWellFormed()
    reachable: old(TileBindingsMade()) == 1 && TileBindingsMade() == 2

  - id: b-ios-mode-zero-is-idle
    clause: PTO-B-IOS-SHARED-STATE-001
    says: With PEMode 000, B.IOS retires wherever it stands and binds nothing.
    same: [ExecutePTOInstruction, StatedIdleBinding]
    from: any
    requires: >-
      length_bits == 32 && (instruction AND 0xf0087fff[63:0]) == 0x1013[63:0] &&
      UInt(instruction[18:15]) <= 12

  - id: b-ios-binds-its-register
    clause: PTO-B-IOS-SHARED-STATE-001
    says: An accepted B.IOS binds the register that its 8 bits name, and touches no Shared state.
    call: ExecutePTOInstruction
    from: any
    requires: >-
      length_bits == 32 && (instruction AND 0xf00871ff[63:0]) == 0x1013[63:0] &&
      instruction[11:9] != '000'
    ensures: >-
      unchanged(_SharedTiles) && (result == PTOInstruction_Executed ==> IsBoundShared(instruction))
