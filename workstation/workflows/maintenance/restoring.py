"""Putting a backup in the place of a database."""

from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from workstation.storage import accounts, audit, copies, files, unfinished_import
from workstation.storage.accounts import Account
from workstation.storage.database import Database, check_unused, explained, is_plainly_damaged
from workstation.storage.errors import DamagedError, InUseError, StorageError, WrongPassphraseError
from workstation.storage.people import erasure, joins, record_ids, roster, subjects
from workstation.storage.records import Copy
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows.access import failed_unlocks, hints, seat
from workstation.workflows.access.roles import Duty, refusal_of, require
from workstation.workflows.desk import Desk, login_name
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.file_names import unused_dated_path
from workstation.workflows.maintenance.backup import checked_copy
from workstation.workflows.maintenance.checking import check_copy
from workstation.workflows.maintenance.shared_erasures import Survivors, carry_out, part_from_erased, reach_of

# "kept" are the old file's, or none on either side. The others mean that the old file could not give any.
AccountsAfter = Literal["kept", "of_backup", "lost"]


class MayBeSoundError(RefusedError):
    """The database does not open, and shows no damage. Its erasures would be lost with it."""


@dataclass(frozen=True)
class Restoration:
    passphrase: str = field(repr=False)  # of the restored file
    kept: Path | None  # the old file, if there was one
    subject_count: int
    erased_count: int  # in the backup, and erased since
    knows_erasures: bool  # False if there was no old file that could be read
    accounts: AccountsAfter = "kept"


@dataclass
class _Legacy:
    """What must outlive the old file."""

    opened: bool = False
    error: StorageError | None = None
    accounts: list[Account] | None = None  # None if they cannot be read, or were never on
    tombstones: set[str] | None = None
    survivors: Survivors = field(default_factory=lambda: Survivors(set(), set()))
    separations: set[joins.Separation] = field(default_factory=set)
    roster_ids: set[str] = field(default_factory=set)
    copies: list[tuple[Copy, bool, list[str]]] = field(default_factory=list)


def restore(
    db_path: Path,
    backup_path: Path,
    passphrase: str,
    progress: Progress | None = None,
    *,
    backup_passphrase: str | None = None,
    by: Desk | Literal["passphrase", "keyring"] = "passphrase",
    replaces_unopened: bool = False,
) -> Restoration:
    """Close the desk first. The current passphrase stays, if it opens the old file, and so do its accounts.

    `by` is the closed desk of whoever restores, or else says where `passphrase` came from.
    Raises WrongPassphraseError only for the backup, InUseError, StorageError and RefusedError:
    a MayBeSoundError unless `replaces_unopened`.
    """
    if isinstance(by, Desk):
        require(by, Duty.RESTORE)
    if db_path.is_dir():
        raise RefusedError(tr("{db_path} is a folder. Name the database file.").format(db_path=db_path))
    if db_path.exists() and backup_path.exists() and db_path.samefile(backup_path):
        raise RefusedError(
            tr("{backup_path} is the database itself. Choose a backup.").format(backup_path=backup_path)
        )
    backup_passphrase = backup_passphrase or passphrase
    if problems := check_copy(backup_path, backup_passphrase, progress).problems:
        raise RefusedError(
            tr("{backup_path} failed its check. {problem} Choose another backup.").format(
                backup_path=backup_path, problem=problems[0]
            )
        )
    with ExitStack() as stack, explained(db_path):
        tried = {passphrase, backup_passphrase} - {""}
        legacy = _hold_old_file(stack, db_path, passphrase)
        if not legacy.opened and passphrase != backup_passphrase:  # the first may have been mistyped
            passphrase = backup_passphrase
            legacy = _hold_old_file(stack, db_path, passphrase)
        if not legacy.opened and not replaces_unopened:
            _check_beyond_use(db_path, legacy.error, tried)
        draft = stack.enter_context(files.draft_beside(db_path))
        with closing(Database(backup_path, backup_passphrase, "as_stored")) as source:
            checked_copy(source, draft, passphrase, progress)
        kept = _place_to_keep(db_path.resolve()) if db_path.exists() else None
        with closing(Database(draft, passphrase)) as restored:
            accounts_after, has_accounts = _carry_accounts(restored, legacy, db_path)
            operator = _restorer(by, is_guarded=has_accounts or accounts_after == "lost")
            erased, left = _catch_up(restored, legacy, backup_path, kept, operator)
            restored.empty_wal()
        if not legacy.opened:
            check_unused(db_path)
        files.swap(draft, db_path, kept)
    hints.note_accounts(db_path, are_on=has_accounts)
    return Restoration(passphrase, kept, left, erased, legacy.tombstones is not None, accounts_after)


def accounts_remark(after: AccountsAfter) -> str:
    return {
        "kept": "",
        "of_backup": tr("The accounts and passwords are those of the backup. Check them."),
        "lost": tr("The accounts could not be read, and the backup has none. Set them up again."),
    }[after]


def _carry_accounts(restored: Database, legacy: _Legacy, db_path: Path) -> tuple[AccountsAfter, bool]:
    """Also returns whether accounts are on."""
    with restored.writing() as connection:
        if legacy.accounts is not None:
            accounts.replace_all(connection, legacy.accounts)
            return "kept", bool(legacy.accounts)
        if accounts.are_on(connection):
            return "of_backup", True
    return "lost" if hints.has_accounts(db_path) else "kept", False


def _restorer(by: Desk | Literal["passphrase", "keyring"], *, is_guarded: bool) -> str:
    """Their name in the log. Raises NotAllowedError."""
    if isinstance(by, Desk):
        return by.operator
    if is_guarded and by == "keyring":
        raise refusal_of(Duty.RESTORE)
    return seat.marked(login_name(), by) if is_guarded else login_name()


def _hold_old_file(stack: ExitStack, path: Path, passphrase: str) -> _Legacy:
    legacy = _Legacy()
    try:
        old = stack.enter_context(closing(Database(path, passphrase, "alone")))
        legacy.opened = True
        with suppress(DamagedError), old.reading() as connection:  # apart: either may be the damaged one
            legacy.accounts = accounts.to_carry_over(connection)
        with old.reading() as connection:
            legacy.tombstones = erasure.tombstones(connection)
            legacy.roster_ids = roster.ids(connection)
            legacy.copies = copies.described(connection)
            legacy.separations = joins.separations(connection)
            legacy.survivors = Survivors.of(connection, legacy.tombstones)
        old.empty_wal()
    except InUseError:
        raise
    except StorageError as error:  # a lost or damaged file is the usual reason for a restore
        legacy.error = error
    return legacy


def _check_beyond_use(path: Path, error: StorageError | None, passphrases: set[str]) -> None:
    if not path.exists() or isinstance(error, DamagedError):
        return
    check_unused(path)
    cause = str(error)
    if isinstance(error, WrongPassphraseError):
        if any(is_plainly_damaged(path, it) for it in passphrases):
            return
        failed_unlocks.note(path)
        cause = tr("The passphrase does not open {path}. Give its own passphrase.").format(path=path)
    raise MayBeSoundError(
        tr(
            "{cause} That file may be sound, and replacing it unread would bring back everybody who "
            "was erased since the backup."
        ).format(cause=cause)
    )


def _catch_up(
    restored: Database, legacy: _Legacy, backup_path: Path, kept: Path | None, operator: str
) -> tuple[int, int]:
    """Returns how many subjects were erased, and how many are left."""
    with restored.writing() as connection:
        audit.add(connection, operator, "restore", "", None, None)
        for copy, is_whole, held in [*legacy.copies, *copies.described(connection)]:
            copies.adopt(connection, copy, is_whole, record_ids.subject_keys(connection, held))
        copies.settle(connection, copies.add(connection, "backup", backup_path))
        if kept:
            copies.settle(connection, copies.add(connection, "replaced", kept))
        tombstones = legacy.tombstones or set()
        if tombstones - erasure.tombstones(connection):
            # Someone who was enrolled after the backup, and then erased, has no record here to be found by.
            roster.keep_only(connection, legacy.roster_ids)
            unfinished_import.set_plan(connection, None)
        part_from_erased(connection, operator, legacy.separations, tombstones)
        reach = reach_of(connection, tombstones - erasure.tombstones(connection), legacy.survivors)
        carry_out(connection, operator, reach, legacy.survivors)
        erasure.add_tombstones(connection, tombstones)
        copies.forget_unheld(connection)
        return len(reach.subject_keys), subjects.count(connection)


def _place_to_keep(path: Path) -> Path:
    return unused_dated_path(path.parent, f"{path.stem}-before-restore", path.suffix)
