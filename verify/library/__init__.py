"""ASL libraries that a model may list among its sources."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent
BINARY64 = FOLDER / "binary64.asl"
