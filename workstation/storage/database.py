"""The encrypted file: creating it, opening it, and transactions on it."""

import os
import tempfile
import threading
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Literal, TypeAlias
from urllib.parse import quote

import sqlcipher3

from workstation.storage import files, schema
from workstation.storage.errors import DamagedError, InUseError, StorageError, WrongPassphraseError
from workstation.support.progress import Progress
from workstation.support.translation import tr

Connection: TypeAlias = Any  # sqlcipher3 has no type hints
# "read" and "as_stored" leave the file and its folder as they are. "read" shows an older format through a
# migrated copy; "as_stored" and "alone" show it as it is, to queries that hold for every format.
Access = Literal["shared", "alone", "read", "as_stored"]

PAGE_BYTES = 4096
BUSY_TIMEOUT_S = 30.0  # how long to wait for another program's write
_ALONE_TIMEOUT_MS = 500
_PAGES_A_STEP = 2048
_PRIMARY_CODE_MASK = 0xFF  # the higher bits of an extended result code tell of variants
_BUSY_CODES = (sqlcipher3.SQLITE_BUSY, sqlcipher3.SQLITE_LOCKED)
_DAMAGE_CODES = (sqlcipher3.SQLITE_CORRUPT, sqlcipher3.SQLITE_NOTADB)

_PRAGMAS = (
    "synchronous = FULL",  # what was confirmed survives a power cut
    "secure_delete = ON",
    "temp_store = MEMORY",  # temporary files would not be encrypted
    "foreign_keys = ON",
)


class Database:
    """One connection, which threads take turns at. The queries live in the modules beside this one."""

    def __init__(
        self, path: Path, passphrase: str, access: Access = "shared", *, scratch: Path | None = None
    ) -> None:
        """Opens an existing database. Any other file is refused and left as it is.

        `scratch` is a folder with room for a migrated copy, by default the temporary one.
        """
        self.path = path
        self.passphrase = passphrase
        self._scratch = scratch
        self._lock = threading.RLock()
        self._until_closed = ExitStack()
        self._open(access)

    @classmethod
    def create(cls, path: Path, passphrase: str) -> "Database":
        """The file appears whole or not at all. If another program got there first, opens that one."""
        with explained(path), files.draft_beside(path) as draft:
            _write_empty(draft, passphrase)
            files.publish(draft, path)
        return cls(path, passphrase)

    def reader(self) -> "closing[Database]":
        """A connection of its own, for long work that must not hold up the others."""
        return closing(Database(self.path, self.passphrase, "read", scratch=self._scratch))

    def reading(self) -> AbstractContextManager[Connection]:
        """Everything read inside sees one state of the file."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """Everything written inside is on disk at the end, or none of it is."""
        return self._transaction("BEGIN IMMEDIATE")

    def revision(self) -> tuple[int, int]:
        """It differs after a write by this program or any other."""
        with self.reading() as connection:
            return connection.execute("PRAGMA data_version").fetchone()[0], connection.total_changes

    def empty_wal(self, wait_s: float = 0) -> bool:
        """Overwrites old pages in the file and cuts off the WAL. False while a reader needs them."""
        with self._lock, explained(self.path):
            self._connection.execute(f"PRAGMA busy_timeout = {wait_s * 1000:.0f}")
            try:
                return not self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            finally:
                self._connection.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_S * 1000:.0f}")

    def copy_to(self, draft: Path, passphrase: str, progress: Progress | None = None) -> None:
        """Fills an empty file with one state of this one, whatever others write meanwhile."""

        def report(_status: int, left: int, total: int) -> None:
            if progress:
                progress(total - left, total)

        with self.reading() as source:
            source.execute("PRAGMA schema_version")  # the first read fixes the state
            with (
                explained(draft.parent, tr("Cannot copy the database to {path}: {cause}.")),
                closing(_connect(draft, passphrase)) as copy,
            ):
                source.backup(copy, pages=_PAGES_A_STEP, progress=report)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Shuts out other programs and threads, then opens whichever file has the path. Raises InUseError."""
        with self._lock:
            self.close()
            try:
                self._open("alone")
                yield
            finally:
                self.close()
                self._open("shared")

    def close(self) -> None:
        with self._lock, self._until_closed:
            self._connection.close()

    def _open(self, access: Access) -> None:
        path = self.path
        check_file(path)
        with explained(path):
            found = path.stat()
            only_reads = access in ("read", "as_stored")
            if not only_reads:
                files.unlock_companions(path)
            # Without a WAL nobody has the file open, and reading it the usual way would leave one behind.
            is_read_only = only_reads or (access == "shared" and not files.is_writable(path))
            is_idle = is_read_only and not files.companion(path, "-wal").exists()
            self._idle_since_ns = found.st_mtime_ns if is_idle else None
            mode = "immutable=1" if is_idle else "mode=ro" if only_reads else "mode=rw"
            self._connection = _connect(path, self.passphrase, mode)
            try:
                if access == "alone":
                    _take_alone(self._connection, path)
                    files.held_alone[path.resolve()] = self.close
                    self._until_closed.callback(files.held_alone.pop, path.resolve())
                is_current = _format_of(self._connection, path) == len(schema.MIGRATIONS)
                if not os.path.samestat(found, path.stat()):
                    raise StorageError(
                        tr("Another program has just replaced {path}. Try again.").format(path=path)
                    )
                if not is_read_only:
                    self._connection.execute("PRAGMA journal_mode = WAL")  # readers do not block the writer
                for pragma in _PRAGMAS:
                    self._connection.execute(f"PRAGMA {pragma}")
                if is_current or access in ("alone", "as_stored"):
                    return
                if is_read_only:
                    self._turn_to_migrated_copy()
                else:
                    with self.writing() as connection:
                        _migrate(connection)
            except BaseException:
                self.close()
                raise

    def _turn_to_migrated_copy(self) -> None:
        """The copy goes with the connection. Where it can lose its name while open, no crash leaves it."""
        place = (self._scratch or Path(tempfile.gettempdir())) / "crease-migrated.db"
        with explained(place.parent, tr("Cannot write a migrated copy to {path}: {cause}.")):
            draft = self._until_closed.enter_context(files.draft_beside(place))
            self.copy_to(draft, self.passphrase)
            with closing(Database(draft, self.passphrase)) as migrated:
                migrated.empty_wal()
            self._connection.close()
            self._connection = _connect(draft, self.passphrase, "immutable=1")
            self._connection.execute("PRAGMA temp_store = MEMORY")
            if files.CAN_REMOVE_OPEN_FILES:
                self._until_closed.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._lock, explained(self.path):
            self._connection.execute(begin)
            try:
                yield self._connection
                self._connection.execute("COMMIT")
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")
            if self._idle_since_ns not in (None, self.path.stat().st_mtime_ns):
                raise StorageError(
                    tr("Another program changed {path} while it was read. Try again.").format(path=self.path)
                )


def check_unused(path: Path) -> None:
    """Needs no passphrase, and works on a damaged file. Raises InUseError."""
    if path.exists() and files.companion(path, "-wal").exists():
        with explained(path), closing(_connect(path, "any")) as connection:
            _take_alone(connection, path)


def is_plainly_damaged(path: Path, passphrase: str) -> bool:
    """Of an unused file that the passphrase does not open. False if another passphrase might."""
    with explained(path):
        with path.open("rb") as file:
            first_page = file.read(PAGE_BYTES)
        if len(zlib.compress(first_page)) < PAGE_BYTES:  # what is encrypted does not compress
            return True
        with closing(_connect(path, passphrase, "immutable=1")) as connection:
            failed_pages = sum(1 for _ in connection.execute("PRAGMA cipher_integrity_check"))
        return 0 < failed_pages < path.stat().st_size // PAGE_BYTES  # a wrong key fails on every page


def _take_alone(connection: Connection, path: Path) -> None:
    """Every open connection holds a shared lock, even while it does nothing."""
    connection.execute(f"PRAGMA busy_timeout = {_ALONE_TIMEOUT_MS}")
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    try:
        connection.execute("PRAGMA schema_version")
    except sqlcipher3.DatabaseError as error:  # a wrong key or damage is for the next query to report
        if _code_of(error) in _BUSY_CODES:
            raise InUseError(
                tr("Another program has {path} open. Close it, then try again.").format(path=path)
            ) from error


def check_file(path: Path) -> None:
    """Refuses what can be told from a database without the passphrase."""
    # By size alone: closing any handle to the file would drop the locks that this process holds on it.
    with explained(path):
        if not path.exists():
            raise StorageError(
                tr("There is no database at {path}. Check the path, or enroll someone first.").format(
                    path=path
                )
            )
        size = path.stat().st_size
        if not path.is_file() or size == 0 or size % PAGE_BYTES:
            raise _foreign(path)


def _foreign(path: Path) -> StorageError:
    return DamagedError(
        tr("{path} is not a Crease database, or is cut short. Choose another file.").format(path=path)
    )


def _connect(path: Path, passphrase: str, mode: str = "mode=rw") -> Connection:
    name = quote(os.fsencode(path.absolute()), safe="")  # SQLite refuses the usual URI of a Windows share
    connection = sqlcipher3.connect(
        f"file:{name}?{mode}",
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
        raise WrongPassphraseError(tr("The passphrase is empty. Type one."))
    # Keyboards differ in how they compose accents. A pragma takes no bound parameter, and no NUL.
    text = unicodedata.normalize("NFC", passphrase).encode(errors="backslashreplace").decode()
    return "'" + text.replace("\0", "\\0").replace("'", "''") + "'"


def _format_of(connection: Connection, path: Path) -> int:
    try:
        (application_id,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
    except sqlcipher3.DatabaseError as error:
        if _code_of(error) != sqlcipher3.SQLITE_NOTADB:
            raise
        if _is_unencrypted(path):
            raise _foreign(path) from error
        raise WrongPassphraseError(
            tr(
                "Wrong passphrase for {path}, or it is not a Crease database. Check both and try again."
            ).format(path=path)
        ) from error
    if application_id != schema.APPLICATION_ID:
        raise _foreign(path)
    if version > len(schema.MIGRATIONS):
        raise StorageError(
            tr("{path} was written by a newer Crease (format {version}). Update Crease.").format(
                path=path, version=version
            )
        )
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


@contextmanager
def explained(path: Path, wording: str = "") -> Iterator[None]:
    """`wording` says what failed, with the placeholders `path` and `cause`."""
    try:
        yield
    except (sqlcipher3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        kind = DamagedError if _code_of(error) in _DAMAGE_CODES else StorageError
        wording = wording or tr("Cannot use the database {path}: {cause}.")
        raise kind(f"{wording.format(path=path, cause=cause)} {_advice(_code_of(error))}") from error


def _code_of(error: Exception) -> int:
    """SQLite's primary result code, or 0 for an error that is not SQLite's own."""
    return getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE_MASK


def _advice(code: int) -> str:
    if code in _BUSY_CODES:
        return tr("Another program is writing to it. Try again when that is done.")
    if code in _DAMAGE_CODES:
        return tr("The file is damaged. Go back to a copy of it.")
    return tr("Check that the disk has room and that you may write to the file and its folder.")
