"""What can be done to a record: each asks first, works in the background and reports in the bar."""

from collections.abc import Callable
from functools import partial

from workstation.storage.records import Copy, Sample, Subject
from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.pages.pair import stored_record
from workstation.ui.pages.subjects import dialogs
from workstation.ui.pages.subjects.listing import title_of
from workstation.ui.widgets.dialogs import ListSheet, confirm
from workstation.ui.widgets.job_bar import JobBar, Reply
from workstation.workflows.desk import Desk
from workstation.workflows.recognition import duplicates
from workstation.workflows.recognition.screening import is_strong
from workstation.workflows.subjects import detail_editing, erasure, record_merging, subject_editing
from workstation.workflows.subjects.subject_editing import SubjectRecord, record_consent


class Deeds(JobBar):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._errands = Worker(self)
        self.names_people = False  # in what it says now

    def _tell(self, text: str, *replies: Reply) -> None:
        self.report(text, *replies)
        self.names_people = True

    def complain(self, error: BaseException) -> None:
        super().complain(error)
        self.names_people = True

    def forget(self) -> None:
        if self.names_people and not self.busy:
            self.dismiss()

    def record_consent(self, record: SubjectRecord) -> None:
        def store(purpose: str) -> None:
            self._do(
                partial(record_consent, self._desk, record.subject.key, purpose), tr("Consent recorded.")
            )

        usual = record.consents[-1].purpose if record.consents else ""
        dialogs.ConsentDialog(self.window(), record.subject, usual, store).open()

    def move_sample(self, sample: Sample) -> None:
        def store(target: Subject) -> None:
            text = tr("The sample went from {source} to {target}.")
            job = partial(subject_editing.move_sample, self._desk, sample.key, target.key)
            self._do(job, text.format(source=sample.subject_id, target=title_of(target)))

        question = tr("It is stored under {subject}. Whose hand is it?").format(subject=sample.subject_id)
        words = tr("Move this sample"), question, tr("Move")
        dialogs.PickDialog(self.window(), self._desk, words, sample.subject_id, store).open()

    def merge_with_another(self, subject: Subject) -> None:
        question = tr("Which other record is also {subject}?").format(subject=title_of(subject))
        words = tr("Merge two records"), question, tr("Next")
        dialogs.PickDialog(self.window(), self._desk, words, subject.id, partial(self._merge, subject)).open()

    def decide(self, pair: duplicates.DuplicatePair, is_same: bool) -> None:
        if is_same:
            self._merge(pair.first, pair.second)
        else:
            text = tr("{first} and {second} are two people, and will not be flagged again.")
            if is_strong(pair.score):
                text = tr(
                    "{first} and {second} are judged two people. They are so alike that they stay listed."
                )
            job = partial(duplicates.record_different, self._desk, pair)
            self._do(job, text.format(first=pair.first.id, second=pair.second.id))

    def _merge(self, one: Subject, other: Subject) -> None:
        def compare() -> dialogs.ComparedHands | None:
            if (hands := record_merging.compare_hands(self._desk, one.key, other.key)) is None:
                return None
            first = stored_record(self._desk, one, hands.sample_keys[0])
            second = stored_record(self._desk, other, hands.sample_keys[1])
            return dialogs.ComparedHands((first, second), hands.differ)

        def ask(hands: dialogs.ComparedHands | None) -> None:
            self.dismiss()
            store = partial(self._store_merge, was_warned=bool(hands and hands.differ))
            dialogs.MergeDialog(self.window(), one, other, hands, store).open()

        self.run(tr("Comparing the hands"), compare, ask, can_cancel=False)

    def _store_merge(self, kept: Subject, absorbed: Subject, *, was_warned: bool) -> None:
        keys = kept.key, absorbed.key
        job = partial(record_merging.merge_subjects, self._desk, *keys, though_hands_differ=was_warned)
        text = tr("{absorbed} is now part of {kept}.").format(absorbed=absorbed.id, kept=kept.id)
        self._do(job, text, (tr("Undo"), partial(self._undo_merge, *keys)))

    def ask_undo_merge(self, record: SubjectRecord) -> None:
        if record.last_merge and not self.busy:
            dialog = dialogs.UndoMergeDialog(self.window(), record.subject, record.last_merge)
            dialog.accepted.connect(
                partial(self._undo_merge, record.subject.key, record.last_merge.absorbed.key)
            )
            dialog.open()

    def _undo_merge(self, kept_key: int, absorbed_key: int) -> None:
        def done(back: Subject) -> None:
            self._tell(tr("{subject} is a record of its own again.").format(subject=title_of(back)))

        job = partial(record_merging.undo_merge, self._desk, kept_key, absorbed_key)
        self.run(tr("Storing"), job, done, can_cancel=False)

    def erase(self, subject: Subject) -> None:
        def job() -> tuple[erasure.Erasure, list[str]]:
            mentioned_by = erasure.subjects_mentioning(self._desk, subject.key)
            return erasure.erase(self._desk, subject.key), mentioned_by

        def run() -> None:
            self.run(tr("Erasing"), job, lambda done: self._erased(*done), can_cancel=False)

        def ask(copies: list[Copy]) -> None:
            dialog = dialogs.EraseDialog(self.window(), subject, copies)
            dialog.accepted.connect(run)
            dialog.open()

        self._errands.replace(partial(erasure.copies_holding, self._desk, subject.key), ask, self.complain)

    def _erased(self, result: erasure.Erasure, mentioned_by: list[str]) -> None:
        def list_copies() -> None:
            ListSheet(
                self.window(), tr("Copies that still hold them"), dialogs.copy_lines(result.copies)
            ).open()

        def list_mentions() -> None:
            ListSheet(self.window(), tr("Subjects whose notes or labels to check"), mentioned_by).open()

        replies: list[Reply] = []
        text = tr("Erased, with their samples ({count}).").format(count=result.sample_count)
        if not result.is_wiped:
            text += " " + tr("The last traces go once the backup or check under way has ended.")
        if result.copies:
            text += " " + tr("Earlier copies that still hold them: %n.", "", len(result.copies))
            replies.append((tr("Show the copies"), list_copies))
        if result.unassigned_count:
            unassigned = tr("Pictures with no subject, which may show them: {count:,}. Check them on Review.")
            text += f" {unassigned.format(count=result.unassigned_count)}"
        if mentioned_by:
            mentions = tr("Subjects whose notes or labels hold their id or name: {count}.")
            text += f" {mentions.format(count=len(mentioned_by))}"
            replies.append((tr("Show the subjects"), list_mentions))
        self.names_people = False
        self.report(text, *replies)

    def remove_field(self, title: str) -> None:
        def remove() -> None:
            job = partial(detail_editing.remove_column, self._desk, title)
            self._do(job, tr('The field "{title}" is removed.').format(title=title))

        text = tr('"{title}" leaves every record and the roster. A roster with that column brings it back.')
        if not self.busy:
            confirm(self.window(), tr("Remove this field?"), text.format(title=title), tr("Remove"), remove)

    def set_retention(self) -> None:
        def store(days: int | None) -> None:
            text = tr(
                "People are due for erasure {days:,} days after their latest consent.",
                "People are due for erasure {days:,} day after their latest consent.",
                days or 0,
            )
            said = text.format(days=days) if days else tr("People are kept without limit.")
            self._do(partial(erasure.set_retention_days, self._desk, days), said)

        def ask(days: int | None) -> None:
            dialogs.RetentionDialog(self.window(), days, store).open()

        self._errands.replace(partial(erasure.retention_days, self._desk), ask, self.complain)

    def find_duplicates(self) -> None:
        def done(pairs: list[duplicates.DuplicatePair]) -> None:
            self.report(
                tr("Every sample is compared. Likely duplicates: {count:,}.").format(count=len(pairs))
            )

        self.run(tr("Comparing"), partial(duplicates.find_duplicates, self._desk, self.job.report), done)

    def _do(self, job: Callable[[], object], outcome: str, *replies: Reply) -> None:
        self.run(tr("Storing"), job, lambda _: self._tell(outcome, *replies), can_cancel=False)
