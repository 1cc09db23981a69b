encoding: pto
properties:
  - id: mset-rejects-first
    clause: PTO-BLOCK-MSET-FILL-001
    omits: What happens after a system block's last request.
    says: A queue operand, or a length above 63 in any of its 64 bits, is illegal with no effect.
    same: [ExecutePTOInstruction, StatedIllegal]
    from: any
    requires: >-
      length_bits == 32 && (instruction AND 0x06007fff[63:0]) == 0x1031[63:0] &&
      !_SystemBlockTerminalPending &&
      (!OperandsAreAbsolute(instruction) || LengthOf(instruction) > 63)

  - id: mset-fills-all-or-nothing
    clause: PTO-BLOCK-MSET-FILL-001
    says: >-
      MSET completes just when its whole range may be written. It then puts the low byte of
      RegSrc1 in every byte of the range, and in no case changes any other byte.
    call: ExecutePTOInstruction
    from: any
    forall: {at: ModelAddress}
    requires: >-
      length_bits == 32 && (instruction AND 0x06007fff[63:0]) == 0x1031[63:0] &&
      !_SystemBlockTerminalPending && OperandsAreAbsolute(instruction) &&
      LengthOf(instruction) <= 63
    ensures: >-
      (result == PTOInstruction_Executed) ==
        old(MayAccess(TargetOf(instruction), LengthOf(instruction))) &&
      (if result == PTOInstruction_Executed &&
          IsWithin(at, TargetOf(instruction), LengthOf(instruction))
       then _Memory[[at]] == AbsoluteValue(instruction[24:20])[7:0]
       else unchanged(_Memory[[at]]))
    loops:
      - function: StoreTranslatedFillBounded
        invariant: >-
          if IsWithin(at, UInt(translated_address), Min(byte_index, byte_count))
          then _Memory[[at]] == value else unchanged(_Memory[[at]])

  - id: mcopy-rejects-unfit-ranges
    clause: PTO-MCOPY-RESTART-001
    says: A new MCOPY with a queue operand, or ranges that wrap or overlap, is illegal.
    call: ExecutePTOInstruction
    from: any
    requires: >-
      length_bits == 32 && (instruction AND 0x06007fff[63:0]) == 0x31[63:0] &&
      !_SystemBlockTerminalPending && !_MemoryCopyTemplate.active &&
      (!OperandsAreAbsolute(instruction) || RangesAreUnfit(instruction))
    ensures: _LastFault == Fault_IllegalInstruction && unchanged(_Memory, _MemoryCopyTemplate)

  - id: mcopy-snapshots-operands
    clause: PTO-MCOPY-RESTART-001
    says: A new MCOPY that is not illegal keeps all 64 bits of its three registers for the steps.
    call: ExecutePTOInstruction
    from: any
    requires: >-
      length_bits == 32 && (instruction AND 0x06007fff[63:0]) == 0x31[63:0] &&
      !_SystemBlockTerminalPending && !_MemoryCopyTemplate.active
    ensures: >-
      _LastFault == Fault_IllegalInstruction ||
        (UInt(_MemoryCopyTemplate.destination) == old(TargetOf(instruction)) &&
         UInt(_MemoryCopyTemplate.source) == old(OriginOf(instruction)) &&
         UInt(_MemoryCopyTemplate.length) == old(LengthOf(instruction)))

  - id: mcopy-step-is-a-boundary
    clause: PTO-MCOPY-RESTART-001
    says: >-
      A step either faults and leaves memory and progress alone, or counts the next 8, 4, 2 or 1
      bytes as done. The loop over the steps is not stated.
    call: ExecuteMemoryCopyStep
    from: any
    requires: _LastFault == Fault_None
    ensures: >-
      if _LastFault != Fault_None then unchanged(_Memory, _MemoryCopyTemplate)
      else _MemoryCopyTemplate.progress == old(_MemoryCopyTemplate.progress + NextStep())

  - id: mcopy-step-copies-forward
    clause: PTO-MCOPY-RESTART-001
    says: Where a copy starts inside memory, a step that does not fault copies what it counts.
    call: ExecuteMemoryCopyStep
    from: any
    forall: {offset: "integer {0..7}"}
    requires: CopyIsInMemory() && _LastFault == Fault_None && offset < NextStep()
    ensures: >-
      _LastFault == Fault_None ==>
        ByteAt(old(NextTarget()) + offset) == old(ByteAt(NextOrigin() + offset))

  - id: mcopy-step-repeats-nothing
    clause: PTO-MCOPY-RESTART-001
    says: Where a copy starts inside memory, a step writes no byte but those that it counts.
    call: ExecuteMemoryCopyStep
    from: any
    forall: {at: ModelAddress}
    requires: CopyIsInMemory()
    ensures: old(IsWithin(at, NextTarget(), NextStep())) || unchanged(_Memory[[at]])

  - id: hl-qpush-inserts-one
    clause: PTO-HL-QPUSH-GQM-001
    says: >-
      A push to a sound queue with room puts its value at the head or the tail and keeps the order
      of the rest. It gets a new release epoch unless r is set, and notifies just when e is set.
    call: ExecutePTOInstruction
    from: any
    forall: {slot: GQMQueueSlot, place: GQMQueueEntryIndex}
    requires: >-
      length_bits == 48 && IsPushWord(instruction) && PushesTo(instruction, slot) &&
      QueueIsSound(slot) && QueueHasRoom(slot) && place <= _GQMQueueCount[[slot]]
    ensures: >-
      result == PTOInstruction_Executed && Reported(instruction, '00') && QueueIsSound(slot) &&
      _GQMQueueCount[[slot]] == old(_GQMQueueCount[[slot]]) + 1 &&
      _GQMEventEpoch == old(_GQMEventEpoch) + UInt(instruction[41]) &&
      _GQMReleaseEpoch == old(_GQMReleaseEpoch) + UInt(NOT instruction[42]) &&
      (if place == (if instruction[43] == '1' then 0 else old(_GQMQueueCount[[slot]]))
       then QueueEntry(slot, place).value == old(SourceValue(instruction[40:36])) &&
         QueueEntry(slot, place).release_epoch ==
           (if instruction[42] == '1' then 0 else _GQMReleaseEpoch)
       else QueueEntry(slot, place) == old(QueueEntry(slot, place - UInt(instruction[43]))))

  - id: hl-qpush-reports-failure
    clause: PTO-HL-QPUSH-GQM-001
    says: >-
      A full or suspended queue reports status 1, and a missing or corrupt one status 2. Nothing is
      inserted, released or notified.
    call: ExecutePTOInstruction
    from: any
    forall: {slot: "integer {-1..PTO_MODEL_GQM_QUEUE_SLOTS - 1}"}
    requires: >-
      length_bits == 48 && IsPushWord(instruction) && PushesTo(instruction, slot) &&
      (slot == -1 || !QueueHasRoom(slot as GQMQueueSlot))
    ensures: >-
      result == PTOInstruction_Executed &&
      Reported(instruction,
        if slot == -1 || _GQMQueueCorrupt[[slot as GQMQueueSlot]] then '10' else '01') &&
      unchanged(_GQMQueueEntries, _GQMQueueCount, _GQMQueueHead, _GQMReleaseEpoch, _GQMEventEpoch)
