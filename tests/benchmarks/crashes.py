"""Kills a working program at random moments, and checks that all that it confirmed is there, whole.

    python -m tests.benchmarks.crashes [KILLS]

Each trial starts from a copy of one database. The child prints a line after each finished step.
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from workstation.capture.drawn import draw_hand
from workstation.capture.photos import encode_png
from workstation.detection.records import Parameters
from workstation.matching.template import TEMPLATE_VERSION
from workstation.storage.errors import WrongPassphraseError
from workstation.storage.hands import search_index
from workstation.workflows.access.passphrase_change import change_passphrase
from workstation.workflows.desk import Desk
from workstation.workflows.imports.import_sources import list_source
from workstation.workflows.imports.importing import import_entries
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.checking import check
from workstation.workflows.maintenance.merging import merge
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.samples.analysis import analyse_file
from workstation.workflows.subjects.erasure import erase

JOBS = ("enroll", "import", "merge", "erase", "rebuild", "passphrase", "restore")
OLD, NEW, SAMPLES = ("1", "2", "3"), ("4", "5", "6"), 2
ROOT = Path(__file__).resolve().parents[2]


def prepare(folder):
    for name, people in (("base", OLD), ("other", NEW)):
        (folder / name).mkdir()
        for person in people:
            for sample in range(SAMPLES):
                png = encode_png(draw_hand(int(person), sample).pixels)
                (folder / name / f"{person}_{sample}.png").write_bytes(png)
        with closing(Desk.create(folder / f"{name}.db", "secret", Parameters())) as desk:
            list(import_entries(desk, list_source(folder / name).entries, "agreed"))
            if name == "base":
                backup(desk, folder / "backup.db")


def work(job, desk, folder, confirm):
    """Can be run again after a crash, and then finishes the job."""
    if job == "enroll":
        for entry in list_source(folder / "other").entries:
            enroll(desk, entry.subject_id, analyse_file(entry.path, desk.parameters), "agreed")
            confirm(entry.path.name)
    elif job == "import":
        for entry, _ in import_entries(desk, list_source(folder / "other").entries, "agreed"):
            confirm(entry.path.name)
    elif job == "merge":
        subjects = len(NEW)
        merge(desk, folder / "other.db", lambda done, total: total == subjects and confirm(NEW[done - 1]))
    elif job == "erase":
        for subject in desk.subjects():
            erase(desk, subject.key)
            confirm(subject.id)
    elif job == "rebuild":
        desk.refresh(lambda done, _: confirm(done))
    elif job == "passphrase":
        change_passphrase(desk, desk.database.passphrase, "changed", "changed")
        confirm("changed")
    elif job == "restore":
        desk.close()
        restore(desk.database.path, folder / "backup.db", "secret")
        confirm("restored")


def trial(job, folder, delay_s):
    """With no delay, nothing is killed. Returns the seconds of work, and whether the kill cut it short."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        path = Path(shutil.copy(folder / "base.db", scratch))
        if job == "rebuild":
            with closing(Desk.open(path, "secret")) as desk, desk.database.writing() as connection:
                connection.execute("UPDATE samples SET version = 0")
        command = [sys.executable, "-m", "tests.benchmarks.crashes", "--child", job, path, folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as child:
            assert child.stdout.readline() == "ready\n"
            started_s = time.monotonic()
            if delay_s is not None:
                time.sleep(delay_s)
                child.kill()
            lines = []
            while (line := child.stdout.readline().strip()) not in ("", "end"):
                lines.append(line)
            spent_s = time.monotonic() - started_s
        assert child.returncode in (0, -9)
        verify(job, path, folder, lines)
        return spent_s, line != "end"


def verify(job, path, folder, confirmed):
    try:
        desk = Desk.open(path, "secret", Parameters())
        assert "changed" not in confirmed
    except WrongPassphraseError:
        assert job == "passphrase"
        desk = Desk.open(path, "changed", Parameters())
    with closing(desk):
        assert check(desk).problems == []
        found = {it.id: it for it in desk.subjects()}
        assert all(it.has_consent and it.sample_count for it in found.values())
        if job in ("enroll", "import"):
            assert set(confirmed) <= {it.file_name for person in found for it in desk.samples(person)}
        else:
            assert all(it.sample_count == SAMPLES for it in found.values())
        assert found.keys().isdisjoint(confirmed) if job == "erase" else found.keys() >= set(OLD)
        assert job != "merge" or found.keys() >= set(confirmed)
        with desk.database.reading() as connection:
            stale = search_index.stale_sample_keys(connection, TEMPLATE_VERSION)
        assert job != "rebuild" or len(stale) <= len(OLD) * SAMPLES - len(confirmed)
        if job in ("passphrase", "restore"):
            return
        work(job, desk, folder, lambda _: None)
        expected = {"erase": (), "rebuild": OLD}.get(job, OLD + NEW)
        assert {it.id: it.sample_count for it in desk.subjects()} == dict.fromkeys(expected, SAMPLES)
        assert desk.refresh() == 0 and check(desk).problems == []


def main(kills):
    chance, cut_short = random.Random(0), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        prepare(folder := Path(scratch))
        spans_s = {job: trial(job, folder, None)[0] for job in JOBS}
        for number in range(kills):
            job = JOBS[number % len(JOBS)]
            cut_short[job] += trial(job, folder, chance.uniform(0, spans_s[job]))[1]
            print(f"{number + 1} of {kills}", end="\r", file=sys.stderr, flush=True)
    print(f"{kills} kills, nothing lost. Before the job had ended: {dict(cut_short)}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        job, path, folder = sys.argv[2:]
        desk = Desk.open(Path(path), "secret", Parameters())
        print("ready", flush=True)
        work(job, desk, Path(folder), lambda step: print(step, flush=True))
        print("end", flush=True)
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 200)
