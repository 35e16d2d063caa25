"""Where the real hands and their tools lie, and the sets derived from them."""

import subprocess
import sys
from pathlib import Path

SHARED = Path(__file__).resolve().parents[3] / "shared"
TOOLS = SHARED / "tools"
WITH_JOINTS = ("desk", "pose", "flatbed")  # so that detection can be scored too
WITH_PAIRS = (*WITH_JOINTS, "crowd", "rooms", "webcam")  # a hand has several pictures
REAL = (*WITH_PAIRS, "wild", "strangers")

if not TOOLS.is_dir():
    raise SystemExit("The benchmarks need the real hands and their tools in ../shared.")
sys.dont_write_bytecode = True
sys.path.insert(0, str(TOOLS))


def folder(name, scratch, seed=1):
    """A set's folder. Derived sets are made in `scratch` when first asked for."""
    if name in REAL:
        return SHARED / "data" / name
    made = Path(scratch) / f"seed{seed}" / name
    if not (made / "labels.csv").exists():
        script = Path(__file__).with_name("harsh.py") if name == "harsh" else TOOLS / "derive.py"
        subprocess.run(
            [sys.executable, "-B", script, folder("desk", scratch), made.parent, "--seed", str(seed)],
            check=True,
        )
    return made


def samples(name, scratch, seed=1):
    """The samples whose hand is known."""
    from handsets import read_set

    return [sample for sample in read_set(folder(name, scratch, seed)) if sample.hand]
