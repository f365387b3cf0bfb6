"""Checks that each folder of src/ includes only from lower floors (docs/architecture.md)."""

import re
import sys
from pathlib import Path

FLOORS = [
    ["base"],
    ["geometry", "ocean", "vehicle"],
    ["scene", "synth", "protocols", "link"],
    ["world", "net", "localize"],
    ["managers", "client", "record", "trial"],
    ["host", "web", "sweep"],
    ["universe", "node", "bridge", "agents", "viewer", "video", "report"],
    ["cli"],
]
FLOOR_OF = {folder: floor for floor, folders in enumerate(FLOORS) for folder in folders}
# A robot's computer links the client library without the rest.
CLIENT_NEEDS = {"net", "synth", "base"}


def may_include(folder: str, other: str) -> bool:
    if folder == other:
        return True
    if folder in CLIENT_NEEDS | {"client"} and other not in CLIENT_NEEDS:
        return False
    return FLOOR_OF[other] < FLOOR_OF[folder]


def main() -> int:
    source = Path(__file__).resolve().parent.parent / "src"
    breaches = [
        f"{path}: may not include from {other}/"
        for path in sorted(source.rglob("*.[ch]"))
        for other in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE)
        if not may_include(path.relative_to(source).parts[0], other)
    ]
    for breach in breaches:
        print(breach, file=sys.stderr)
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
