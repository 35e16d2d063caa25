"""Measures every figure in docs/speed.md beside the baseline, one JSON line each.

python tests/benchmarks/speed.py SCRATCH [PART...]
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OPENBLAS_NUM_THREADS", "PYTHONDONTWRITEBYTECODE"):
    os.environ.pop(name, None)
os.environ["SANE_CONFIG_DIR"] = str(Path(__file__).resolve().parents[1] / "sane")
ENVIRONMENT = os.environ | {"CREASE_PASSPHRASE": "simulated"}  # the same for both sides
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for what runs in this process, as the `crease` command sets it

import cv2  # noqa: E402
import numpy as np  # noqa: E402
import real_sets  # noqa: E402
import shortlist_check  # noqa: E402
import simulated  # noqa: E402
import window_speed  # noqa: E402

from workstation.matching.elastic import Probe  # noqa: E402
from workstation.workflows.desk import Desk  # noqa: E402
from workstation.workflows.samples.analysis import analyse_file, default_parameters  # noqa: E402

CREASE, BASELINE = [sys.executable, "-m", "workstation"], [real_sets.TOOLS / "baseline"]


def report(work, **figures):
    print(json.dumps({"work": work, **figures}, default=float), flush=True)


def run(*words):
    """A whole process: its output, seconds, busy cores and peak memory."""
    # A child's peak starts at its parent's, so a small process stands between.
    launcher = [sys.executable, "-S", Path(__file__).with_name("launcher.py")]
    done = subprocess.run([*launcher, *words], env=ENVIRONMENT, capture_output=True)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{words[:5]} failed")
    return done.stdout, json.loads(done.stderr)


def median_ms(work, inputs):
    def once(it):
        start = time.perf_counter()
        work(it)
        return (time.perf_counter() - start) * 1000

    work(inputs[0])
    return round(float(np.median([once(it) for it in inputs])), 1)


def photos(scratch, name="desk", count=40):
    everything = [sample.path for sample in real_sets.samples(name, scratch)]
    return everything[:: max(1, len(everything) // count)]


def enlarged(scratch):
    """12 MP versions of desk photos, with a sensor's noise, so that they are as large as real ones."""
    folder, rng = Path(scratch) / "12mp", np.random.default_rng(0)
    folder.mkdir(exist_ok=True)
    for path in photos(scratch, count=15):
        if not (folder / path.name).exists():
            image = cv2.resize(cv2.imread(str(path)), (4000, 3000), interpolation=cv2.INTER_CUBIC)
            noisy = (
                (image + 1.5 * rng.standard_normal((3000, 4000, 1), np.float32)).clip(0, 255).astype(np.uint8)
            )
            cv2.imwrite(str(folder / path.name), noisy, [cv2.IMWRITE_JPEG_QUALITY, 92])
    return sorted(folder.iterdir())


def baseline_speed(paths, hands):
    return json.loads(run(*BASELINE, "speed", *paths, "--hands", str(hands))[0])


def templates(scratch):
    sets = {"2 MP": photos(scratch), "12 MP": enlarged(scratch)}
    for label, paths in (
        sets | {name: photos(scratch, name) for name in ("flatbed", "pose", "rough")}
    ).items():
        ours = median_ms(lambda path: analyse_file(path, default_parameters()), paths)
        theirs = round(baseline_speed(paths, 10)["template_ms"], 1)
        report(f"template, {label}", ms=ours, baseline_ms=theirs, ratio=round(ours / theirs, 2))


def compare(scratch):
    paths = photos(scratch, count=1000)
    ours, theirs = (
        run(*it, "compare", *paths, "--scores", Path(scratch) / "scores.csv")[1] for it in (CREASE, BASELINE)
    )
    report(
        "compare desk",
        **ours,
        baseline_seconds=theirs["seconds"],
        ratio=round(ours["seconds"] / theirs["seconds"], 2),
    )


def search(scratch, count=100_000):
    path, probes = simulated.database(scratch, count), simulated.real_hands(scratch)[1][::12]
    theirs = round(baseline_speed(photos(scratch, count=9), 100_000)["search_ms"])
    with path.open("rb") as file:
        os.fsync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    desk = Desk.open(path, simulated.PASSPHRASE)
    for source in ("disk", "the system's cache"):
        ours = median_ms(lambda it: desk.search(Probe(it)), [probe.template for probe in probes])
        ratio = round(ours / theirs, 3)
        report(f"search {count}, from {source}", ms=ours, baseline_ms_for_100000=theirs, ratio=ratio)
    desk.close()
    report(
        f"crease identify, {count}, whole process",
        **run(*CREASE, "identify", probes[0].path, "--db", path)[1],
    )


def million(scratch):
    search(scratch, 1_000_000)


def shortlist(scratch):
    for figures in shortlist_check.measure(scratch):
        report(**figures)


def window(scratch):
    for figures in window_speed.measure(scratch, ENVIRONMENT):
        report(**figures)


def batches(scratch):
    """Copies of the desk photos, each made a different file by a comment in it."""
    for count in (500, 5000):
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            folder, desk = Path(name), real_sets.samples("desk", scratch)
            with (folder / "labels.csv").open("w", newline="") as file:
                rows = csv.writer(file)
                rows.writerow(["file", "subject"])
                for number in range(count):
                    sample = desk[number % len(desk)]
                    (folder / f"{number}.jpg").write_bytes(sample.path.read_bytes() + str(number).encode())
                    rows.writerow([f"{number}.jpg", f"{sample.labels['subject']}-{number // len(desk)}"])
            for verb, *words in (
                ("import", "--consent", "benchmark", "--db", folder / "new.db"),
                ("evaluate", "--out", folder / "report"),
            ):
                figures = run(*CREASE, verb, folder / "labels.csv", *words)[1]
                report(f"{verb} {count}", **figures, ms_a_photo=round(1000 * figures["seconds"] / count, 1))


def commands(scratch):
    """Each command as a whole process, on 30 real hands and among 100,000 simulated ones."""
    hands = simulated.real_hands(scratch)[0]
    (first_id, _), probe = next(iter(hands.items())), simulated.real_hands(scratch)[1][0].path
    newcomer = simulated.people(scratch, "desk", 1)[0].path
    for size in ("small", "large"):
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            folder = Path(name)
            database = ("--db", folder / "desk.db")
            if size == "large":
                shutil.copy(simulated.database(scratch, 100_000), folder / "desk.db")
            else:
                rows = "".join(f"{path},{hand}\n" for hand, (path, _) in list(hands.items())[:30])
                (folder / "labels.csv").write_text(f"file,subject\n{rows}")
                run(*CREASE, "import", folder / "labels.csv", "--consent", "benchmark", *database)
            for verb, *words in (
                ("subjects",),
                ("identify", probe),
                ("verify", first_id, probe),
                ("enroll", "newcomer", newcomer, "--consent", "benchmark", "--force"),
                ("duplicates",),
                ("check",),
                ("backup", folder / "backup.db"),
                ("erase", "newcomer", "--yes"),
                ("merge", folder / "backup.db"),
                ("restore", folder / "backup.db"),
                ("export", folder / "export"),
            ):
                report(f"crease {verb}, {size}", **run(*CREASE, verb, *words, *database)[1])


if __name__ == "__main__":
    parts = {
        it.__name__: it for it in (templates, compare, search, million, shortlist, window, batches, commands)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", help="a folder outside the repository, with 15 GB free")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    args = parser.parse_args()
    Path(args.scratch).mkdir(parents=True, exist_ok=True)
    for part in args.parts or parts:
        parts[part](args.scratch)
