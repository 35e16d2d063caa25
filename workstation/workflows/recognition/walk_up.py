"""The rules of identifying people one after another: their claim, the verdict, and the operator's word."""

from collections.abc import Callable
from functools import partial

from workstation.matching.decision import Reason
from workstation.workflows.desk import Desk
from workstation.workflows.live.records import Answered
from workstation.workflows.recognition.identification import Identification, NamedCandidate, identify, verify
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.typed_text import clean_text


def probe_to_open(answered: Answered) -> Analysis | None:
    """None for what may be a print: a new risk or a correction would search for it again, and name it."""
    return None if answered.answer.ground in (Reason.NOT_MOVED, Reason.NEEDS_MODEL) else answered.probe


class OpenVerdict:
    """The answer about one probe, and what the operator has made of its candidates since."""

    def __init__(self, probe: Analysis | None, answer: Identification) -> None:
        self.probe = probe  # None if no frame of a presentation was usable
        self.answer = answer
        self.has_left = False  # the hand, from the camera's view
        self.recognized = answer.candidates[0] if answer.decision == "match" else None
        self._ruled_out: set[int] = set()  # keys of the candidates' samples

    @property
    def named(self) -> NamedCandidate | None:
        """The only candidate whose name is shown unasked. Whoever comes next must not pass for them."""
        return None if self.has_left else self.recognized

    @property
    def needs_comparison(self) -> bool:
        """A method that only ranks sends everybody to review, so that says nothing."""
        return self.answer.decision == "review" and bool(self.answer.risk)

    @property
    def may_be_stranger(self) -> bool:
        """Whether to offer enrollment. Never for an unusable picture, which may be anybody's."""
        return not self.recognized and (self.answer.decision == "no_match" or bool(self._ruled_out))

    def is_open(self, candidate: NamedCandidate) -> bool:
        """Whether the operator may still say that this candidate is or is not the person."""
        is_undecided = self.answer.decision == "review" and not self.recognized
        return is_undecided and candidate.sample_key not in self._ruled_out

    def note_decision(self, candidate: NamedCandidate, *, is_same: bool) -> None:
        self.has_left = False  # the operator is to read what they have decided
        if is_same:
            self.recognized = candidate
        else:
            self._ruled_out.add(candidate.sample_key)


class WalkUp:
    """Whoever is at the desk. Call it from one thread; only the function that `search` returns blocks."""

    def __init__(self, desk: Desk) -> None:
        self.claimed_id: str | None = None
        self.verdict: OpenVerdict | None = None
        self._is_claim_spent = False  # it has had its verdict, so the next hand is somebody else's
        self._desk = desk

    def begin(self, typed_id: str | None = None) -> None:
        """The next person. A claim is never checked against a hand that came before it."""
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
            return partial(verify, self._desk, self.claimed_id)
        return partial(identify, self._desk)

    def awaits(self, claimed_id: str | None) -> bool:
        """Whether to show a camera's answer. One that ignores the open claim is about an earlier hand."""
        return self.unspent_claim() in (None, claimed_id)

    def note_answer(self, probe: Analysis | None, answer: Identification) -> OpenVerdict:
        """After an unusable picture, the person may try again under their claim."""
        self.verdict = OpenVerdict(probe, answer)
        self._is_claim_spent = answer.decision != "unusable"
        return self.verdict

    def note_decision(self, probe: Analysis, candidate: NamedCandidate, *, is_same: bool) -> bool:
        """Once `decide_by_eye` has logged it. False if that probe has gone meanwhile."""
        if self.verdict is None or self.verdict.probe is not probe:
            return False
        self.verdict.note_decision(candidate, is_same=is_same)
        return True

    def note_left(self) -> None:
        """The verdict can still be looked at and decided, but no longer names anybody."""
        if self.verdict:
            self.verdict.has_left = True

    def note_failure(self) -> None:
        self.verdict = None
        self._is_claim_spent = True

    def forget_verdict(self) -> None:
        self.verdict = None
