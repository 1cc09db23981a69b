sources: [../queue.asl]
config: {DEPTH: 2}
init: Reset
actions:
  - Push
  - {call: Pop, requires: count > 0}
reference: ../reference.py
assumes: [One core uses the queue.]
