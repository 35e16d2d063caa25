import re
import stat

from workstation.support import error_log
from workstation.support.error_log import log_path, log_unexpected


def caught():
    try:
        try:
            raise FileNotFoundError(2, "gone", "/photos/Jane Doe.png")
        except OSError as cause:
            cause.add_note("subject S-0412")
            raise ValueError("Jane Doe") from cause
    except ValueError as error:
        return error


def test_an_entry_holds_types_and_places_only():
    words = log_unexpected(caught())
    entry = log_path().read_text()
    assert "builtins.ValueError" in entry and "caused by builtins.FileNotFoundError" in entry
    assert re.search(r"test_error_log:\d+ in caught", entry)
    assert not any(secret in entry + words for secret in ("Jane", "S-0412", "photos"))
    assert "/" not in entry


def test_the_log_rotates_and_every_file_is_private(monkeypatch):
    monkeypatch.setattr(error_log, "MAX_BYTES", 1000)
    for _ in range(40):
        log_unexpected(caught())
    files = [path.stat() for path in log_path().parent.iterdir()]
    assert [stat.S_IMODE(file.st_mode) for file in files] == [0o600] * 3
    assert max(file.st_size for file in files) <= 1000


def test_a_log_that_cannot_be_written_is_no_second_error():
    log_path().mkdir(parents=True)
    assert "cannot be written: Is a directory" in log_unexpected(caught())
