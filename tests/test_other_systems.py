"""What can be tried of other systems on this one: their missing modules, and their rule for open files."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from workstation.detection.finders import model_files
from workstation.storage import files
from workstation.storage.database import Database
from workstation.workflows.access.passphrase_change import change_passphrase
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.processes import LEAST_IMAGES
from workstation.workflows.samples.finder_choice import has_model
from workstation.workflows.samples.model_download import get_model

pytestmark = pytest.mark.slow

HIDING = """
import os, sys
sys.modules.update(dict.fromkeys(["resource", "fcntl", "pwd", "grp", "termios", "ai_edge_litert"]))
del os.geteuid, os.killpg, os.sched_getaffinity
"""
BATCH_AND_WINDOW = """
import workstation.ui.app, workstation.ui.shell.window
from workstation.workflows import processes
processes.CORES = 2
print(sum(result for _, result in processes.in_processes(abs, [-1] * processes.LEAST_IMAGES)))
"""


def test_commands_batches_and_the_window_need_no_unix_module(tmp_path, hand_file):
    (tmp_path / "sitecustomize.py").write_text(HIDING)
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path), str(Path(__file__).parents[1])])
    }

    def run(*arguments):
        return subprocess.check_output([sys.executable, *arguments], env=environment, text=True)

    assert "enroll" in run("-m", "workstation", "--help")
    assert '"status": "ok"' in run("-m", "workstation", "inspect", "--json", hand_file(1))
    assert run("-c", BATCH_AND_WINDOW) == f"{LEAST_IMAGES}\n"


def test_without_its_runtime_the_model_is_absent_and_not_offered(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "ai_edge_litert", None)
    monkeypatch.setattr(model_files, "SHA256", {})
    assert not has_model()
    with pytest.raises(RefusedError, match="ai-edge-litert"):
        get_model(tmp_path)


@pytest.fixture
def open_files_stay(monkeypatch):
    """As on Windows."""

    def guarded(change):
        def run(*paths, **options):
            held = {os.path.realpath(it) for it in Path("/proc/self/fd").iterdir()}
            if held & {os.path.realpath(it) for it in paths}:
                raise PermissionError(13, "The file is open")
            return change(*paths, **options)

        return run

    monkeypatch.setattr(files, "CAN_REMOVE_OPEN_FILES", False)
    for name in ("unlink", "rename", "replace"):
        monkeypatch.setattr(Path, name, guarded(getattr(Path, name)))


@pytest.mark.skipif(sys.platform != "linux", reason="lists open files through /proc")
@pytest.mark.usefixtures("open_files_stay")
class TestWhereOpenFilesStay:
    def test_the_passphrase_changes_and_a_backup_is_restored(self, tmp_path, empty_database):
        path = empty_database(tmp_path / "a.db")
        with closing(Desk.open(path, "secret")) as desk:
            change_passphrase(desk, "secret", "another", "another")
        backup = empty_database(tmp_path / "backup.db")
        restore(backup_path=backup, db_path=path, passphrase="another", backup_passphrase="secret")
        with closing(Desk.open(path, "another")) as desk:
            assert desk.subject_count() == 0

    def test_an_older_file_is_read_through_a_copy_that_goes_with_it(self, tmp_path):
        with closing(
            Database(Path(__file__).parent / "format_1/desk.db", "secret", "read", scratch=tmp_path)
        ):
            assert list(tmp_path.iterdir())
        assert not list(tmp_path.iterdir())
