# These were written when the tuning was over. Nothing may be tuned on them.
- name: burns
  from: Burns, Mutual exclusion with linear waiting using binary shared variables (1978)
  asl: |
    var at0: integer {0..2}; var at1: integer {0..4};
    var flag0: boolean; var flag1: boolean;
    func First() begin
        case at0 of
            when 0 => flag0 = TRUE; at0 = 1;
            when 1 => if !flag1 then at0 = 2; end;
            when 2 => flag0 = FALSE; at0 = 0;
        end;
    end;
    func Second() begin
        case at1 of
            when 0 => flag1 = FALSE; at1 = 1;
            when 1 => at1 = if flag0 then 0 else 2;
            when 2 => flag1 = TRUE; at1 = 3;
            when 3 => at1 = if flag0 then 0 else 4;
            when 4 => flag1 = FALSE; at1 = 0;
        end;
    end;
  actions: [First, Second]
  property: {invariant: "!(at0 == 2 && at1 == 4)"}
  smt: |
    (set-logic HORN)
    (declare-fun R (Int Int Bool Bool) Bool)
    (assert (R 0 0 false false))
    (assert (forall ((a Int) (b Int) (f Bool) (g Bool) (c Int) (h Bool))
      (=> (and (R a b f g) (or (and (= a 0) (= c 1) h) (and (= a 1) (not g) (= c 2) (= h f))
                               (and (= a 2) (= c 0) (not h)))) (R c b h g))))
    (assert (forall ((a Int) (b Int) (f Bool) (g Bool) (c Int) (h Bool))
      (=> (and (R a b f g) (or (and (= b 0) (= c 1) (not h)) (and (= b 1) (= c (ite f 0 2)) (= h g))
                               (and (= b 2) (= c 3) h) (and (= b 3) (= c (ite f 0 4)) (= h g))
                               (and (= b 4) (= c 0) (not h)))) (R a c f h))))
    (assert (forall ((f Bool) (g Bool)) (=> (R 2 4 f g) false)))

- name: readers-and-writers
  from: Courtois, Heymans and Parnas, Concurrent control with readers and writers (1971)
  asl: |
    var readers: integer; var writers: integer; var free: integer = 1;
    func BeginRead() begin
        if readers > 0 then readers = readers + 1;
        elsif free > 0 then free = free - 1; readers = 1; end;
    end;
    func EndRead() begin
        if readers == 1 then free = free + 1; end;
        if readers > 0 then readers = readers - 1; end;
    end;
    func BeginWrite() begin if free > 0 then free = free - 1; writers = writers + 1; end; end;
    func EndWrite() begin if writers > 0 then free = free + 1; writers = writers - 1; end; end;
  actions: [BeginRead, EndRead, BeginWrite, EndWrite]
  property: {invariant: writers == 0 || readers == 0}
  smt: |
    (set-logic HORN)
    (declare-fun R (Int Int Int) Bool)
    (assert (R 0 0 1))
    (assert (forall ((r Int) (w Int) (f Int)) (=> (and (R r w f) (> r 0)) (R (+ r 1) w f))))
    (assert (forall ((r Int) (w Int) (f Int)) (=> (and (R r w f) (<= r 0) (> f 0)) (R 1 w (- f 1)))))
    (assert (forall ((r Int) (w Int) (f Int))
      (=> (and (R r w f) (> r 0)) (R (- r 1) w (ite (= r 1) (+ f 1) f)))))
    (assert (forall ((r Int) (w Int) (f Int)) (=> (and (R r w f) (> f 0)) (R r (+ w 1) (- f 1)))))
    (assert (forall ((r Int) (w Int) (f Int)) (=> (and (R r w f) (> w 0)) (R r (- w 1) (+ f 1)))))
    (assert (forall ((r Int) (w Int) (f Int)) (=> (and (R r w f) (distinct r 0) (distinct w 0)) false)))

- name: test-then-set
  from: Dijkstra, Cooperating sequential processes (1965), the second attempt
  asl: |
    var at: array [[2]] of integer {0..2}; var inside: array [[2]] of boolean;
    func Step(me: integer {0..1}) begin
        case at[[me]] of
            when 0 => if !inside[[1 - me]] then at[[me]] = 1; end;
            when 1 => inside[[me]] = TRUE; at[[me]] = 2;
            when 2 => inside[[me]] = FALSE; at[[me]] = 0;
        end;
    end;
  actions: [Step]
  property: {invariant: "!(at[[0]] == 2 && at[[1]] == 2)", expect: refuted}
  smt: |
    (set-logic HORN)
    (declare-fun R (Int Int Bool Bool) Bool)
    (define-fun step ((a Int) (f Bool) (other Bool) (c Int) (h Bool)) Bool
      (or (and (= a 0) (not other) (= c 1) (= h f)) (and (= a 1) (= c 2) h) (and (= a 2) (= c 0) (not h))))
    (assert (R 0 0 false false))
    (assert (forall ((a Int) (b Int) (f Bool) (g Bool) (c Int) (h Bool))
      (=> (and (R a b f g) (step a f g c h)) (R c b h g))))
    (assert (forall ((a Int) (b Int) (f Bool) (g Bool) (c Int) (h Bool))
      (=> (and (R a b f g) (step b g f c h)) (R a c f h))))
    (assert (forall ((f Bool) (g Bool)) (=> (R 2 2 f g) false)))

- name: synapse
  from: Delzanno, Automatic verification of parameterized cache coherence protocols (2000)
  asl: |
    var invalid: integer = 1; var valid: integer; var dirty: integer;
    func Join() begin invalid = invalid + 1; end;
    func ReadMiss() begin
        if invalid > 0 then invalid = (invalid + dirty) - 1; valid = valid + 1; dirty = 0; end;
    end;
    func Write() begin
        if invalid > 0 || valid > 0 then
            invalid = (invalid + dirty) + (valid - 1); valid = 0; dirty = 1;
        end;
    end;
  actions: [Join, ReadMiss, Write]
  property: {invariant: dirty <= 1 && (dirty == 0 || valid == 0) && invalid >= 0}
  smt: |
    (set-logic HORN)
    (declare-fun R (Int Int Int) Bool)
    (assert (R 1 0 0))
    (assert (forall ((i Int) (v Int) (d Int)) (=> (R i v d) (R (+ i 1) v d))))
    (assert (forall ((i Int) (v Int) (d Int)) (=> (and (R i v d) (> i 0)) (R (+ i d -1) (+ v 1) 0))))
    (assert (forall ((i Int) (v Int) (d Int))
      (=> (and (R i v d) (or (> i 0) (> v 0))) (R (+ i d v -1) 0 1))))
    (assert (forall ((i Int) (v Int) (d Int))
      (=> (and (R i v d) (not (and (<= d 1) (or (= d 0) (= v 0)) (>= i 0)))) false)))

- name: moesi
  from: Sweazey and Smith, A class of compatible cache consistency protocols (1986)
  asl: |
    var m: integer; var o: integer; var e: integer; var s: integer;
    func ReadMiss() begin s = s + e + 1; o = o + m; e = 0; m = 0; end;
    func WriteHit() begin if e > 0 then e = e - 1; m = m + 1; end; end;
    func Own() begin m = 0; o = 0; s = 0; e = 1; end;
    func Evict() begin if s > 0 then s = s - 1; end; end;
  actions: [ReadMiss, WriteHit, Own, Evict]
  property: {invariant: o <= 1}
  smt: |
    (set-logic HORN)
    (declare-fun R (Int Int Int Int) Bool)
    (assert (R 0 0 0 0))
    (assert (forall ((m Int) (o Int) (e Int) (s Int)) (=> (R m o e s) (R 0 (+ o m) 0 (+ s e 1)))))
    (assert (forall ((m Int) (o Int) (e Int) (s Int))
      (=> (and (R m o e s) (> e 0)) (R (+ m 1) o (- e 1) s))))
    (assert (forall ((m Int) (o Int) (e Int) (s Int)) (=> (R m o e s) (R 0 0 1 0))))
    (assert (forall ((m Int) (o Int) (e Int) (s Int)) (=> (and (R m o e s) (> s 0)) (R m o e (- s 1)))))
    (assert (forall ((m Int) (o Int) (e Int) (s Int)) (=> (and (R m o e s) (> o 1)) false)))

- name: bounded-buffer
  from: Dijkstra, Information streams sharing a finite buffer (1972)
  asl: |
    var empty: integer = 100; var full: integer; var filling: integer; var draining: integer;
    func Claim() begin if empty > 0 then empty = empty - 1; filling = filling + 1; end; end;
    func Fill() begin if filling > 0 then filling = filling - 1; full = full + 1; end; end;
    func Take() begin if full > 0 then full = full - 1; draining = draining + 1; end; end;
    func Free() begin if draining > 0 then draining = draining - 1; empty = empty + 1; end; end;
  actions: [Claim, Fill, Take, Free]
  property: {invariant: full <= 100}
  smt: |
    (set-logic HORN)
    (declare-fun R (Int Int Int Int) Bool)
    (assert (R 100 0 0 0))
    (assert (forall ((a Int) (b Int) (c Int) (d Int)) (=> (and (R a b c d) (> a 0)) (R (- a 1) (+ b 1) c d))))
    (assert (forall ((a Int) (b Int) (c Int) (d Int)) (=> (and (R a b c d) (> b 0)) (R a (- b 1) (+ c 1) d))))
    (assert (forall ((a Int) (b Int) (c Int) (d Int)) (=> (and (R a b c d) (> c 0)) (R a b (- c 1) (+ d 1)))))
    (assert (forall ((a Int) (b Int) (c Int) (d Int)) (=> (and (R a b c d) (> d 0)) (R (+ a 1) b c (- d 1)))))
    (assert (forall ((a Int) (b Int) (c Int) (d Int)) (=> (and (R a b c d) (> c 100)) false)))

- name: full-ring-looks-empty
  from: Knuth, The art of computer programming, section 2.2.2, exercise 1
  asl: |
    var head: bits(5); var tail: bits(5); var count: integer;
    func Put() begin if count < 32 then tail = tail + 1; count = count + 1; end; end;
    func Get() begin if count > 0 then head = head + 1; count = count - 1; end; end;
  actions: [Put, Get]
  property: {invariant: head == tail ==> count == 0, expect: refuted}
  smt: |
    (set-logic HORN)
    (declare-fun R (Int Int Int) Bool)
    (define-fun next ((x Int)) Int (ite (= x 31) 0 (+ x 1)))
    (assert (R 0 0 0))
    (assert (forall ((h Int) (t Int) (c Int)) (=> (and (R h t c) (< c 32)) (R h (next t) (+ c 1)))))
    (assert (forall ((h Int) (t Int) (c Int)) (=> (and (R h t c) (> c 0)) (R (next h) t (- c 1)))))
    (assert (forall ((h Int) (c Int)) (=> (and (R h h c) (distinct c 0)) false)))

- name: sum-of-odd-numbers
  from: Manna, Mathematical theory of computation (1974)
  asl: |
    func Square(n: integer) => integer begin
        var sum: integer = 0; var odd: integer = 1;
        for i = 1 to n do sum = sum + odd; odd = odd + 2; end;
        return sum;
    end;
  property: {call: Square, requires: n >= 0, ensures: result == n * n}
  smt: |
    (set-logic HORN)
    (declare-fun L (Int Int Int Int) Bool)
    (assert (forall ((n Int)) (=> (>= n 0) (L n 1 0 1))))
    (assert (forall ((n Int) (i Int) (s Int) (o Int))
      (=> (and (L n i s o) (<= i n)) (L n (+ i 1) (+ s o) (+ o 2)))))
    (assert (forall ((n Int) (i Int) (s Int) (o Int))
      (=> (and (L n i s o) (> i n) (distinct s (* n n))) false)))

- name: gas-burner
  from: Chaochen, Hoare and Ravn, A calculus of durations (1991)
  asl: |
    var leaking: boolean = TRUE; var clock: integer; var time: integer; var leaked: integer;
    func Tick() begin
        if !leaking || clock < 1 then
            clock = clock + 1; time = time + 1;
            if leaking then leaked = leaked + 1; end;
        end;
    end;
    func Switch() begin if leaking || clock >= 30 then leaking = !leaking; clock = 0; end; end;
  actions: [Tick, Switch]
  property: {invariant: time >= 60 ==> 20 * leaked <= time}
  smt: |
    (set-logic HORN)
    (declare-fun R (Bool Int Int Int) Bool)
    (assert (R true 0 0 0))
    (assert (forall ((b Bool) (c Int) (t Int) (l Int))
      (=> (and (R b c t l) (or (not b) (< c 1))) (R b (+ c 1) (+ t 1) (ite b (+ l 1) l)))))
    (assert (forall ((b Bool) (c Int) (t Int) (l Int))
      (=> (and (R b c t l) (or b (>= c 30))) (R (not b) 0 t l))))
    (assert (forall ((b Bool) (c Int) (t Int) (l Int))
      (=> (and (R b c t l) (>= t 60) (> (* 20 l) t)) false)))

- name: sequence-numbers-wrap
  from: Elz and Bush, Serial number arithmetic (RFC 1982)
  asl: |
    var sent: bits(7); var acknowledged: bits(7);
    func Send() begin if UInt(sent - acknowledged) < 4 then sent = sent + 1; end; end;
    func Acknowledge() begin if sent != acknowledged then acknowledged = acknowledged + 1; end; end;
  actions: [Send, Acknowledge]
  property: {invariant: UInt(acknowledged) <= UInt(sent), expect: refuted}
  smt: |
    (set-logic HORN)
    (declare-fun R (Int Int) Bool)
    (define-fun next ((x Int)) Int (ite (= x 127) 0 (+ x 1)))
    (assert (R 0 0))
    (assert (forall ((s Int) (a Int))
      (=> (and (R s a) (< (ite (>= s a) (- s a) (+ 128 (- s a))) 4)) (R (next s) a))))
    (assert (forall ((s Int) (a Int)) (=> (and (R s a) (distinct s a)) (R s (next a)))))
    (assert (forall ((s Int) (a Int)) (=> (and (R s a) (> a s)) false)))

- name: partition-by-sign
  from: Kovacs and Voronkov, Finding loop invariants for programs over arrays (2009)
  asl: |
    var a: array [[200]] of integer; var b: array [[200]] of integer;
    func Positives() => integer begin
        var count: integer = 0;
        for i = 0 to 199 do
            if a[[i]] > 0 then b[[count]] = a[[i]]; count = count + 1; end;
        end;
        return count;
    end;
  property: {forall: {k: "integer {0..199}"}, call: Positives, ensures: "k < result ==> b[[k]] > 0"}
  smt: |
    (set-logic HORN)
    (define-sort A () (Array Int Int))
    (declare-fun L (Int Int Int A A) Bool)
    (assert (forall ((k Int) (a A) (b A)) (=> (<= 0 k 199) (L k 0 0 a b))))
    (assert (forall ((k Int) (i Int) (c Int) (a A) (b A))
      (=> (and (L k i c a b) (< i 200) (> (select a i) 0))
          (L k (+ i 1) (+ c 1) a (store b c (select a i))))))
    (assert (forall ((k Int) (i Int) (c Int) (a A) (b A))
      (=> (and (L k i c a b) (< i 200) (<= (select a i) 0)) (L k (+ i 1) c a b))))
    (assert (forall ((k Int) (i Int) (c Int) (a A) (b A))
      (=> (and (L k i c a b) (>= i 200) (< k c) (<= (select b k) 0)) false)))

- name: one-pass-does-not-sort
  from: Knuth, The art of computer programming, section 5.2.2
  asl: |
    var a: array [[1024]] of integer;
    func Bubble(n: integer {0..1024}) begin
        for i = 1 to n - 1 do
            if a[[i - 1]] > a[[i]] then let kept = a[[i]]; a[[i]] = a[[i - 1]]; a[[i - 1]] = kept; end;
        end;
    end;
  property:
    forall: {k: "integer {1..1023}"}
    call: Bubble
    ensures: k < n ==> a[[k - 1]] <= a[[k]]
    expect: refuted
  smt: |
    (set-logic HORN)
    (define-sort A () (Array Int Int))
    (declare-fun L (Int Int Int A) Bool)
    (assert (forall ((n Int) (k Int) (a A)) (=> (and (<= 0 n 1024) (<= 1 k 1023)) (L n k 1 a))))
    (assert (forall ((n Int) (k Int) (i Int) (a A))
      (=> (and (L n k i a) (< i n))
          (L n k (+ i 1) (ite (> (select a (- i 1)) (select a i))
            (store (store a i (select a (- i 1))) (- i 1) (select a i)) a)))))
    (assert (forall ((n Int) (k Int) (i Int) (a A))
      (=> (and (L n k i a) (>= i n) (< k n) (> (select a (- k 1)) (select a k))) false)))

- name: gray-code-changes-one-bit
  from: Gray, Pulse code communication (1953)
  asl: |
    func Gray(x: bits(64)) => bits(64) begin return x XOR LSR(x, 1); end;
    func Change(x: bits(64)) => bits(64) begin return Gray(x) XOR Gray(x + 1); end;
  property: {call: Change, ensures: "!IsZero(result) && IsZero(result AND (result - 1))"}
  smt: |
    (set-logic QF_BV)
    (declare-const x (_ BitVec 64))
    (define-fun g ((y (_ BitVec 64))) (_ BitVec 64) (bvxor y (bvlshr y (_ bv1 64))))
    (define-fun d () (_ BitVec 64) (bvxor (g x) (g (bvadd x (_ bv1 64)))))
    (assert (or (= d (_ bv0 64)) (distinct (bvand d (bvsub d (_ bv1 64))) (_ bv0 64))))

- name: next-power-of-two
  from: Warren, Hacker's delight, section 3-2
  asl: |
    func Ceiling(x: bits(32)) => bits(32) begin
        var y = x - 1;
        for i = 0 to 4 do y = y OR LSR(y, 2 ^ i); end;
        return y + 1;
    end;
  property:
    call: Ceiling
    requires: 0 < UInt(x) && UInt(x) <= 2 ^ 31
    ensures: IsZero(result AND (result - 1)) && UInt(x) <= UInt(result) && UInt(LSR(result, 1)) < UInt(x)
  smt: |
    (set-logic QF_BV)
    (declare-const x (_ BitVec 32))
    (define-fun s ((y (_ BitVec 32)) (n (_ BitVec 32))) (_ BitVec 32) (bvor y (bvlshr y n)))
    (define-fun r () (_ BitVec 32) (bvadd #x00000001
      (s (s (s (s (s (bvsub x #x00000001) #x00000001) #x00000002) #x00000004) #x00000008) #x00000010)))
    (assert (and (bvult #x00000000 x) (bvule x #x80000000)))
    (assert (not (and (= (bvand r (bvsub r #x00000001)) #x00000000) (bvule x r)
                      (bvult (bvlshr r #x00000001) x))))

- name: absolute-value-is-not-negative
  from: Warren, Hacker's delight, section 2-4
  asl: |
    func Magnitude(x: bits(64)) => bits(64) begin
        let sign = ASR(x, 63);
        return (x XOR sign) - sign;
    end;
  property: {call: Magnitude, ensures: SInt(result) >= 0, expect: refuted}
  smt: |
    (set-logic QF_BV)
    (declare-const x (_ BitVec 64))
    (define-fun s () (_ BitVec 64) (bvashr x (_ bv63 64)))
    (assert (bvslt (bvsub (bvxor x s) s) (_ bv0 64)))
