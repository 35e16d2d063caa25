"""From typed words to what they may mean in the review queue. States and reasons are stored as codes."""

from workstation.detection.doubts import Doubt
from workstation.storage.hands.review import SoughtWord, State
from workstation.storage.records import FLAGS
from workstation.support.translation import QT_TR_NOOP, tr
from workstation.workflows.samples.flags import flag_cause
from workstation.workflows.typed_text import clean_text

MOST_WORDS = 12
MOST_WORD_CHARS = 300  # longer than any id or file name
_STATES: dict[State, str] = {
    "rejected": QT_TR_NOOP("Rejected"),
    "failed": QT_TR_NOOP("Failed"),
    "accepted": QT_TR_NOOP("Accepted"),
    "flagged": QT_TR_NOOP("Flagged"),
    "doubtful": QT_TR_NOOP("Doubtful"),
    "unassigned": QT_TR_NOOP("No subject"),
}
_LEAST_REASON_CHARS = 2  # one letter begins a word of nearly every reason


def sought_words(typed: str) -> list[SoughtWord]:
    words = dict.fromkeys(it[:MOST_WORD_CHARS] for it in clean_text(typed).split())
    return [_sought(it) for it in list(words)[:MOST_WORDS]]


def _sought(word: str) -> SoughtWord:
    def is_in(reason: str) -> bool:
        """At the start of a word: the name Ed is not in "failed"."""
        start = word.casefold()
        return len(start) >= _LEAST_REASON_CHARS and any(
            it.startswith(start) for it in reason.casefold().split()
        )

    return SoughtWord(
        word,
        [it for it in Doubt if is_in(it.cause)],
        [it for it in FLAGS if is_in(flag_cause(it)) or is_in(it)],
        [state for state, title in _STATES.items() if is_in(tr(title))],
    )
