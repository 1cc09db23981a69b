- name: dekker
  from: Dijkstra, Cooperating sequential processes (1965)
  asl: |
    var pc: array [[2]] of integer {0..5};
    var wants: array [[2]] of boolean;
    var turn: integer {0..1};
    func Step(p: integer {0..1}) begin
        let q = (1 - p) as integer {0..1};
        case pc[[p]] of
            when 0 => wants[[p]] = TRUE; pc[[p]] = 1;
            when 1 => pc[[p]] = if wants[[q]] then 2 else 5;
            when 2 => if turn == p then pc[[p]] = 1; else wants[[p]] = FALSE; pc[[p]] = 3; end;
            when 3 => if turn == p then pc[[p]] = 4; end;
            when 4 => wants[[p]] = TRUE; pc[[p]] = 1;
            when 5 => turn = q; wants[[p]] = FALSE; pc[[p]] = 0;
        end;
    end;
  actions: [Step]
  property: {invariant: "!(pc[[0]] == 5 && pc[[1]] == 5)"}
  smt: |
    (set-logic HORN)
    (declare-fun I (Int Int Bool Bool Int) Bool)
    (define-fun step ((p Int) (c Int) (w Bool) (o Bool) (t Int) (c2 Int) (w2 Bool) (t2 Int)) Bool
      (or (and (= c 0) (= c2 1) w2 (= t2 t))
          (and (= c 1) (= c2 (ite o 2 5)) (= w2 w) (= t2 t))
          (and (= c 2) (= c2 (ite (= t p) 1 3)) (= w2 (and w (= t p))) (= t2 t))
          (and (= c 3) (= t p) (= c2 4) (= w2 w) (= t2 t))
          (and (= c 4) (= c2 1) w2 (= t2 t))
          (and (= c 5) (= c2 0) (not w2) (= t2 (- 1 p)))))
    (assert (I 0 0 false false 0))
    (assert (forall ((a Int) (b Int) (v Bool) (w Bool) (t Int) (c Int) (u Bool) (s Int))
      (=> (and (I a b v w t) (step 0 a v w t c u s)) (I c b u w s))))
    (assert (forall ((a Int) (b Int) (v Bool) (w Bool) (t Int) (c Int) (u Bool) (s Int))
      (=> (and (I a b v w t) (step 1 b w v t c u s)) (I a c v u s))))
    (assert (forall ((v Bool) (w Bool) (t Int)) (=> (I 5 5 v w t) false)))

- name: hyman
  from: Hyman, Comments on a problem in concurrent programming control (1966)
  asl: |
    var pc: array [[2]] of integer {0..4};
    var blocked: array [[2]] of boolean;
    var turn: integer {0..1};
    func Step(p: integer {0..1}) begin
        case pc[[p]] of
            when 0 => blocked[[p]] = TRUE; pc[[p]] = 1;
            when 1 => pc[[p]] = if turn == p then 4 else 2;
            when 2 => if !blocked[[1 - p]] then pc[[p]] = 3; end;
            when 3 => turn = p; pc[[p]] = 1;
            when 4 => blocked[[p]] = FALSE; pc[[p]] = 0;
        end;
    end;
  actions: [Step]
  property: {invariant: "!(pc[[0]] == 4 && pc[[1]] == 4)", expect: refuted}
  smt: |
    (set-logic HORN)
    (declare-fun I (Int Int Bool Bool Int) Bool)
    (define-fun step ((p Int) (c Int) (w Bool) (o Bool) (t Int) (c2 Int) (w2 Bool) (t2 Int)) Bool
      (or (and (= c 0) (= c2 1) w2 (= t2 t))
          (and (= c 1) (= c2 (ite (= t p) 4 2)) (= w2 w) (= t2 t))
          (and (= c 2) (not o) (= c2 3) (= w2 w) (= t2 t))
          (and (= c 3) (= c2 1) (= w2 w) (= t2 p))
          (and (= c 4) (= c2 0) (not w2) (= t2 t))))
    (assert (I 0 0 false false 0))
    (assert (forall ((a Int) (b Int) (v Bool) (w Bool) (t Int) (c Int) (u Bool) (s Int))
      (=> (and (I a b v w t) (step 0 a v w t c u s)) (I c b u w s))))
    (assert (forall ((a Int) (b Int) (v Bool) (w Bool) (t Int) (c Int) (u Bool) (s Int))
      (=> (and (I a b v w t) (step 1 b w v t c u s)) (I a c v u s))))
    (assert (forall ((v Bool) (w Bool) (t Int)) (=> (I 4 4 v w t) false)))

- name: bakery
  from: Lamport, A new solution of Dijkstra's concurrent programming problem (1974), with atomic steps
  asl: |
    type Place of enumeration {Away, Queueing, Served};
    var place1: Place; var place2: Place;
    var number1: integer; var number2: integer;
    func First() begin
        case place1 of
            when Away => number1 = number2 + 1; place1 = Queueing;
            when Queueing => if number2 == 0 || number1 < number2 then place1 = Served; end;
            when Served => number1 = 0; place1 = Away;
        end;
    end;
    func Second() begin
        case place2 of
            when Away => number2 = number1 + 1; place2 = Queueing;
            when Queueing => if number1 == 0 || number2 < number1 then place2 = Served; end;
            when Served => number2 = 0; place2 = Away;
        end;
    end;
  actions: [First, Second]
  property: {invariant: place1 != Served || place2 != Served}
  smt: |
    (set-logic HORN)
    (declare-fun I (Int Int Int Int) Bool)
    (define-fun step ((c Int) (n Int) (o Int) (c2 Int) (n2 Int)) Bool
      (or (and (= c 0) (= c2 1) (= n2 (+ o 1)))
          (and (= c 1) (or (= o 0) (< n o)) (= c2 2) (= n2 n))
          (and (= c 2) (= c2 0) (= n2 0))))
    (assert (I 0 0 0 0))
    (assert (forall ((a Int) (b Int) (m Int) (n Int) (c Int) (k Int))
      (=> (and (I a b m n) (step a m n c k)) (I c b k n))))
    (assert (forall ((a Int) (b Int) (m Int) (n Int) (c Int) (k Int))
      (=> (and (I a b m n) (step b n m c k)) (I a c m k))))
    (assert (forall ((m Int) (n Int)) (=> (I 2 2 m n) false)))

- name: lock-server
  from: Wilcox and others, Verdi (2015), for 64 clients
  asl: |
    type Client of integer {0..63};
    var granting: array [[64]] of boolean;
    var holding: array [[64]] of boolean;
    var releasing: array [[64]] of boolean;
    var is_free: boolean = TRUE;
    func Grant(c: Client) begin if is_free then is_free = FALSE; granting[[c]] = TRUE; end; end;
    func Receive(c: Client) begin
        if granting[[c]] then granting[[c]] = FALSE; holding[[c]] = TRUE; end;
    end;
    func Release(c: Client) begin
        if holding[[c]] then holding[[c]] = FALSE; releasing[[c]] = TRUE; end;
    end;
    func Reclaim(c: Client) begin
        if releasing[[c]] then releasing[[c]] = FALSE; is_free = TRUE; end;
    end;
  actions: [Grant, Receive, Release, Reclaim]
  property:
    forall: {a: Client, b: Client}
    invariant: (holding[[a]] && holding[[b]]) ==> a == b
  smt: |
    (set-logic HORN)
    (define-sort Clients () (_ BitVec 64))
    (declare-fun I (Clients Clients Clients Bool) Bool)
    (define-fun only ((c (_ BitVec 6))) Clients (bvshl (_ bv1 64) ((_ zero_extend 58) c)))
    (define-fun has ((s Clients) (c (_ BitVec 6))) Bool (distinct (bvand s (only c)) (_ bv0 64)))
    (assert (I (_ bv0 64) (_ bv0 64) (_ bv0 64) true))
    (assert (forall ((g Clients) (h Clients) (r Clients) (c (_ BitVec 6)))
      (=> (I g h r true) (I (bvor g (only c)) h r false))))
    (assert (forall ((g Clients) (h Clients) (r Clients) (f Bool) (c (_ BitVec 6)))
      (=> (and (I g h r f) (has g c)) (I (bvxor g (only c)) (bvor h (only c)) r f))))
    (assert (forall ((g Clients) (h Clients) (r Clients) (f Bool) (c (_ BitVec 6)))
      (=> (and (I g h r f) (has h c)) (I g (bvxor h (only c)) (bvor r (only c)) f))))
    (assert (forall ((g Clients) (h Clients) (r Clients) (f Bool) (c (_ BitVec 6)))
      (=> (and (I g h r f) (has r c)) (I g h (bvxor r (only c)) true))))
    (assert (forall ((g Clients) (h Clients) (r Clients) (f Bool) (a (_ BitVec 6)) (b (_ BitVec 6)))
      (=> (and (I g h r f) (has h a) (has h b) (distinct a b)) false)))
