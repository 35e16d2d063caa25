"""The jobs of the Database menu. They run above whichever page is in view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from workstation.storage.errors import WrongPassphraseError
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.workers import Worker
from workstation.ui.database import dialogs
from workstation.ui.database.audit_log import AuditLog
from workstation.ui.pages.subjects.dialogs import copy_lines
from workstation.ui.widgets.dialogs import ListSheet, choose_path, confirm
from workstation.ui.widgets.job_bar import JobBar, Reply
from workstation.workflows.access.passphrase_change import KeyringState, change_passphrase
from workstation.workflows.access.roles import Duty, is_supervisor, refusal_of
from workstation.workflows.desk import Desk
from workstation.workflows.exports.exporting import Export, export
from workstation.workflows.exports.file_names import unused_dated_path
from workstation.workflows.maintenance.backup import Backup, backup
from workstation.workflows.maintenance.checking import CheckReport, check, check_copy
from workstation.workflows.maintenance.merge_erasures import ErasedThere
from workstation.workflows.maintenance.merging import MergeReport, merge
from workstation.workflows.typed_text import clean_text


def _shown(path: Path) -> str:
    return clean_text(str(path))


class _UnaskedError(Exception):
    """Calls a merge off before it has begun, so that the window can ask."""

    def __init__(self, listed: list[ErasedThere]) -> None:
        super().__init__()
        self.listed = listed


class DatabaseBar(JobBar):
    restore_wanted = Signal(Path, str)  # a backup that has passed its check, and its passphrase

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._log_reader = Worker(self)
        self._details: list[str] = []  # of the last result; they may name people

    def handlers(self, *, is_demo: bool) -> Handlers:
        handlers: Handlers = {
            "audit_log": lambda: AuditLog(self.window(), self._desk, self._log_reader).open()
        }
        if self.busy:
            return handlers
        handlers |= {"check": self._check, "export_all": partial(self.export, None)}
        if is_demo:  # it is thrown away, and nobody knows its passphrase
            return handlers
        databases = tr("Crease databases") + " (*.db)"
        return handlers | {
            "backup": partial(choose_path, self, tr("Back up into a folder"), self._back_up),
            "restore": partial(choose_path, self, tr("Restore a backup"), self._vet, databases),
            "merge_database": partial(choose_path, self, tr("Merge a database"), self._ask_merge, databases),
            "passphrase": lambda: dialogs.NewPassphraseDialog(self.window(), self._desk, self._rekey).open(),
        }

    def forget_erased(self) -> None:
        if self._details and not self.busy:
            self._details = []
            self.say(self.status.text(), (tr("Close"), self.dismiss))

    def forget_last_operator(self) -> None:
        """A job that they started goes on."""
        self._details = []
        if not self.busy:
            self.dismiss()

    def export(self, subject_key: int | None) -> None:
        def start(parent_folder: Path) -> None:
            folder = unused_dated_path(parent_folder, "crease-export")
            self.run(
                tr("Exporting"),
                partial(export, self._desk, folder, subject_key, self.job.report),
                partial(done, folder),
            )

        def done(folder: Path, result: Export) -> None:
            text = tr(
                "Exported to {folder}, not encrypted. Subjects: {0.subject_count:,}. Images: "
                "{0.image_count:,}."
            )
            self._conclude(text.format(result, folder=_shown(folder)))

        choose_path(self, tr("Export into a folder"), start)

    def _back_up(self, folder: Path) -> None:
        def done(made: Backup) -> None:
            text = tr(
                "Backed up to {path}, encrypted and checked. Subjects: {0.subject_count:,}. Samples: "
                "{0.sample_count:,}."
            )
            unlogged = tr("The database could not note it, so an erasure will not list this copy.")
            self._conclude(
                text.format(made, path=_shown(made.path)) + ("" if made.is_logged else f" {unlogged}")
            )

        self.run(tr("Backing up"), partial(backup, self._desk, folder, self.job.report), done)

    def _check(self) -> None:
        def done(result: CheckReport) -> None:
            sound = tr("The database is sound. Subjects: {0.subject_count:,}. Samples: {0.sample_count:,}.")
            damaged = tr(
                "The check found problems: {count:,}. Keep this file, and restore a backup if they matter."
            )
            text = damaged if result.problems else sound
            self._conclude(text.format(result, count=len(result.problems)), result.problems)

        self.run(tr("Checking"), partial(check, self._desk, self.job.report), done)

    def _rekey(self, current: str, new: str) -> None:
        def done(keyring: KeyringState) -> None:
            remark = {
                "unused": "",
                "updated": tr("The keyring has the new one."),
                "outdated": tr("The keyring refused the new one, so Crease will ask at the next start."),
            }[keyring]
            self._conclude(tr("The passphrase is changed. Earlier backups keep the old one.") + f" {remark}")

        job = partial(change_passphrase, self._desk, current, new, new, self.job.report)
        self.run(tr("Changing the passphrase; the desk waits"), job, done)

    def _ask_merge(self, path: Path) -> None:
        text = tr(
            "The people in {path} are added here. It cannot be undone. If that desk has erased somebody who "
            "is enrolled here, you are asked first. That file stays as it is."
        )
        confirm(
            self.window(),
            tr("Merge this database?"),
            text.format(path=_shown(path)),
            tr("Merge"),
            lambda: self._merge(path),
        )

    def _merge(
        self,
        path: Path,
        passphrase: str | None = None,
        shown: list[ErasedThere] | None = None,
        erases: bool = False,
    ) -> None:
        def agrees(listed: list[ErasedThere]) -> bool:
            if listed != shown:
                raise _UnaskedError(listed)
            return erases

        def stopped(error: BaseException) -> None:
            if not is_supervisor(self._desk):  # the desk was handed over meanwhile
                self.complain(refusal_of(Duty.MERGE) if isinstance(error, _UnaskedError) else error)
            elif isinstance(error, _UnaskedError):
                self.dismiss()
                again = partial(self._merge, path, passphrase, error.listed)
                dialogs.ErasedThereDialog(self.window(), error.listed, again).open()
            else:
                self._retry(self._merge, path, error)

        job = partial(merge, self._desk, path, self.job.report, passphrase=passphrase, agrees=agrees)
        self.run(tr("Merging"), job, self._merged, stopped)

    def _merged(self, result: MergeReport) -> None:
        text = tr(
            "Merged. New subjects: {0.added_subjects:,}. New samples: {0.added_samples:,}. "
            "Samples updated: {0.updated_samples:,}. Erased here: {0.erased_here:,}. "
            "Left out as erased: {0.left_out:,}. Id clashes: {clashes:,}. Likely duplicates: {duplicates:,}. "
            "Disagreements: {conflicts:,}."
        )
        counts = {name: len(getattr(result, name)) for name in ("clashes", "duplicates", "conflicts")}
        clash = tr("The id {0} was taken, so that desk’s subject is {1} here.")
        alike = tr("{0} and {1} look like one hand. Decide under Subjects, Likely duplicates.")
        joined = tr("{0} is now part of {1}, as at the other desk. You can undo it on that record.")
        kept = tr("Erased there, and kept here: {0}")
        left_out = tr("Samples left out, because they are an erased person’s: {0:,}.")
        details = [
            *(clash.format(*ids) for ids in result.clashes),
            *(joined.format(*ids) for ids in result.joined),
            *(alike.format(*ids) for ids in result.duplicates),
            *result.conflicts,
            *(kept.format(it) for it in dialogs.erased_there_lines(result.not_erased)),
            *([left_out.format(result.left_out_samples)] if result.left_out_samples else []),
            *(
                tr("Still holds an erased person: {copy}").format(copy=it)
                for it in copy_lines(result.erased_copies)
            ),
        ]
        self._conclude(text.format(result, **counts), details)

    def _vet(self, path: Path, passphrase: str | None = None) -> None:
        """Before the window closes for the restore."""

        def ask(found: CheckReport) -> None:
            if found.problems:
                self._conclude(tr("That backup failed its check, so nothing is restored."), found.problems)
                return
            if not is_supervisor(self._desk):  # the desk was handed over during the check
                self.complain(refusal_of(Duty.RESTORE))
                return
            self.dismiss()
            text = tr(
                "{path} takes the place of this database (subjects: {0.subject_count:,}; samples: "
                "{0.sample_count:,}). "
                "What was stored since then stays only in the present file, which is kept beside it. "
                "People erased since stay erased. The window closes meanwhile, and running jobs stop."
            ).format(found, path=_shown(path))
            wanted = partial(self.restore_wanted.emit, path, secret)
            confirm(self.window(), tr("Restore this backup?"), text, tr("Restore"), wanted)

        secret = passphrase or self._desk.database.passphrase
        job = partial(check_copy, path, secret, self.job.report)
        self.run(tr("Checking the backup"), job, ask, partial(self._retry, self._vet, path))

    def _retry(self, again: Callable[[Path, str], None], path: Path, error: BaseException) -> None:
        if isinstance(error, WrongPassphraseError) and is_supervisor(self._desk):
            self.dismiss()
            dialogs.OtherPassphraseDialog(self.window(), path, partial(again, path)).open()
        else:
            self.complain(error)

    def _conclude(self, text: str, details: list[str] | None = None) -> None:
        self._details = details or []
        show: Reply = tr("Details"), lambda: ListSheet(self.window(), tr("Details"), self._details).open()
        self.report(text, *([show] if details else []))
