encoding: pto
properties:
  - id: $form-is-a-hint
    clause: $clause
    says: >-
      Models above 2 are illegal. Otherwise it never faults, and its only effect is that a .A form
      delivers the address.
    omits: >-
      Which cache it names, and an address that is not delivered. They leave no trace in the state.
    same: [ExecutePTOInstruction, StatedLongHint]
    from: any
    requires: length_bits == 48 && (instruction AND ${mask}[63:0]) == ${match}[63:0]
    each:
      - [form, clause, mask, match]
      - [hl-prf-a, PTO-HL-PRF-A-CACHE-MODEL-001, 0x707f07ff, 0x7009001e]
      - [hl-prf, PTO-HL-PRF-CACHE-MODEL-001, 0x7fff07ff, 0x7009000e]
      - [hl-prfi-u, PTO-HL-PRFI-U-CACHE-MODEL-001, 0x7fff003f, 0x7029000e]
      - [hl-prfi-ua, PTO-HL-PRFI-UA-CACHE-MODEL-001, 0x707f003f, 0x7029001e]

  - id: prfi-u-is-a-hint
    clause: PTO-PRFI-U-NONFAULTING-HINT-001
    says: With a ready source it only retires, whatever its address and RegDst.
    omits: The address, which leaves no trace in the state.
    same: [ExecutePTOInstruction, StatedImmediateHint]
    from: any
    requires: length_bits == 32 && (instruction AND 0x707f[63:0]) == 0x7029[63:0]
