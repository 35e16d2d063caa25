"""What the looks at one hand say of whose it is. The tries are few, and share the risk."""

from collections.abc import Callable

from workstation.detection.doubts import Doubt
from workstation.detection.records import Detection
from workstation.matching.decision import Reason
from workstation.workflows.desk import Desk
from workstation.workflows.live.looks import BestLooks, Look
from workstation.workflows.recognition.identification import (
    Question,
    Search,
    clearest,
    judge,
    most_like,
    with_owner,
)
from workstation.workflows.verdicts.records import Identification

MOST_TRIES = 5
_MOST_HASTY_TRIES = 2  # on a poor or moving hand, so that some are left for when it is shown better
_BEYOND_MORE_TRIES = (Reason.NOBODY_ENROLLED, Reason.RANKS_ONLY)


class Evidence:
    """Nothing here is logged. No look is searched for unless `is_allowed` says so."""

    def __init__(
        self, desk: Desk, question: Question, is_allowed: Callable[[Look], bool] = lambda look: True
    ) -> None:
        self._desk = desk
        self._question = question
        self._is_allowed = is_allowed
        self._untried = BestLooks(MOST_TRIES)
        self._searches: list[Search] = []
        self._refusal: Identification | None = None
        self._has_rested = False
        self.tries = 0

    @property
    def has_had_its_chance(self) -> bool:
        """Whether it has been held still, and searched for without doubts."""
        return self._has_rested and any(not it.probe.detection.is_poor for it in self._searches)

    def offer(self, look: Look) -> None:
        self._has_rested |= look.is_still and look.is_open
        if look.template and not any(look.template.repeats(it.template) for it in self._outdoing(look)):
            self._refusal = self._question.refusal(look.probe)
            if self._refusal is None:
                self._untried.offer(look)

    def start_over(self) -> None:
        """The looks so far may be of another hand. Their tries stay spent."""
        self._untried = BestLooks(MOST_TRIES)
        self._searches = []

    def try_next(self, *, takes_poor: bool) -> Identification | None:
        """Searches for the best untried look. Gives an answer if more tries would not change it."""
        is_early = self.tries < _MOST_HASTY_TRIES
        for look in self._untried:
            is_passable = look.is_telling or (takes_poor and look.is_open)
            is_good = look.is_telling and look.is_still
            if (is_early and is_passable) or (self.tries < MOST_TRIES and is_good):
                self._untried.remove(look)
                if self._is_allowed(look):
                    answer = self._try(look, MOST_TRIES)
                    return self._with_owner(answer, MOST_TRIES) if _is_final(answer) else None
        return None

    def conclude(self, cause: tuple[Doubt, ...]) -> Identification:
        """From all that there is. `cause` is what was wrong with most looks.

        How many looks there are does not depend on their scores, so only those share the risk.
        """
        looks = [it for it in self._untried if self._is_allowed(it)][: MOST_TRIES - self.tries]
        if any(it.is_open for it in looks) or self._searches:
            looks = [it for it in looks if it.is_open]
        tries = self.tries + len(looks)
        answer = None
        for look in looks:
            answer = self._try(look, tries)
            if _is_final(answer):
                break
        if not self._searches:
            return self._refusal or Identification("unusable", None, doubts=cause)
        answer = answer or self._judge(tries)
        if answer.decision != "match" and Doubt.MAYBE_BACK in answer.doubts and Doubt.BACK_OF_HAND in cause:
            return Identification("unusable", None, doubts=cause)
        return self._with_owner(answer, tries)

    def detection_behind(self, answer: Identification) -> Detection | None:
        if not self._searches:
            return None
        is_alike = answer.decision in ("match", "review")
        search = most_like(self._searches, answer.candidates) if is_alike else clearest(self._searches)
        return search.probe.detection

    def _outdoing(self, look: Look) -> list[Search]:
        """A pose that was tried with doubts may be tried again without."""
        return [it for it in self._searches if look.detection.is_poor or not it.probe.detection.is_poor]

    def _try(self, look: Look, tries: int) -> Identification:
        self._searches.append(self._question.search(look.probe))
        self.tries += 1
        return self._judge(tries)

    def _with_owner(self, answer: Identification, tries: int) -> Identification:
        return with_owner(self._desk, self._question, self._searches, tries, answer)

    def _judge(self, tries: int) -> Identification:
        if not self._question.gallery.method.is_calibrated:  # its scores state no risk to share
            return judge(self._desk, self._question, self._searches[-1:])
        return judge(self._desk, self._question, self._searches, tries)


def _is_final(answer: Identification) -> bool:
    return answer.decision == "match" or answer.ground in _BEYOND_MORE_TRIES
