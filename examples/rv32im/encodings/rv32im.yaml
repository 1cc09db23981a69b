# A step is any word, so the reachable states are those of every program.
sources: [../asl, ../statements]
init: Reset
actions: [Step]
