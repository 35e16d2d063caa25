"""One person's time at the Enroll page: their samples so far, and a question about one of them."""

from dataclasses import dataclass, field

from workstation.detection.geometry import Array
from workstation.ui.actions import Actions
from workstation.ui.pages.pair import likeness_in_words
from workstation.ui.text import tr
from workstation.ui.widgets.parts import ActionButton, Card, Thumbnail, column, label, row
from workstation.workflows.recognition.enrollment import ConcernError, Ruling
from workstation.workflows.recognition.screening import Concern, Topic
from workstation.workflows.samples.editing import OpenSample

SAMPLES_A_VISIT = 3
LISTED_FILES = 3


@dataclass(eq=False)
class Visit:
    """It begins with their consent."""

    subject_id: str
    consent_note: str
    subject_key: int | None = None  # once the id is known to have a record
    thumbnails: list[Array] = field(default_factory=list)  # of the samples stored
    passed_over: list[str] = field(default_factory=list)  # names of files that were not enrolled
    settled: dict[Topic, Ruling] = field(default_factory=dict)  # not to be asked again

    @property
    def enrolled(self) -> int:
        return len(self.thumbnails)


@dataclass(frozen=True)
class Question:
    visit: Visit
    sample: OpenSample
    error: ConcernError
    answers: dict[Topic, Ruling]  # to earlier questions about this sample

    @property
    def concern(self) -> Concern:
        return self.error.concerns[0]

    @property
    def owner_keys(self) -> list[int]:
        """The other subjects who seem to hold this hand, also those asked about before."""
        return [*(key for kind, key in self.answers if kind == "duplicate"), *self.error.owner_keys]

    def wording(self) -> tuple[str, str]:
        """A headline, and what each answer does."""
        if self.concern.kind == "mismatch":
            headline = tr("Not the hand of {own}?")
            detail = tr(
                "It does not match their samples. Check the id.\nS stores it for review; D discards it."
            )
        elif self.concern.kind == "other_hand":
            headline = tr("The other hand of {own}?")
            detail = tr("One hand cannot vouch for the other. Ask who they are.\nS stores it; D discards it.")
        elif self.concern.kind == "unchecked":
            headline = tr("The hand of {own}?")
            detail = tr(
                "None of their samples can confirm it. Ask who they are.\nS stores it; D discards it."
            )
        elif self.error.fits_own_samples:
            headline = tr("Also enrolled as {other}?")
            detail = tr("S stores it and flags the two records for merging.\nD stores it as somebody else’s.")
        else:
            headline = tr("Already enrolled as {other}?")
            detail = tr("S: the same person. Go on as {other}.\nD: two people. Go on as {own}.")
        ids = {"own": self.visit.subject_id, "other": self.concern.subject.id}
        lines = [detail.format(**ids)]
        if self.concern.kind == "duplicate":
            lines = [likeness_in_words(self.concern.score), *lines, tr("X: refuse. Nothing is stored.")]
        return headline.format(**ids), "\n".join(lines)


class SamplesCard(Card):
    def __init__(self, actions: Actions) -> None:
        self.slots = [Thumbnail(str(number + 1)) for number in range(SAMPLES_A_VISIT)]
        self.count = label(role="strong")
        self.passed_over = label(role="error", wrap=True)
        for slot in self.slots:
            slot.setFixedHeight(104)
        advice = tr("Each is stored at once. After the third, the cursor returns for the next id.")
        heading = row(label(tr("Samples"), "heading"), None, self.count)
        slots = row(*self.slots, gap_px=6)
        caption = label(advice, "caption", wrap=True)
        super().__init__(
            column(heading, slots, self.passed_over, caption, None, ActionButton(actions["next"]), gap_px=6)
        )

    def show_visit(self, visit: Visit | None) -> None:
        thumbnails, names = (visit.thumbnails, visit.passed_over) if visit else ([], [])
        for place, slot in enumerate(self.slots):
            slot.set_pixels(thumbnails[place] if place < len(thumbnails) else None)
        total = max(len(thumbnails), SAMPLES_A_VISIT)
        self.count.setText(tr("{done} of {total}").format(done=len(thumbnails), total=total))
        listed = ", ".join(names[:LISTED_FILES]) + ("…" if names[LISTED_FILES:] else "")
        text = tr("Not enrolled ({count}): {files}").format(count=len(names), files=listed)
        self.passed_over.setText(text if names else "")
