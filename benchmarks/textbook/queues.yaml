- name: ring-of-five
  from: Knuth, The art of computer programming, section 2.2.2
  asl: |
    type Slot of integer {0..4};
    var front: Slot; var rear: Slot; var length: integer;
    func Put() begin if length < 5 then rear = (rear + 1) MOD 5; length = length + 1; end; end;
    func Get() begin if length > 0 then front = (front + 1) MOD 5; length = length - 1; end; end;
  actions: [Put, Get]
  property: {invariant: front == rear ==> (length == 0 || length == 5)}
  smt: |
    (set-logic HORN)
    (declare-fun I (Int Int Int) Bool)
    (assert (I 0 0 0))
    (assert (forall ((f Int) (r Int) (n Int))
      (=> (and (I f r n) (< n 5)) (I f (mod (+ r 1) 5) (+ n 1)))))
    (assert (forall ((f Int) (r Int) (n Int))
      (=> (and (I f r n) (> n 0)) (I (mod (+ f 1) 5) r (- n 1)))))
    (assert (forall ((f Int) (n Int)) (=> (and (I f f n) (distinct n 0) (distinct n 5)) false)))

- name: pointers-with-a-lap-bit
  from: Cummings, Simulation and synthesis techniques for asynchronous FIFO design (2002)
  asl: |
    var written: bits(9); var read: bits(9); var held: integer;
    readonly func IsFull() => boolean begin return (written XOR read) == '100000000'; end;
    func Write() begin if !IsFull() then written = written + 1; held = held + 1; end; end;
    func Read() begin if written != read then read = read + 1; held = held - 1; end; end;
  actions: [Write, Read]
  property: {invariant: 0 <= held && held <= 256}
  smt: |
    (set-logic HORN)
    (declare-fun I (Int Int Int) Bool)
    (assert (I 0 0 0))
    (assert (forall ((w Int) (r Int) (n Int))
      (=> (and (I w r n) (distinct (- w r) 256) (distinct (- r w) 256))
          (I (ite (= w 511) 0 (+ w 1)) r (+ n 1)))))
    (assert (forall ((w Int) (r Int) (n Int))
      (=> (and (I w r n) (distinct w r)) (I w (ite (= r 511) 0 (+ r 1)) (- n 1)))))
    (assert (forall ((w Int) (r Int) (n Int)) (=> (and (I w r n) (or (< n 0) (> n 256))) false)))

- name: pointers-without-a-lap-bit
  from: Cummings (2002), where a full queue looks empty
  asl: |
    var written: bits(6); var read: bits(6); var held: integer;
    func Write() begin if held < 64 then written = written + 1; held = held + 1; end; end;
    func Read() begin if written != read then read = read + 1; held = held - 1; end; end;
  actions: [Write, Read]
  property: {invariant: written == read ==> held == 0, expect: refuted}
  smt: |
    (set-logic HORN)
    (declare-fun I (Int Int Int) Bool)
    (assert (I 0 0 0))
    (assert (forall ((w Int) (r Int) (n Int))
      (=> (and (I w r n) (< n 64)) (I (ite (= w 63) 0 (+ w 1)) r (+ n 1)))))
    (assert (forall ((w Int) (r Int) (n Int))
      (=> (and (I w r n) (distinct w r)) (I w (ite (= r 63) 0 (+ r 1)) (- n 1)))))
    (assert (forall ((w Int) (n Int)) (=> (and (I w w n) (distinct n 0)) false)))

- name: credits
  from: Kung and Morris, Credit-based flow control for ATM networks (1995)
  asl: |
    var credits: integer = 16; var on_wire: integer; var buffered: integer; var returning: integer;
    func Send() begin if credits > 0 then credits = credits - 1; on_wire = on_wire + 1; end; end;
    func Arrive() begin if on_wire > 0 then on_wire = on_wire - 1; buffered = buffered + 1; end; end;
    func Drain() begin
        if buffered > 0 then buffered = buffered - 1; returning = returning + 1; end;
    end;
    func Refund() begin credits = credits + returning; returning = 0; end;
  actions: [Send, Arrive, Drain, Refund]
  property: {invariant: buffered <= 16}
  smt: |
    (set-logic HORN)
    (declare-fun I (Int Int Int Int) Bool)
    (assert (I 16 0 0 0))
    (assert (forall ((c Int) (w Int) (b Int) (r Int))
      (=> (and (I c w b r) (> c 0)) (I (- c 1) (+ w 1) b r))))
    (assert (forall ((c Int) (w Int) (b Int) (r Int))
      (=> (and (I c w b r) (> w 0)) (I c (- w 1) (+ b 1) r))))
    (assert (forall ((c Int) (w Int) (b Int) (r Int))
      (=> (and (I c w b r) (> b 0)) (I c w (- b 1) (+ r 1)))))
    (assert (forall ((c Int) (w Int) (b Int) (r Int)) (=> (I c w b r) (I (+ c r) w b 0))))
    (assert (forall ((c Int) (w Int) (b Int) (r Int)) (=> (and (I c w b r) (> b 16)) false)))
