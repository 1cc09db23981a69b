- name: copy-twice
  from: Gopan, Reps and Sagiv, A framework for numeric analysis of array operations (2005)
  asl: |
    var a: array [[4096]] of integer; var b: array [[4096]] of integer;
    var c: array [[4096]] of integer;
    func Copy(n: integer {0..4096}) begin
        for i = 0 to n - 1 do b[[i]] = a[[i]]; end;
        for i = 0 to n - 1 do c[[i]] = b[[i]]; end;
    end;
  property: {forall: {k: "integer {0..4095}"}, call: Copy, ensures: "k < n ==> c[[k]] == a[[k]]"}
  smt: |
    (set-logic HORN)
    (define-sort A () (Array Int Int))
    (declare-fun L (Int Int Int A A) Bool)
    (declare-fun M (Int Int Int A A A) Bool)
    (assert (forall ((n Int) (k Int) (a A) (b A)) (=> (<= 0 k) (L n k 0 a b))))
    (assert (forall ((n Int) (k Int) (i Int) (a A) (b A))
      (=> (and (L n k i a b) (< i n)) (L n k (+ i 1) a (store b i (select a i))))))
    (assert (forall ((n Int) (k Int) (i Int) (a A) (b A) (c A))
      (=> (and (L n k i a b) (>= i n)) (M n k 0 a b c))))
    (assert (forall ((n Int) (k Int) (i Int) (a A) (b A) (c A))
      (=> (and (M n k i a b c) (< i n)) (M n k (+ i 1) a b (store c i (select b i))))))
    (assert (forall ((n Int) (k Int) (i Int) (a A) (b A) (c A))
      (=> (and (M n k i a b c) (>= i n) (< k n) (distinct (select c k) (select a k))) false)))

- name: linear-search
  from: Bradley and Manna, The calculus of computation (2007)
  asl: |
    var a: array [[1000]] of integer;
    func Find(n: integer {0..1000}, key: integer) => integer begin
        var at: integer = 0;
        while at < n && a[[at]] != key do at = at + 1; end;
        return at;
    end;
  property: {forall: {k: "integer {0..999}"}, call: Find, ensures: "k < result ==> a[[k]] != key"}
  smt: |
    (set-logic HORN)
    (define-sort A () (Array Int Int))
    (declare-fun L (Int Int Int Int A) Bool)
    (assert (forall ((n Int) (k Int) (v Int) (a A)) (=> (<= 0 k) (L n k v 0 a))))
    (assert (forall ((n Int) (k Int) (v Int) (i Int) (a A))
      (=> (and (L n k v i a) (< i n) (distinct (select a i) v)) (L n k v (+ i 1) a))))
    (assert (forall ((n Int) (k Int) (v Int) (i Int) (a A))
      (=> (and (L n k v i a) (or (>= i n) (= (select a i) v)) (< k i) (= (select a k) v)) false)))

- name: reverse-in-place
  from: Dillig, Dillig and Aiken, Fluid updates (2010)
  asl: |
    var a: array [[512]] of integer;
    func Reverse() begin
        var low: integer = 0; var high: integer = 511;
        while low < high do
            let kept = a[[low]]; a[[low]] = a[[high]]; a[[high]] = kept;
            low = low + 1; high = high - 1;
        end;
    end;
  property: {forall: {k: "integer {0..511}"}, call: Reverse, ensures: "a[[k]] == old(a[[511 - k]])"}
  smt: |
    (set-logic HORN)
    (define-sort A () (Array Int Int))
    (declare-fun L (Int Int Int Int A) Bool)
    (assert (forall ((k Int) (a A)) (=> (<= 0 k 511) (L k (select a (- 511 k)) 0 511 a))))
    (assert (forall ((k Int) (v Int) (l Int) (h Int) (a A))
      (=> (and (L k v l h a) (< l h))
          (L k v (+ l 1) (- h 1) (store (store a l (select a h)) h (select a l))))))
    (assert (forall ((k Int) (v Int) (l Int) (h Int) (a A))
      (=> (and (L k v l h a) (>= l h) (distinct (select a k) v)) false)))

- name: overlapping-move
  from: The C standard's difference between memcpy and memmove
  asl: |
    var a: array [[256]] of integer;
    func Move(target: integer {0..127}, source: integer {0..127}, n: integer {0..128}) begin
        for i = 0 to n - 1 do a[[target + i]] = a[[source + i]]; end;
    end;
  property:
    forall: {k: "integer {0..127}"}
    call: Move
    ensures: k < n ==> a[[target + k]] == old(a[[source + k]])
    expect: refuted
  smt: |
    (set-logic HORN)
    (define-sort A () (Array Int Int))
    (declare-fun L (Int Int Int Int Int Int A) Bool)
    (assert (forall ((t Int) (s Int) (n Int) (k Int) (a A))
      (=> (and (<= 0 t 127) (<= 0 s 127) (<= 0 n 128) (<= 0 k 127))
          (L t s n k (select a (+ s k)) 0 a))))
    (assert (forall ((t Int) (s Int) (n Int) (k Int) (v Int) (i Int) (a A))
      (=> (and (L t s n k v i a) (< i n))
          (L t s n k v (+ i 1) (store a (+ t i) (select a (+ s i)))))))
    (assert (forall ((t Int) (s Int) (n Int) (k Int) (v Int) (i Int) (a A))
      (=> (and (L t s n k v i a) (>= i n) (< k n) (distinct (select a (+ t k)) v)) false)))
