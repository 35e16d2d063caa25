import os
import resource
import shutil
import signal
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from workstation.detection.records import Parameters
from workstation.storage.errors import StorageError
from workstation.workflows.access.passphrase_change import change_passphrase
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.exporting import export
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.checking import check
from workstation.workflows.maintenance.merging import merge
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.subjects.erasure import erase

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_keys")]

NOBODY = 65534


@contextmanager
def files_limited_to(size):
    """Writes past this size fail midway, as on a full disk."""
    handler, limits = signal.signal(signal.SIGXFSZ, signal.SIG_IGN), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@contextmanager
def as_plain_user(folder):
    """Root may write to anything."""
    user = os.geteuid()
    if user == 0:
        for path in (folder, *folder.iterdir()):
            os.chown(path, NOBODY, -1)
        os.seteuid(NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize("job", ["enroll", "merge", "erase", "backup", "export", "passphrase", "restore"])
def test_a_full_disk_is_named_and_changes_nothing(job, desk, hand, tmp_path):
    path, key, newcomer = desk.database.path, enroll(desk, "1", hand(1), "agreed").subject.key, hand(2)
    saved = backup(desk, tmp_path / "saved.db").path
    with closing(Desk.create(tmp_path / "other.db", "secret", Parameters())) as other:
        enroll(other, "2", newcomer, "agreed")
    run = {
        "enroll": lambda: enroll(desk, "2", newcomer, "agreed"),
        "merge": lambda: merge(desk, tmp_path / "other.db"),
        "erase": lambda: erase(desk, key),
        "backup": lambda: backup(desk, tmp_path / "new.db"),
        "export": lambda: export(desk, tmp_path / "out"),
        "passphrase": lambda: change_passphrase(desk, "secret", "new", "new"),
        "restore": lambda: (desk.close(), restore(path, saved, "secret")),
    }[job]
    desk.database.empty_wal()
    with files_limited_to(100_000), pytest.raises((StorageError, RefusedError), match=r"room|too large"):
        run()
    with closing(Desk.open(path, "secret")) as again:
        assert check(again).problems == [] and [it.id for it in again.subjects()] == ["1"]
    assert {it.name.split("-")[0] for it in tmp_path.iterdir()} == {"desk.db", "other.db", "saved.db"}
    run()


def test_a_read_only_file_is_read_and_backed_up_and_works_again_once_writable(desk, hand):
    key, newcomer = enroll(desk, "1", hand(1), "agreed").subject.key, hand(2)
    enroll(desk, "3", hand(3), "agreed")
    desk.close()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(shutil.copy(desk.database.path, scratch))
        path.chmod(0o400)
        with as_plain_user(path.parent):
            with closing(Desk.open(path, "secret", Parameters())) as locked:
                for change in (lambda: enroll(locked, "2", newcomer, "agreed"), lambda: erase(locked, key)):
                    with pytest.raises(StorageError, match="may write"):
                        change()
                assert check(locked).problems == []
                assert not backup(locked, path.with_name("copy.db")).is_logged
            assert path.stat().st_mode & 0o777 == 0o400
            path.chmod(0o600)
            with closing(Desk.open(path, "secret", Parameters())) as freed:
                enroll(freed, "2", newcomer, "agreed")
                assert freed.subject_count() == 3
