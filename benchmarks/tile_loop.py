"""Writing every element of a tile takes time in proportion to the tile.

    python -m benchmarks.tile_loop

The loop has the shape that defeats writing in place: a function returns an edited copy of the
tile, while the caller still holds the original.
"""

from __future__ import annotations

import sys
import time
from itertools import pairwise

from verify.asl import load_program
from verify.concrete import Machine
from verify.source import Source

SIZES = 3_276, 32_760, 327_600
# Ten times the size would take a hundred times as long if each write copied the tile.
WORST_GROWTH = 15

MODEL = """
type Tile of record {written: bits(SIZE), cells: array[[SIZE]] of bits(64)};
var tiles: array[[64]] of Tile;

func Edited(tile: Tile, at: integer, word: bits(64)) => Tile
begin
    var copy = tile;
    copy.cells[[at]] = word;
    copy.written[at] = '1';
    return copy;
end;

func Fill()
begin
    for at = 0 to SIZE - 1 do
        let earlier = tiles[[5]];
        tiles[[5]] = Edited(earlier, at, at[63:0] + 1);
        assert earlier.written[at] == '0' && IsZero(earlier.cells[[at]]);
    end;
    assert tiles[[5]].written == Ones{SIZE} && UInt(tiles[[5]].cells[[SIZE - 1]]) == SIZE;
end;
"""


def cpu_seconds(size: int) -> float:
    """The best of three runs, which leaves out compiling."""
    machine = Machine(load_program([Source("tile.asl", f"constant SIZE = {size};{MODEL}")]))
    times = []
    for _ in range(3):
        machine.reset()
        started = time.process_time()
        machine.call("Fill", [])
        times.append(time.process_time() - started)
    return min(times)


def main() -> int:
    times = [cpu_seconds(size) for size in SIZES]
    growths = [later / earlier for earlier, later in pairwise(times)]
    for size, seconds in zip(SIZES, times, strict=True):
        print(f"{size:8,} elements  {seconds:7.3f} s  {seconds / size * 1e6:.2f} µs each")
    print("ten times the size takes", " and ".join(f"{g:.1f}" for g in growths), "times as long")
    return 0 if max(growths) <= WORST_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
