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
from contextlib import contextmanager
from pathlib import Path

from workstation.support.tuning import tune_process

# Both sides run as on a user's machine: BLAS chooses for itself, and bytecode is kept beside its source.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OPENBLAS_NUM_THREADS"):
    os.environ.pop(name, None)
for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX"):
    os.environ.pop(name, None)
os.environ["SANE_CONFIG_DIR"] = str(Path(__file__).resolve().parents[1] / "sane")
ENVIRONMENT = os.environ | {"CREASE_PASSPHRASE": "simulated"}  # the same for both sides
tune_process()  # for what runs in this process, as the `crease` command does

import cv2  # noqa: E402
import numpy as np  # noqa: E402
import real_sets  # noqa: E402
import shortlist_check  # noqa: E402
import simulated  # noqa: E402
import window_speed  # noqa: E402
from timing import median_ms  # noqa: E402

from workstation.matching.elastic import Probe  # noqa: E402
from workstation.workflows.batch import in_order  # noqa: E402
from workstation.workflows.desk import Desk  # noqa: E402
from workstation.workflows.samples.analysis import analyse_file, default_parameters  # noqa: E402

CREASE, BASELINE = [sys.executable, "-m", "workstation"], [real_sets.TOOLS / "baseline"]
BASELINE_PYTHON = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "crease-baseline/bin/python")
HERE = Path(__file__).parent
LARGE = 100_000  # hands


def report(work, **figures):
    print(json.dumps({"work": work, **figures}, default=float), flush=True)


def run(*words):
    """A whole process: its output, seconds, busy cores and peak memory."""
    # A child's peak starts at its parent's, so a small process stands between.
    launcher = [sys.executable, "-S", HERE / "launcher.py"]
    done = subprocess.run([*launcher, *words], env=ENVIRONMENT, capture_output=True)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{words[:5]} failed")
    return done.stdout, json.loads(done.stderr)


def photos(scratch, name="desk"):
    return [sample.path for sample in real_sets.samples(name, scratch)]


def some(things, count):
    return things[:: max(1, len(things) // count)]


def enlarged(scratch):
    """12 MP versions of the desk photos, with a sensor's noise, so that they are as large as real ones."""
    folder = Path(scratch) / "desk-12mp"
    folder.mkdir(exist_ok=True)
    noise = np.random.default_rng(0).normal(0, 1.5, (3000, 4000, 1)).round().astype(np.int8).repeat(3, axis=2)

    def enlarge(path):
        image = cv2.resize(cv2.imread(str(path)), (4000, 3000), interpolation=cv2.INTER_CUBIC)
        noisy = cv2.add(image, noise, dtype=cv2.CV_8U)
        return cv2.imwrite(str(folder / path.name), noisy, [cv2.IMWRITE_JPEG_QUALITY, 92])

    missing = [path for path in photos(scratch) if not (folder / path.name).exists()]
    assert all(is_written is True for _, is_written in in_order(enlarge, missing))
    return sorted(folder.iterdir())


def run_compare(scratch, paths):
    """Crease's figures, and those of the baseline with its palm."""
    scores = Path(scratch) / "scores.csv"
    scores.unlink(missing_ok=True)
    calls = [*CREASE, "compare"], [*BASELINE, "compare", "--palm"]
    return [run(*call, *paths, "--scores", scores)[1] for call in calls]


def warm_up(scratch):
    """An installed program has its bytecode, and the baseline sets itself up when it is first called."""
    run(sys.executable, "-m", "compileall", "-q", HERE.parents[1] / "workstation")
    run_compare(scratch, photos(scratch)[:2])


def templates(scratch):
    sets = {"desk": photos(scratch), "desk at 12 MP": enlarged(scratch)}
    sets |= {name: photos(scratch, name) for name in ("flatbed", "pose", "rough", "wild", "crowd", "rooms")}
    for label, everything in sets.items():
        paths = some(everything, 30)
        ours = median_ms(lambda path: analyse_file(path, default_parameters()), paths)
        theirs = float(run(BASELINE_PYTHON, HERE / "baseline_template.py", real_sets.TOOLS, *paths)[0])
        report(f"template, {label}", ms=ours, baseline_ms=theirs, ratio=round(ours / theirs, 2))


def compare(scratch):
    sets = {"desk": photos(scratch), "desk at 12 MP": enlarged(scratch)}
    for label, paths in (sets | {name: photos(scratch, name) for name in ("wild", "crowd", "rooms")}).items():
        ours, theirs = run_compare(scratch, paths)
        report(
            f"compare {label}",
            pictures=len(paths),
            **ours,
            baseline_seconds=theirs["seconds"],
            ratio=round(ours["seconds"] / theirs["seconds"], 2),
        )


def search(scratch, count=LARGE):
    path, pictures = simulated.database(scratch, count), some(simulated.probe_pictures(scratch), 40)
    probes = [it for it in simulated.analysed(pictures, lambda analysis: analysis.template) if it]
    timed = run(*BASELINE, "speed", *some(photos(scratch), 9), "--hands", str(LARGE))[0]
    theirs = round(json.loads(timed)["search_ms"])
    with path.open("rb") as file:
        os.fsync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    desk = Desk.open(path, simulated.PASSPHRASE)
    for source in ("disk", "the system's cache"):
        ours = median_ms(lambda it: desk.search(Probe(it)), probes)
        ratio = round(ours / theirs, 3)
        report(f"search {count}, from {source}", ms=ours, baseline_ms_for_100000=theirs, ratio=ratio)
    desk.close()
    figures = run(*CREASE, "identify", pictures[0].path, "--db", path)[1]
    report(f"crease identify, {count}, whole process", **figures)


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


@contextmanager
def throwaway_database(scratch, size):
    """Of 30 real hands if "small", or else of 100,000 simulated ones. Both hold the first desk hand."""
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        database, labels = Path(name, "desk.db"), Path(name, "labels.csv")
        if size == "small":
            hands = {it.hand: it.path for it in reversed(simulated.people(scratch, "desk", 0))}
            rows = "".join(f"{path},{hand}\n" for hand, path in list(hands.items())[-30:])
            labels.write_text(f"file,subject\n{rows}")
            run(*CREASE, "import", labels, "--consent", "benchmark", "--db", database)
        else:
            shutil.copy(simulated.database(scratch, LARGE), database)
        yield database


def run_each(size, database, *calls):
    for verb, *words in calls:
        report(f"crease {verb}, {size}", **run(*CREASE, verb, *words, "--db", database)[1])


def commands(scratch):
    """The daily commands, each as a whole process, and the Python API."""
    enrolled, newcomer = simulated.people(scratch, "desk", 0), simulated.people(scratch, "desk", 1)[0]
    probe = enrolled[1]
    for size in ("small", "large"):
        with throwaway_database(scratch, size) as database:
            run_each(
                size,
                database,
                ("subjects",),
                ("identify", probe.path),
                ("verify", probe.hand, probe.path),
                ("enroll", "newcomer", newcomer.path, "--consent", "benchmark", "--force"),
                ("duplicates",),
                ("erase", "newcomer", "--yes"),
            )
            images = [it.path for it in some(enrolled, 20)]
            figures = json.loads(run(sys.executable, HERE / "python_api.py", database, *images)[0])
            report(f"Python API, {size}", **figures)


def maintenance(scratch):
    """The commands that go through the whole database."""
    for size in ("small", "large"):
        with throwaway_database(scratch, size) as database:
            backup = database.with_name("backup.db")
            calls = ("check",), ("backup", backup), ("merge", backup), ("restore", backup)
            run_each(size, database, *calls, ("export", database.with_name("export")))


if __name__ == "__main__":
    every = templates, compare, search, million, shortlist, window, batches, commands, maintenance
    parts = {it.__name__: it for it in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", help="a folder outside the repository, with 15 GB free")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    args = parser.parse_args()
    Path(args.scratch).mkdir(parents=True, exist_ok=True)
    warm_up(args.scratch)
    for part in args.parts or parts:
        parts[part](args.scratch)
