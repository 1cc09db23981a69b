- name: two-phases
  from: Gulwani and Jojic, Program verification as probabilistic inference (2007)
  asl: |
    func Climb(n: integer) => integer begin
        var x: integer = 0; var y: integer = n;
        while x < 2 * n do x = x + 1; if x > n then y = y + 1; end; end;
        return y;
    end;
  property: {call: Climb, requires: n >= 0, ensures: result == 2 * n}
  smt: |
    (set-logic HORN)
    (declare-fun L (Int Int Int) Bool)
    (assert (forall ((n Int)) (=> (>= n 0) (L n 0 n))))
    (assert (forall ((n Int) (x Int) (y Int))
      (=> (and (L n x y) (< x (* 2 n))) (L n (+ x 1) (ite (> (+ x 1) n) (+ y 1) y)))))
    (assert (forall ((n Int) (x Int) (y Int))
      (=> (and (L n x y) (>= x (* 2 n)) (distinct y (* 2 n))) false)))

- name: cubes
  from: Cohen, Programming in the 1990s (1990)
  asl: |
    func Cube(a: integer) => integer begin
        var n: integer = 0; var x: integer = 0; var y: integer = 1; var z: integer = 6;
        while n < a do n = n + 1; x = x + y; y = y + z; z = z + 6; end;
        return x;
    end;
  property: {call: Cube, requires: a >= 0, ensures: result == a * a * a}
  smt: |
    (set-logic HORN)
    (declare-fun L (Int Int Int Int Int) Bool)
    (assert (forall ((a Int)) (=> (>= a 0) (L a 0 0 1 6))))
    (assert (forall ((a Int) (n Int) (x Int) (y Int) (z Int))
      (=> (and (L a n x y z) (< n a)) (L a (+ n 1) (+ x y) (+ y z) (+ z 6)))))
    (assert (forall ((a Int) (n Int) (x Int) (y Int) (z Int))
      (=> (and (L a n x y z) (>= n a) (distinct x (* a a a))) false)))

- name: division-by-subtraction
  from: Hoare, An axiomatic basis for computer programming (1969)
  asl: |
    func Divide(x: integer, y: integer) => (integer, integer) begin
        var r: integer = x; var q: integer = 0;
        while y <= r do r = r - y; q = q + 1; end;
        return (q, r);
    end;
  property:
    call: Divide
    requires: x >= 0 && y > 0
    ensures: x == result.item1 + y * result.item0 && 0 <= result.item1 && result.item1 < y
  smt: |
    (set-logic HORN)
    (declare-fun L (Int Int Int Int) Bool)
    (assert (forall ((x Int) (y Int)) (=> (and (>= x 0) (> y 0)) (L x y x 0))))
    (assert (forall ((x Int) (y Int) (r Int) (q Int))
      (=> (and (L x y r q) (<= y r)) (L x y (- r y) (+ q 1)))))
    (assert (forall ((x Int) (y Int) (r Int) (q Int))
      (=> (and (L x y r q) (> y r) (not (and (= x (+ r (* y q))) (<= 0 r)))) false)))

- name: mccarthy
  from: Manna and McCarthy, Properties of programs and partial function logic (1970)
  asl: |
    func M(n: integer) => integer begin return if n > 100 then n - 10 else M(M(n + 11)); end;
  property: {call: M, requires: n <= 101, ensures: result == 91}
  smt: |
    (set-logic HORN)
    (declare-fun M (Int Int) Bool)
    (assert (forall ((n Int)) (=> (> n 100) (M n (- n 10)))))
    (assert (forall ((n Int) (a Int) (b Int)) (=> (and (<= n 100) (M (+ n 11) a) (M a b)) (M n b))))
    (assert (forall ((n Int) (r Int)) (=> (and (M n r) (<= n 101) (distinct r 91)) false)))

- name: leap-year-hang
  from: The clock driver of the Zune player (2008)
  asl: |
    func DayOfYear(since_1980: integer {1..20000}) => integer begin
        var days: integer = since_1980; var year: integer = 1980;
        while days > 365 do
            let before = days;
            if year MOD 4 != 0 then days = days - 365; year = year + 1;
            elsif days > 366 then days = days - 366; year = year + 1;
            end;
            assert days < before;
        end;
        return days;
    end;
  property: {safe: DayOfYear, requires: since_1980 > 10000, expect: refuted}
  smt: |
    (set-logic HORN)
    (declare-fun L (Int Int) Bool)
    (assert (forall ((d Int)) (=> (and (< 10000 d) (<= d 20000)) (L d 1980))))
    (assert (forall ((d Int) (y Int))
      (=> (and (L d y) (> d 365) (distinct (mod y 4) 0)) (L (- d 365) (+ y 1)))))
    (assert (forall ((d Int) (y Int))
      (=> (and (L d y) (> d 366) (= (mod y 4) 0)) (L (- d 366) (+ y 1)))))
    (assert (forall ((y Int)) (=> (and (L 366 y) (= (mod y 4) 0)) false)))

- name: saturating-counter-wraps
  from: Smith, A study of branch prediction strategies (1981), widened, and with a guard that is off by one
  asl: |
    var strength: bits(8); var ever_taken: boolean; var last_taken: boolean;
    func Train(taken: boolean) begin
        if taken && UInt(strength) <= 255 then strength = strength + 1;
        elsif !taken && !IsZero(strength) then strength = strength - 1;
        end;
        last_taken = taken;
    end;
  actions: [Train]
  property: {invariant: last_taken ==> !IsZero(strength), expect: refuted}
  smt: |
    (set-logic HORN)
    (declare-fun I (Int Bool) Bool)
    (assert (I 0 false))
    (assert (forall ((s Int) (l Bool)) (=> (I s l) (I (ite (= s 255) 0 (+ s 1)) true))))
    (assert (forall ((s Int) (l Bool)) (=> (I s l) (I (ite (= s 0) 0 (- s 1)) false))))
    (assert (=> (I 0 true) false))
