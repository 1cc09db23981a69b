encoding: pto
properties:
  - id: $form-stores
    clause: PTO-$name-ADR-CONTRACT-001
    says: >-
      It reads its sources, and makes one store of its width at the address that it forms. It updates
      no base, retires unless the store faults, and changes nothing else.
    covers: full
    same: [ExecutePTOInstruction, "Stated${mode}Store"]
    from: any
    requires: length_bits == 32 && (instruction AND ${mask}[63:0]) == ${match}[63:0]
    each:
      - [form, name, mode, mask, match]
      - [sh, SH, Indexed, 0x7fff, 0x1049]
      - [sw, SW, Indexed, 0x7fff, 0x2049]
      - [sh-u, SH-U, Indexed, 0x7fff, 0x5049]
      - [sw-u, SW-U, Indexed, 0x7fff, 0x6049]
      - [sd-u, SD-U, Indexed, 0x7fff, 0x7049]
      - [shi, SHI, Displaced, 0x707f, 0x1059]
      - [swi, SWI, Displaced, 0x707f, 0x2059]
      - [sdi, SDI, Displaced, 0x707f, 0x3059]
      - [shi-u, SHI-U, Displaced, 0x707f, 0x5059]
      - [swi-u, SWI-U, Displaced, 0x707f, 0x6059]
      - [sdi-u, SDI-U, Displaced, 0x707f, 0x7059]
      - [sh-pcr, SH-PCR, Relative, 0x707f, 0x1069]
      - [sw-pcr, SW-PCR, Relative, 0x707f, 0x2069]

  - id: $form-stores
    says: It makes one store, and unless that faults delivers the sum of its base and its index.
    same: [ExecutePTOInstruction, StatedUpdatingStore]
    from: any
    requires: length_bits == 48 && (instruction AND 0x7fff07ff[63:0]) == ${match}[63:0]
    each:
      - [form, match]
      - [hl-sh-upr, 0x5049002e]
      - [hl-sw-upo, 0x6049003e]

  - id: $form-updates-atomically
    clause: PTO-$name-ADR-CONTRACT-001
    says: >-
      It makes one atomic update with its width, operation and ordering. It delivers nothing, retires
      unless the update faults, and changes nothing else.
    covers: full
    same: [ExecutePTOInstruction, StatedAtomicStore]
    from: any
    requires: length_bits == 32 && (instruction AND 0xf4007fff[63:0]) == ${match}[63:0]
    each:
      - [form, name, match]
      - [sw-add, SW-ADD, 0x300b]
      - [sw-and, SW-AND, 0x1000300b]
      - [sw-or, SW-OR, 0x2000300b]
      - [sw-xor, SW-XOR, 0x3000300b]
      - [sw-smax, SW-SMAX, 0x4000300b]
      - [sw-smin, SW-SMIN, 0x5000300b]
      - [sw-umax, SW-UMAX, 0x6000300b]
      - [sw-umin, SW-UMIN, 0x7000300b]
      - [sd-xor, SD-XOR, 0x3000500b]

  - id: $form-swaps-atomically
    clause: PTO-$name-ADR-CONTRACT-001
    says: >-
      It makes one atomic exchange with its width and ordering. Unless that faults, it delivers the
      old value and retires. It changes nothing else.
    covers: full
    same: [ExecutePTOInstruction, StatedSwap]
    from: any
    requires: length_bits == 32 && (instruction AND 0xf000707f[63:0]) == ${match}[63:0]
    each:
      - [form, name, match]
      - [swapb, SWAPB, 0x600b]
      - [swaph, SWAPH, 0x1000600b]
      - [swapw, SWAPW, 0x2000600b]
      - [swapd, SWAPD, 0x3000600b]

  # What the tables above borrow. Each names one of the clauses that rest on it.

  - id: index-is-modified
    clause: PTO-SW-ADR-CONTRACT-001
    says: An index is taken whole, as a signed or an unsigned low word, or negated.
    same: [BorrowedIndex, Index]
    from: any

  - id: old-value-is-extended
    clause: PTO-SWAPW-ADR-CONTRACT-001
    says: An old value of four bytes is sign-extended, and a shorter one is zero-extended.
    call: NormalizeAtomicReturn
    from: any
    ensures: >-
      result == (if size_bytes == 4 then SignExtend{64}(value[31:0]) else LowBytes(value, size_bytes))

  - id: store-is-checked-first
    clause: PTO-SW-ADR-CONTRACT-001
    says: >-
      A store that is misaligned, or else outside the ring's memory, only takes the trap. Any other
      writes its bytes and logs one relaxed event.
    same: [Store, StatedStore]
    from: any

  - id: atomic-update-is-checked-first
    clause: PTO-SW-ADD-ADR-CONTRACT-001
    says: >-
      An update that is misaligned, or else outside the ring's memory, only takes the trap. Any other
      reads, writes the result of its operation, logs one event and returns what it read.
    same: [AtomicReadModifyWrite, StatedAtomicUpdate]
    from: any

  - id: atomic-result-of-$bits-bits
    clause: PTO-$name-ADR-CONTRACT-001
    says: Each of the nine operations works on the low bits of its operands alone.
    call: AtomicValueSized
    from: any
    requires: size_bytes * 8 == $bits
    ensures: >-
      result == ZeroExtend{64}(AtomicResult{$bits}(op, old_value[0 +: $bits], operand[0 +: $bits]))
    each:
      - [bits, name]
      - [8, SWAPB]
      - [16, SWAPH]
      - [32, SW-ADD]
      - [64, SD-XOR]

  - id: $what-never-fails
    clause: PTO-SWAPW-ADR-CONTRACT-001
    says: It is defined for every width and operand.
    safe: $function
    from: any
    each:
      - [what, function]
      - [atomic-result, AtomicValueSized]
      - [old-value, NormalizeAtomicReturn]

  - id: bytes-are-read-little-endian
    clause: PTO-SW-ADD-ADR-CONTRACT-001
    says: A read gives its bytes, the lowest first, below zeros.
    same: [LoadTranslatedUnsigned, StatedReadOfBytes]
    from: any

  - id: bytes-are-written-little-endian
    clause: PTO-SW-ADR-CONTRACT-001
    says: An aligned write stores its bytes, the lowest first, and ends a reservation of their line.
    same: [StoreTranslated, StatedWriteOfBytes]
    from: any
    requires: UInt(original_address) MOD size_bytes == 0

  - id: store-logs-one-event
    clause: PTO-SW-ADR-CONTRACT-001
    says: While events are captured, a store appends one with its agent, location, value and order.
    same: [RecordStoreEvent, StatedStoreEvent]
    from: any

  - id: atomic-update-logs-one-event
    clause: PTO-SW-ADD-ADR-CONTRACT-001
    says: The event of an update also has the value that was read, and the write that it came from.
    same: [RecordAtomicEvent, StatedAtomicEvent]
    from: any
    requires: write_performed

  - id: write-ranks-last
    clause: PTO-SW-ADR-CONTRACT-001
    says: A write comes just after every logged write to its location in the coherence order.
    same: [NextMemoryCoherenceRank, StatedRank]
    from: any
