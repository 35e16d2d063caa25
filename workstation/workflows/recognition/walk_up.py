"""The rules of identifying people one after another: their claim, the verdict, and the operator's word."""

from collections.abc import Callable
from functools import partial

from workstation.matching.decision import Reason
from workstation.workflows.desk import Desk
from workstation.workflows.live.records import Answered
from workstation.workflows.recognition.identification import identify, verify
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.typed_text import clean_text
from workstation.workflows.verdicts.admission import HandCheckIns, decide_by_eye, recognize_by_eye
from workstation.workflows.verdicts.records import Identification, NamedCandidate, Recognition


def probe_to_open(answered: Answered) -> Analysis | None:
    """None for what may be a print: a new risk or a correction would search for it again, and name it."""
    return None if answered.answer.ground in (Reason.NOT_MOVED, Reason.NEEDS_MODEL) else answered.probe


class OpenVerdict:
    """The answer about one probe, and what the operator has made of its candidates since."""

    def __init__(self, probe: Analysis | None, answer: Identification, *, is_live: bool = False) -> None:
        self.probe = probe  # None if no frame of a presentation was usable
        self.answer = answer
        self.has_left = False  # the hand, from the camera's view
        self.is_live = is_live  # so the person at the camera may be reading the screen
        self.recognition = answer.recognition  # by the search, or later by the operator's eye
        self.was_decided = False  # by eye
        self._ruled_out: set[int] = set()  # keys of the candidates' samples

    @property
    def recognized(self) -> NamedCandidate | None:
        return self.recognition.candidate if self.recognition else None

    @property
    def alert(self) -> str:
        return self.recognition.alert if self.recognition else self.answer.alert

    @property
    def names_owner(self) -> bool:
        """Whether to say unasked whose hand it is, where that is not the claimed subject's."""
        return not self.is_live

    @property
    def named(self) -> NamedCandidate | None:
        """The only candidate whose name is shown unasked. Whoever comes next must not pass for them."""
        return None if self.has_left else self.recognized

    @property
    def needs_comparison(self) -> bool:
        """A method that only ranks sends everybody to review, so that says nothing."""
        return self.answer.decision == "review" and bool(self.answer.risk) and not self.recognized

    @property
    def may_be_stranger(self) -> bool:
        """Whether to offer enrollment. Never for an unusable picture, which may be anybody's."""
        is_known = self.recognized or self.answer.owner
        is_unlike_all = self.answer.decision == "no_match" or bool(self._ruled_out)
        return is_unlike_all and not is_known and not self.answer.awaited_samples

    def is_open(self, candidate: NamedCandidate) -> bool:
        """Whether the operator may still say that this candidate is or is not the person."""
        is_undecided = self.answer.decision == "review" and not self.recognized
        return is_undecided and candidate.sample_key not in self._ruled_out

    def note_decision(self, candidate: NamedCandidate, recognition: Recognition | None) -> None:
        """Without a recognition, the operator has said "different"."""
        self.has_left = False  # the operator is to read what they have decided
        self.was_decided = True
        if recognition:
            self.recognition = recognition
        else:
            self._ruled_out.add(candidate.sample_key)


class WalkUp:
    """Whoever is at the desk. Call it from one thread; only the functions that it returns block."""

    def __init__(self, desk: Desk) -> None:
        self.claimed_id: str | None = None
        self.verdict: OpenVerdict | None = None
        self._is_claim_spent = False  # it has had its verdict, so the next hand is somebody else's
        self._unenrolled_id: str | None = None  # claimed, but no hand can prove it
        self._desk = desk
        self.check_ins = HandCheckIns()  # a new one for each hand

    def begin(self, typed_id: str | None = None, check_ins: HandCheckIns | None = None) -> None:
        """The next person. A claim is never checked against a hand that came before it.

        `check_ins` are those of a hand that has been searched for already.
        """
        self.check_ins = check_ins or HandCheckIns()
        self._unenrolled_id = None
        self.claimed_id = clean_text(typed_id or "") or None
        self.verdict = None
        self._is_claim_spent = False

    def unspent_claim(self, typed_id: str | None = None) -> str | None:
        """The claim to `begin` the next hand with. An id that stands typed counts, entered or not."""
        if typed_id is not None:
            return clean_text(typed_id) or None
        return None if self._is_claim_spent else self.claimed_id

    def search(self) -> Callable[..., Identification]:
        """`verify` for the claim as it stands now, or else `identify`. It takes the probe and their options.

        A spent claim still holds for its own hand, when that is corrected or searched by another method.
        """
        if self.claimed_id:
            return partial(verify, self._desk, self.claimed_id, check_ins=self.check_ins)
        return partial(identify, self._desk, check_ins=self.check_ins)

    def decision(
        self, probe: Analysis, candidate: NamedCandidate, *, is_same: bool
    ) -> Callable[[], Recognition | None]:
        """Logs the operator's word on a close call. Its result is for `note_decision`."""
        if is_same:
            return partial(recognize_by_eye, self._desk, candidate, probe, self.check_ins)
        return partial(decide_by_eye, self._desk, candidate.subject_key, is_same=False)

    @property
    def subject_id(self) -> str | None:
        """Whom the operator would admit or refuse: the person recognized, or else the one claimed."""
        recognized = self.verdict.recognized if self.verdict else None
        return recognized.subject_id if recognized else self.claimed_id or self._unenrolled_id

    @property
    def needs_ruling(self) -> bool:
        """Whether somebody is at the desk whom their hand has not let in."""
        if self.verdict is None:
            return self._unenrolled_id is not None
        return not self.verdict.recognition or bool(self.verdict.alert)

    def awaits(self, claimed_id: str | None) -> bool:
        """Whether to show a camera's answer. One that ignores the open claim is about an earlier hand."""
        return self.unspent_claim() in (None, claimed_id)

    def note_answer(
        self, probe: Analysis | None, answer: Identification, *, is_live: bool = False
    ) -> OpenVerdict:
        """After an unusable picture, the person may try again under their claim."""
        self.verdict = OpenVerdict(probe, answer, is_live=is_live)
        self._is_claim_spent = answer.decision != "unusable"
        return self.verdict

    def note_decision(
        self, probe: Analysis, candidate: NamedCandidate, recognition: Recognition | None
    ) -> bool:
        """False if that probe has gone meanwhile."""
        if self.verdict is None or self.verdict.probe is not probe:
            return False
        self.verdict.note_decision(candidate, recognition)
        return True

    def note_left(self) -> None:
        """The verdict can still be looked at and decided, but no longer names anybody."""
        if self.verdict:
            self.verdict.has_left = True

    def note_unenrolled(self, subject_id: str | None) -> None:
        """Somebody who is only on the roster may still be admitted."""
        self._unenrolled_id = subject_id

    def note_failure(self) -> None:
        self.verdict = None
        self._is_claim_spent = True

    def forget_verdict(self) -> None:
        self.verdict = None
