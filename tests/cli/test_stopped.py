"""Real programs, stopped while they write."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from workstation.storage import copies
from workstation.workflows.access import opening
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.copies import remove_unfinished_copies
from workstation.workflows.exports.export_files import new_folder
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.samples.analysis import analyse

pytestmark = pytest.mark.slow

PAUSING_COMMAND = """
import time
from workstation.cli import main, output
def pause(*_):
    print(flush=True)
    while True:
        time.sleep(0.01)
output.show_progress = pause
main.main()
"""
ANNOUNCING_DEMO = """
from PySide6.QtCore import QTimer
from workstation.cli import main
from workstation.ui import app
show = app.DemoStart._show_window
def announce(*given):
    show(*given)
    QTimer.singleShot(0, lambda: print(flush=True))
app.DemoStart._show_window = announce
main.main(["demo"])
"""


@pytest.fixture
def database(tmp_path, hand_png, monkeypatch):
    monkeypatch.setenv("CREASE_PASSPHRASE", "secret")
    (tmp_path / "out").mkdir()
    with closing(Desk.create(tmp_path / "a.db", "secret")) as desk:
        enroll(desk, "1", analyse(hand_png(1), desk.parameters), "Signed")
    return tmp_path / "a.db"


@contextmanager
def paused(script, *arguments):
    with subprocess.Popen([sys.executable, "-c", script, *arguments], stdout=subprocess.PIPE) as program:
        try:
            assert program.stdout.readline()
            yield program
        finally:
            program.kill()


@pytest.mark.parametrize(
    ("verb", "sent", "status"),
    [
        ("export", signal.SIGTERM, -signal.SIGTERM),
        ("backup", signal.SIGHUP, -signal.SIGHUP),
        ("annotations export", signal.SIGINT, 1),
    ],
)
def test_a_signal_leaves_no_draft(database, tmp_path, verb, sent, status):
    with paused(PAUSING_COMMAND, *verb.split(), tmp_path / "out/copy", "--db", database) as program:
        assert list((tmp_path / "out").iterdir())
        program.send_signal(sent)
        assert program.wait(30) == status
    assert not list((tmp_path / "out").iterdir())


def test_the_next_command_removes_what_a_kill_left(database, tmp_path):
    with paused(PAUSING_COMMAND, "export", tmp_path / "out/copy", "--db", database):
        opening.open_given(database, "secret").close()
    assert list((tmp_path / "out").rglob("*.png"))
    subprocess.run([sys.executable, "-m", "workstation", "--help"], check=True, capture_output=True)
    assert not list((tmp_path / "out").iterdir())


def test_a_signal_closes_the_demo_and_removes_its_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with paused(ANNOUNCING_DEMO) as program:
        assert list(tmp_path.glob("crease-demo-*"))
        program.terminate()
        assert program.wait(30) == -signal.SIGTERM
    assert not list(tmp_path.glob("crease-demo-*"))


def test_drafts_without_a_note_go_from_beside_a_recorded_copy(database, tmp_path):
    out = tmp_path / "out"
    ours = [
        "my-copy.unfinished-ab_12xyz/export/1/a.png",
        "b.db.unfinished-ab_12xyz",
        "b.db.unfinished-ab_12xyz-wal",
    ]
    foreign = ["my-copy.unfinished-thoughts/a.txt", "b.db.unfinished-notes.txt", "c.db.unfinished-ab_12xyz"]
    for name in ours + foreign:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).touch()
    for path in out.rglob("*"):
        os.utime(path, (0, 0))
    with closing(Desk.open(database, "secret")) as desk:
        with desk.database.writing() as connection:
            copies.add(connection, "export", out / "my copy")
            copies.add(connection, "backup", out / "b.db")
        remove_unfinished_copies(desk)
    assert {it for it in out.rglob("*") if it.is_file()} == {out / name for name in foreign}


def test_a_draft_without_a_note_stays_while_it_grows(database, tmp_path, monkeypatch):
    draft = tmp_path / "out/b.db.unfinished-ab_12xyz"
    draft.touch()
    monkeypatch.setattr("workstation.workflows.exports.copies.STILL_FOR_S", 3600)
    monkeypatch.setattr("time.sleep", lambda _: os.utime(draft, (0, draft.stat().st_mtime + 1)))
    with closing(Desk.open(database, "secret")) as desk:
        with desk.database.writing() as connection:
            copies.add(connection, "backup", tmp_path / "out/b.db")
        remove_unfinished_copies(desk)
    assert draft.exists()


def test_an_export_whose_draft_was_removed_does_not_appear_in_part(tmp_path):
    with pytest.raises(RefusedError), new_folder(tmp_path / "copy") as draft:
        shutil.rmtree(draft)
        (draft / "second subject").mkdir(parents=True)
    assert not list(tmp_path.iterdir())
