- name: average-without-overflow
  from: Warren, Hacker's delight, section 2-5
  asl: |
    func Average(x: bits(64), y: bits(64)) => bits(64) begin
        return (x AND y) + LSR(x XOR y, 1);
    end;
  property: {call: Average, ensures: UInt(result) == (UInt(x) + UInt(y)) DIVRM 2}
  smt: |
    (set-logic QF_BV)
    (declare-const x (_ BitVec 64)) (declare-const y (_ BitVec 64))
    (assert (distinct (bvadd (bvand x y) (bvlshr (bvxor x y) (_ bv1 64)))
      ((_ extract 64 1) (bvadd (concat #b0 x) (concat #b0 y)))))

- name: midpoint-overflows
  from: Bloch, Nearly all binary searches and mergesorts are broken (2006)
  asl: |
    func Middle(low: bits(32), high: bits(32)) => bits(32) begin return ASR(low + high, 1); end;
  property:
    call: Middle
    requires: 0 <= SInt(low) && SInt(low) <= SInt(high)
    ensures: SInt(low) <= SInt(result)
    expect: refuted
  smt: |
    (set-logic QF_BV)
    (declare-const l (_ BitVec 32)) (declare-const h (_ BitVec 32))
    (assert (and (bvsle #x00000000 l) (bvsle l h) (bvsgt l (bvashr (bvadd l h) #x00000001))))

- name: has-a-zero-byte
  from: Mycroft's test, in Anderson, Bit twiddling hacks
  asl: |
    func HasZeroByte(v: bits(64)) => boolean begin
        return !IsZero((v - 0x0101010101010101[63:0]) AND NOT v AND 0x8080808080808080[63:0]);
    end;
    func ByBytes(v: bits(64)) => boolean begin
        for i = 0 to 7 do if IsZero(v[8 * i +: 8]) then return TRUE; end; end;
        return FALSE;
    end;
  property: {same: [HasZeroByte, ByBytes]}
  smt: |
    (set-logic QF_BV)
    (declare-const v (_ BitVec 64))
    (define-fun z ((n (_ BitVec 64))) Bool (= ((_ extract 7 0) (bvlshr v n)) #x00))
    (assert (distinct
      (distinct (bvand (bvsub v #x0101010101010101) (bvnot v) #x8080808080808080) (_ bv0 64))
      (or (z (_ bv0 64)) (z (_ bv8 64)) (z (_ bv16 64)) (z (_ bv24 64))
          (z (_ bv32 64)) (z (_ bv40 64)) (z (_ bv48 64)) (z (_ bv56 64)))))

- name: seventh-by-a-short-constant
  from: Granlund and Montgomery, Division by invariant integers using multiplication (1994)
  asl: |
    func Seventh(x: bits(32)) => integer begin return (UInt(x) * 0x24924925) DIVRM 2 ^ 32; end;
  property: {call: Seventh, ensures: result == UInt(x) DIVRM 7, expect: refuted}
  smt: |
    (set-logic QF_BV)
    (declare-const x (_ BitVec 32))
    (assert (distinct ((_ extract 63 32) (bvmul ((_ zero_extend 32) x) #x0000000024924925))
      (bvudiv x #x00000007)))
