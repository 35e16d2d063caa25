"""The encrypted file: creating it, opening it, and transactions on it."""

import os
import tempfile
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import sqlcipher3

from workstation.storage import schema
from workstation.storage.errors import StorageError, WrongPassphraseError

Connection: TypeAlias = Any  # sqlcipher3 has no type hints

PAGE_BYTES = 4096
BUSY_TIMEOUT_S = 30.0  # how long to wait for another program's write

_PRAGMAS = (
    "journal_mode = WAL",  # readers and the writer do not block each other
    "synchronous = FULL",  # what was confirmed survives a power cut
    "secure_delete = ON",
    "temp_store = MEMORY",  # temporary files would not be encrypted
    "foreign_keys = ON",
)


class Database:
    """One connection, which threads take turns at. The queries live in the modules beside this one."""

    def __init__(self, path: Path, passphrase: str) -> None:
        """Opens an existing database. Any other file is refused and left as it is."""
        check_file(path)
        self.path = path
        self._lock = threading.RLock()
        with _explained(path):
            self._connection = _connect(path, passphrase)
            try:
                is_current = _format_of(self._connection, path) == len(schema.MIGRATIONS)
                for pragma in _PRAGMAS:
                    self._connection.execute(f"PRAGMA {pragma}")
                if not is_current:
                    with self.writing() as connection:
                        _migrate(connection)
            except BaseException:
                self.close()
                raise

    @classmethod
    def create(cls, path: Path, passphrase: str) -> "Database":
        """The file appears whole or not at all. If another program got there first, opens that one."""
        with _explained(path):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # mkstemp gives mode 0600, and SQLite gives the WAL and shm files the mode of their database.
            handle, name = tempfile.mkstemp(prefix=".crease-", dir=path.parent)
            os.close(handle)
            draft = Path(name)
            try:
                _write_empty(draft, passphrase)
                _publish(draft, path)
            finally:
                draft.unlink(missing_ok=True)
        return cls(path, passphrase)

    def reading(self) -> AbstractContextManager[Connection]:
        """Everything read inside sees one state of the file."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """Everything written inside is on disk at the end, or none of it is."""
        return self._transaction("BEGIN IMMEDIATE")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._lock, _explained(self.path):
            self._connection.execute(begin)
            try:
                yield self._connection
                self._connection.execute("COMMIT")
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")


def check_file(path: Path) -> None:
    """Refuses what can be told from a database without the passphrase."""
    # By size alone: closing any handle to the file would drop the locks that this process holds on it.
    with _explained(path):
        if not path.exists():
            raise StorageError(f"There is no database at {path}. Check the path, or enroll someone first.")
        size = path.stat().st_size
        if not path.is_file() or size == 0 or size % PAGE_BYTES:
            raise _foreign(path)


def _foreign(path: Path) -> StorageError:
    return StorageError(f"{path} is not a Crease database, or is cut short. Choose another file.")


def _connect(path: Path, passphrase: str) -> Connection:
    connection = sqlcipher3.connect(
        f"{path.absolute().as_uri()}?mode=rw",
        uri=True,
        timeout=BUSY_TIMEOUT_S,
        isolation_level=None,
        check_same_thread=False,
    )
    connection.execute("PRAGMA cipher_log_level = NONE")  # or a wrong key is also logged to stderr
    connection.execute(f"PRAGMA key = {_key_literal(passphrase)}")
    return connection


def _key_literal(passphrase: str) -> str:
    if not passphrase:  # SQLCipher would take it to mean no encryption
        raise WrongPassphraseError("The passphrase is empty. Type one.")
    # Keyboards differ in how they compose accents. A pragma takes no bound parameter, and no NUL.
    text = unicodedata.normalize("NFC", passphrase).encode(errors="backslashreplace").decode()
    return "'" + text.replace("\0", "\\0").replace("'", "''") + "'"


def _format_of(connection: Connection, path: Path) -> int:
    try:
        (application_id,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
    except sqlcipher3.DatabaseError as error:
        if "not a database" not in str(error):
            raise
        if _is_unencrypted(path):
            raise _foreign(path) from error
        raise WrongPassphraseError(
            f"Wrong passphrase for {path}, or it is not a Crease database. Check both and try again."
        ) from error
    if application_id != schema.APPLICATION_ID:
        raise _foreign(path)
    if version > len(schema.MIGRATIONS):
        raise StorageError(f"{path} was written by a newer Crease (format {version}). Update Crease.")
    return version


def _is_unencrypted(path: Path) -> bool:
    connection = sqlcipher3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlcipher3.DatabaseError:
        return False
    finally:
        connection.close()
    return True


def _migrate(connection: Connection) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    for reached, step in enumerate(schema.MIGRATIONS[version:], version + 1):
        for statement in step:
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {reached}")


def _write_empty(path: Path, passphrase: str) -> None:
    connection = _connect(path, passphrase)
    try:
        connection.execute("BEGIN")
        connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        _migrate(connection)
        connection.execute("COMMIT")
        connection.execute("PRAGMA journal_mode = WAL")
    finally:
        connection.close()


def _publish(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)  # unlike a rename, never replaces a file
    except OSError:
        if not path.exists():  # FAT, as on USB sticks, has no hard links
            draft.rename(path)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlcipher3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StorageError(f"Cannot use the database {path}: {cause}. {_advice(str(error))}") from error


def _advice(cause: str) -> str:
    if "locked" in cause:
        return "Another program is writing to it. Try again when that is done."
    if "malformed" in cause or "not a database" in cause:
        return "The file is damaged. Go back to a copy of it."
    return "Check that the disk has room and that you may write to the file and its folder."
