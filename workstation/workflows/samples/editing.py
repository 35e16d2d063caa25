"""The one path of every edit: commit, record for undo, notify."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from workstation.detection.corrections import Corrections
from workstation.detection.names import FinderName
from workstation.detection.records import Detection
from workstation.detection.sketch import sketch
from workstation.storage.hands import samples
from workstation.storage.records import Judgement
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.enrollment import Enrollment, Judge, cautiously, enroll
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import Analysis, reanalyse, redetect
from workstation.workflows.samples.templates import findings_of

Change = Callable[[Detection], Corrections]
MOST_STEPS = 1000
MOST_UNSTORED_SAMPLES = 5  # the history keeps their images in memory


class OutdatedError(RefusedError):
    """The stored sample is no longer the one that an edit was made on."""


@dataclass(eq=False)
class OpenSample:
    analysis: Analysis  # with every edit so far
    key: int | None = None  # None until it is stored
    video: Path | None = None  # that it was taken from

    def preview(self, change: Change) -> Detection:
        """What the change would do. Nothing is stored or recorded."""
        detection = self.analysis.detection
        return redetect(detection, change(detection))

    def sketch(self, change: Change, latest_preview: Detection | None) -> Detection:
        """A quicker `preview`, only to be drawn. What is slow to find stays as in the latest preview."""
        detection = self.analysis.detection
        return sketch(latest_preview or detection, change(detection))


class _State(NamedTuple):
    """All that the operator decides about a detection."""

    finder: FinderName
    corrections: Corrections

    @classmethod
    def of(cls, analysis: Analysis) -> "_State":
        return cls(analysis.parameters.finder, analysis.corrections)


@dataclass(frozen=True)
class _Step:
    sample: OpenSample | int  # a stored one by its key alone
    before: _State | Judgement
    after: _State | Judgement
    run: Hashable = None


class Editor:
    """Its methods block, and must be called one at a time. Those that store may raise StorageError."""

    def __init__(self, desk: Desk, notify: Callable[[OpenSample], object]) -> None:
        self._desk = desk
        self._notify = notify
        self._done: list[_Step] = []
        self._undone: list[_Step] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def load(self, sample_key: int) -> OpenSample:
        return OpenSample(self._desk.load_sample(sample_key), sample_key)

    def edit(self, sample: OpenSample, change: Change, *, run: Hashable = None) -> None:
        """Edits that follow one another with the same `run`, such as nudges of a handle, are one step."""
        self._take_step(
            sample, _State(sample.analysis.parameters.finder, change(sample.analysis.detection)), run
        )

    def detect_again(self, sample: OpenSample, finder: FinderName) -> None:
        """Its corrections stay."""
        self._take_step(sample, _State(finder, sample.analysis.corrections))

    def _take_step(self, sample: OpenSample, after: _State, run: Hashable = None) -> None:
        before = _State.of(sample.analysis)
        if after == before:
            return
        self._commit(sample, after)
        step = _Step(sample if sample.key is None else sample.key, before, after, run)
        last = self._done[-1] if self._done and not self._undone else None
        if run is not None and last and (last.sample, last.run, last.after) == (step.sample, run, before):
            step = replace(step, before=self._done.pop().before)
        self._record(step)
        self._notify(sample)

    def accept(self, sample_key: int) -> None:
        self._record(_Step(sample_key, *review.accept(self._desk, sample_key)))

    def reject(self, sample_key: int, reason: str) -> None:
        self._record(_Step(sample_key, *review.reject(self._desk, sample_key, reason)))

    def _record(self, step: _Step) -> None:
        self._done = [*self._done, step][-MOST_STEPS:]
        self._undone = []
        self.forget_unstored(keep=MOST_UNSTORED_SAMPLES)

    def undo(self, in_view: OpenSample | None) -> OpenSample | None:
        """Returns the sample that changed, which need not be the one in view."""
        return self._take_back(self._done, self._undone, in_view)

    def redo(self, in_view: OpenSample | None) -> OpenSample | None:
        return self._take_back(self._undone, self._done, in_view)

    def enroll(
        self,
        sample: OpenSample,
        subject_id: str,
        consent_note: str,
        judge: Judge = cautiously,
        *,
        labels: Mapping[str, str] | None = None,
        name: str = "",
    ) -> Enrollment:
        """The sample takes its corrections and its history along, and later edits are stored.

        The person is at the desk, so a hand that has not moved is not stored: they can lift it.
        """
        enrollment = enroll(
            self._desk,
            subject_id,
            sample.analysis,
            consent_note,
            judge=judge,
            keeps_unmoved=False,
            labels=labels,
            name=name,
        )
        if enrollment.is_new:
            key = sample.key = enrollment.sample_key
            for steps in (self._done, self._undone):
                steps[:] = [replace(step, sample=key) if step.sample is sample else step for step in steps]
        return enrollment

    def forget_unstored(self, *, keep: int = 0) -> None:
        """Drops the steps of samples that are not stored, except for the `keep` edited last."""
        latest = dict.fromkeys(it.sample for it in reversed(self._done) if isinstance(it.sample, OpenSample))
        kept = list(latest)[:keep]
        self._keep(lambda sample: isinstance(sample, int) or sample in kept)

    def forget_stored(self) -> None:
        self._keep(lambda sample: isinstance(sample, OpenSample))

    def _keep(self, is_kept: Callable[[OpenSample | int], bool]) -> None:
        for steps in (self._done, self._undone):
            steps[:] = [step for step in steps if is_kept(step.sample)]

    def forget_erased(self) -> None:
        """Unstored samples go too: a probe may show the erased person."""
        self.forget_unstored()
        with self._desk.database.reading() as connection:
            keys = {step.sample for step in self._done + self._undone if isinstance(step.sample, int)}
            kept = {key for key in keys if samples.find(connection, key)}
        self._keep(kept.__contains__)

    def _take_back(
        self, source: list[_Step], target: list[_Step], in_view: OpenSample | None
    ) -> OpenSample | None:
        if not source:
            return None
        step = source[-1]
        try:
            sample = self._sample_of(step, in_view)
            match step:
                case _Step(int(key), Judgement() as before, Judgement() as after):
                    review.take_back(self._desk, key, after, before)
                case _Step(before=_State() as state) if _State.of(sample.analysis) == step.after:
                    self._commit(sample, state)
                case _:
                    raise OutdatedError(
                        tr("That sample has been corrected elsewhere since, so it stays as it is.")
                    )
        except RefusedError:  # it can never apply again, and would block the steps beneath it
            source[:] = [other for other in source if other.sample != step.sample]
            raise
        target.append(_Step(source.pop().sample, step.after, step.before))
        self._notify(sample)
        return sample

    def _sample_of(self, step: _Step, in_view: OpenSample | None) -> OpenSample:
        if isinstance(step.sample, OpenSample):
            return step.sample
        return in_view if in_view and in_view.key == step.sample else self.load(step.sample)

    def _commit(self, sample: OpenSample, state: _State) -> None:
        analysis = reanalyse(sample.analysis, state.corrections, state.finder)
        if sample.key is not None:
            self._store(sample.key, sample.analysis, analysis)
        sample.analysis = analysis

    def _store(self, key: int, old: Analysis, new: Analysis) -> None:
        findings = findings_of(new)
        digest = samples.digest_of(new.original)
        with self._desk.database.writing() as connection:
            stored = samples.with_digest(connection, digest)
            if stored is None or stored.key != key:
                raise RefusedError(tr("This sample is no longer in the database."))
            if _State(stored.finder, stored.corrections) != _State.of(old):
                raise OutdatedError(tr("This sample was changed elsewhere. Check it, then correct it again."))
            review.store_correction(self._desk, connection, stored, new, findings)
