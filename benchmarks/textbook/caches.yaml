- name: illinois
  from: Delzanno, Automatic verification of parameterized cache coherence protocols (2000)
  asl: |
    var invalid: integer; var dirty: integer; var exclusive: integer; var shared: integer;
    func Join() begin invalid = invalid + 1; end;
    func ReadMiss() begin
        if invalid < 1 then return; end;
        invalid = invalid - 1;
        if dirty + shared + exclusive == 0 then exclusive = 1;
        elsif dirty >= 1 then dirty = dirty - 1; shared = shared + 2;
        else shared = shared + exclusive + 1; exclusive = 0;
        end;
    end;
    func WriteExclusive() begin
        if exclusive >= 1 then exclusive = exclusive - 1; dirty = dirty + 1; end;
    end;
    func WriteShared() begin
        if shared >= 1 then invalid = (invalid + shared) - 1; shared = 0; dirty = dirty + 1; end;
    end;
    func Evict() begin if dirty >= 1 then dirty = dirty - 1; invalid = invalid + 1; end; end;
  actions: [Join, ReadMiss, WriteExclusive, WriteShared, Evict]
  property: {invariant: dirty <= 1 && (dirty == 0 || shared == 0)}
  smt: |
    (set-logic HORN)
    (declare-fun I (Int Int Int Int) Bool)
    (assert (I 0 0 0 0))
    (assert (forall ((i Int) (d Int) (e Int) (s Int) (i2 Int) (d2 Int) (e2 Int) (s2 Int))
      (=> (and (I i d e s) (or
        (and (= i2 (+ i 1)) (= d2 d) (= e2 e) (= s2 s))
        (and (>= i 1) (= i2 (- i 1))
          (ite (= (+ d s e) 0) (and (= d2 d) (= e2 1) (= s2 s))
          (ite (>= d 1) (and (= d2 (- d 1)) (= e2 e) (= s2 (+ s 2)))
                        (and (= d2 d) (= e2 0) (= s2 (+ s e 1))))))
        (and (>= e 1) (= i2 i) (= d2 (+ d 1)) (= e2 (- e 1)) (= s2 s))
        (and (>= s 1) (= i2 (+ i s (- 1))) (= d2 (+ d 1)) (= e2 e) (= s2 0))
        (and (>= d 1) (= i2 (+ i 1)) (= d2 (- d 1)) (= e2 e) (= s2 s))))
      (I i2 d2 e2 s2))))
    (assert (forall ((i Int) (d Int) (e Int) (s Int))
      (=> (and (I i d e s) (not (and (<= d 1) (or (= d 0) (= s 0))))) false)))

- name: berkeley-keeps-a-sharer
  from: Delzanno (2000), with a write that forgets to invalidate the other copies
  asl: |
    var invalid: integer; var unowned: integer; var owned: integer; var exclusive: integer;
    func Join() begin invalid = invalid + 1; end;
    func Read() begin
        if invalid >= 1 then
            invalid = invalid - 1; unowned = unowned + 1; owned = owned + exclusive; exclusive = 0;
        end;
    end;
    func WriteHit() begin if owned >= 1 then owned = owned - 1; exclusive = exclusive + 1; end; end;
    func WriteMiss() begin
        if invalid >= 1 then
            invalid = (invalid + unowned + owned + exclusive) - 1;
            unowned = 0; owned = 0; exclusive = 1;
        end;
    end;
  actions: [Join, Read, WriteHit, WriteMiss]
  property: {invariant: exclusive >= 1 ==> unowned + owned == 0, expect: refuted}
  smt: |
    (set-logic HORN)
    (declare-fun I (Int Int Int Int) Bool)
    (assert (I 0 0 0 0))
    (assert (forall ((i Int) (u Int) (o Int) (e Int)) (=> (I i u o e) (I (+ i 1) u o e))))
    (assert (forall ((i Int) (u Int) (o Int) (e Int))
      (=> (and (I i u o e) (>= i 1)) (I (- i 1) (+ u 1) (+ o e) 0))))
    (assert (forall ((i Int) (u Int) (o Int) (e Int))
      (=> (and (I i u o e) (>= o 1)) (I i u (- o 1) (+ e 1)))))
    (assert (forall ((i Int) (u Int) (o Int) (e Int))
      (=> (and (I i u o e) (>= i 1)) (I (+ i u o e (- 1)) 0 0 1))))
    (assert (forall ((i Int) (u Int) (o Int) (e Int))
      (=> (and (I i u o e) (>= e 1) (distinct (+ u o) 0)) false)))

- name: msi-data
  from: Sorin, Hill and Wood, A primer on memory consistency and cache coherence (2011)
  asl: |
    type State of enumeration {Invalid, Shared, Modified};
    type Line of record {state: State, data: integer};
    var lines: array [[3]] of Line;
    var memory: integer; var latest: integer;
    func Load(c: integer {0..2}) begin
        if lines[[c]].state != Invalid then return; end;
        for other = 0 to 2 do
            if lines[[other]].state == Modified then
                memory = lines[[other]].data; lines[[other]].state = Shared;
            end;
        end;
        lines[[c]] = Line {state = Shared, data = memory};
    end;
    func Store(c: integer {0..2}, value: integer) begin
        for other = 0 to 2 do lines[[other]].state = Invalid; end;
        lines[[c]] = Line {state = Modified, data = value};
        latest = value;
    end;
    func Evict(c: integer {0..2}) begin
        if lines[[c]].state == Modified then memory = lines[[c]].data; end;
        lines[[c]].state = Invalid;
    end;
  actions: [Load, Store, Evict]
  property:
    forall: {c: "integer {0..2}"}
    invariant: lines[[c]].state != Invalid ==> lines[[c]].data == latest
  smt: |
    (set-logic HORN)
    ; The caches are alike, so each step is taken by the first, and they can be rotated.
    (declare-fun I (Int Int Int Int Int Int Int Int) Bool)
    (assert (I 0 0 0 0 0 0 0 0))
    (assert (forall ((a Int) (x Int) (b Int) (y Int) (c Int) (z Int) (m Int) (l Int))
      (=> (I a x b y c z m l) (I b y c z a x m l))))
    (assert (forall ((x Int) (b Int) (y Int) (c Int) (z Int) (m Int) (l Int) (n Int))
      (=> (and (I 0 x b y c z m l) (= n (ite (= c 2) z (ite (= b 2) y m))))
          (I 1 n (ite (= b 2) 1 b) y (ite (= c 2) 1 c) z n l))))
    (assert (forall ((a Int) (x Int) (b Int) (y Int) (c Int) (z Int) (m Int) (l Int) (v Int))
      (=> (I a x b y c z m l) (I 2 v 0 y 0 z m v))))
    (assert (forall ((a Int) (x Int) (b Int) (y Int) (c Int) (z Int) (m Int) (l Int))
      (=> (I a x b y c z m l) (I 0 x b y c z (ite (= a 2) x m) l))))
    (assert (forall ((a Int) (x Int) (b Int) (y Int) (c Int) (z Int) (m Int) (l Int))
      (=> (and (I a x b y c z m l) (distinct a 0) (distinct x l)) false)))
