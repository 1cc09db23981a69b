// The `config` values of the encoding queue.
config DEPTH: integer {1..4} = 2;
