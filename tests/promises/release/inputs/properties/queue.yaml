encoding: queue
properties:
  - {id: never-overfull, invariant: count <= DEPTH, clause: QUEUE-001, says: It never overflows.}
  - {id: can-fill, reachable: IsFull()}
  - {id: cannot-hold-three, reachable: count == 3, expect: unreachable}
  - id: push-keeps-the-rest
    forall: {i: "integer{0..3}"}
    call: Push
    from: any
    requires: i < count
    ensures: unchanged(slots[[i]]) && (result ==> count == old(count) + 1)
  - {id: push-always-works, call: Push, from: any, ensures: result, expect: refuted}
  - {id: two-ways-to-be-full, same: [IsFull, HasNoRoom]}
  - {id: pop-never-fails, safe: Pop, expect: refuted, finding: Pop does not check for an empty queue.}
