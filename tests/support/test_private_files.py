import subprocess
import sys
from contextlib import contextmanager

import pytest

from workstation.support.private_files import (
    private_draft,
    remove_abandoned_drafts,
    scratch_folder,
    state_folder,
    write_private,
)

WRITER = """
import sys
from pathlib import Path
from workstation.support.private_files import private_draft, scratch_folder, write_private
with scratch_folder(Path(sys.argv[1], "Doe")) as folder, private_draft(Path(sys.argv[1], "Doe.db")) as file:
    write_private(folder / "hand.png", b"hand")
    Path(f"{file}-wal").touch()
    print(flush=True)
    input()
"""


@contextmanager
def killed_afterwards(folder):
    command = [sys.executable, "-c", WRITER, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        try:
            assert writer.stdout.readline()
            yield
        finally:
            writer.kill()


def notes():
    return list((state_folder() / "drafts").iterdir())


def test_drafts_stay_while_their_program_runs_and_go_once_it_is_killed(tmp_path):
    foreign = tmp_path / "Doe.unfinished-12345678"
    foreign.write_text("mine")
    with killed_afterwards(tmp_path):
        remove_abandoned_drafts()
        assert len(list(tmp_path.iterdir())) == 4
        assert not any(b"Doe" in note.read_bytes() for note in notes())
    remove_abandoned_drafts()
    assert list(tmp_path.iterdir()) == [foreign]
    assert not notes()


def test_a_program_leaves_its_own_drafts_alone(tmp_path):
    with scratch_folder(tmp_path / "a") as folder, private_draft(tmp_path / "b") as file:
        remove_abandoned_drafts()
        assert folder.is_dir()
        assert file.is_file()
    assert not list(tmp_path.iterdir())
    assert not notes()


def test_no_note_outlives_its_folder(tmp_path):
    (tmp_path / "out").mkdir()
    with killed_afterwards(tmp_path / "out"):
        pass
    (tmp_path / "out").rename(tmp_path / "moved")
    remove_abandoned_drafts()
    assert not notes()


@pytest.mark.parametrize("kept_chars", [0, -1, -8])
def test_a_note_that_was_cut_short_removes_nothing(tmp_path, kept_chars):
    with killed_afterwards(tmp_path):
        pass
    for note in notes():
        note.write_bytes(note.read_bytes()[:kept_chars])
    remove_abandoned_drafts()
    assert len(list(tmp_path.iterdir())) == 3


def test_a_state_folder_that_cannot_be_written_stops_nothing(tmp_path):
    state_folder().parent.mkdir(parents=True, exist_ok=True)
    state_folder().touch()
    write_private(tmp_path / "out", b"whole")
    remove_abandoned_drafts()
    assert (tmp_path / "out").read_bytes() == b"whole"
