"""Defects that the PTO specification once had, each put back by a small edit of a checkout."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from verify.asl import read_source
from verify.asl.outline import outline


class Defect(NamedTuple):
    caught_by: str  # a property of examples/pto-spec
    unit: str
    function: str
    edits: dict[str, str]  # applied in order

    def original(self, checkout: Path) -> str:
        declared = outline(read_source(checkout / "asl" / self.unit)).subprograms
        return next(each.span.text for each in declared if each.name == self.function)

    def edited(self, checkout: Path) -> str:
        text = self.original(checkout)
        for old, new in self.edits.items():
            if old not in text:
                raise ValueError(f"{self.function} has no `{old}`; this needs v0.58.3")
            text = text.replace(old, new)
        return text + "\n"

    def patch(self, checkout: Path) -> str:
        """A patch replaces the `impdef` too, which leaves nothing to implement."""
        return self.edited(checkout).removeprefix("implementation ")

    def whole_specification(self, checkout: Path) -> str:
        """With the defect, in the one file that ASLRef takes."""
        mended = (checkout / "build/pto-spec.asl").read_text()
        return mended.replace(self.original(checkout), self.edited(checkout))


DEFECTS = {
    "ADDTPC scales by 2": Defect(
        "addtpc-adds-pages", "scalar/model/bru/semantics.asl", "AddToPC", {", 12)": ", 1)"}
    ),
    "HL.REM swaps its results": Defect(
        "hl-rem-divides",
        "scalar/model/alu/semantics.asl",
        "ExecuteScalarRemainderPair",
        {
            "_remainder, remainder)": "_remainder, quotient)",
            "_quotient, quotient)": "_quotient, remainder)",
        },
    ),
    "HL.LUI fills the lower half": Defect(
        "hl-lui-fills-upper-half",
        "scalar/model/alu/semantics.asl",
        "MaterializeLongUpper",
        {", 32)": ", 0)"},
    ),
    "A Shared register takes CUBE": Defect(
        "shared-refuses-cube",
        "tile/model/state/shared-registers.asl",
        "SharedTileUpdateCompatible",
        {"TileLayoutIsCube(tile.layout) ||": ""},
    ),
    "A trap context loses a field": Defect(
        "recovery-restores-all-of-the-context",
        "arch/profile/trap-context-recovery.asl",
        "RecoverTrapContext",
        {"_BundleArgumentKind = _TrapContexts[[target]].bundle_argument_kind;": ""},
    ),
    "The maximum of -0 and -0 is +0": Defect(
        "extremes-of-zeros",
        "scalar/model/fsu/profile.asl",
        "ScalarFPMinMax",
        {"_MAX && left32[31] == '1'": "_MAX && FALSE", "_MAX && left[63] == '1'": "_MAX && FALSE"},
    ),
}

# Only a claim about every word notices this one.
_SECOND_PROBE = "    if RaiseDataAccessFault(second_probe, second_address) then return; end;\n"
_SECOND_STORE = "    StoreTranslated(second_address,"
STORE_PAIR = Defect(
    "scalar-fault-is-precise",
    "scalar/model/dispatch/agu.asl",
    "ExecuteDecodedAGUStorePair",
    {_SECOND_PROBE: "", _SECOND_STORE: _SECOND_PROBE + _SECOND_STORE},
)

ALL_DEFECTS = {**DEFECTS, "A store pair writes before it faults": STORE_PAIR}
