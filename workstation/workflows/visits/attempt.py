"""A visit's sample on its way into the database."""

from workstation.matching.template import Template
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.enrollment import Enrollment, Ruling
from workstation.workflows.recognition.screening import Concern
from workstation.workflows.recognition.unattended import checked_video_labels
from workstation.workflows.samples import review
from workstation.workflows.samples.analysis import usable_template
from workstation.workflows.samples.editing import Editor, OpenSample
from workstation.workflows.visits.hands import CountedSample
from workstation.workflows.visits.listed_people import check_means_nobody_else
from workstation.workflows.visits.visit import Rulings, Visit


class SameHandError(RefusedError):
    """It shows the hand that has its samples, and the other is due."""

    def __init__(self) -> None:
        super().__init__(tr("This hand has all its samples. Ask for the other one."))


class Attempt:
    """With the answers that were given about it."""

    def __init__(self, visit: Visit, sample: OpenSample, answers: Rulings) -> None:
        self.visit = visit
        self.sample = sample
        self.answers = answers
        self.hand = visit.hands.due  # `store` finds out which it shows
        self.replaced: CountedSample | None = None  # once it is stored in the place of another
        self._rulings = {**visit.settled, **answers}

    @property
    def file_name(self) -> str:
        return self.sample.analysis.file_name

    @property
    def template(self) -> Template:
        return usable_template(self.sample.analysis)

    def store(self, desk: Desk, editor: Editor) -> Enrollment:
        """Blocks. Raises RefusedError, or ConcernError for whatever has no answer yet."""
        visit = self.visit
        has_record = visit.check_id(desk) is not None
        if not has_record and not visit.is_new_id:
            check_means_nobody_else(desk, visit.subject_id)
        self.hand = visit.hands.hand_shown_by(self.template)
        if self.hand.is_closed:
            raise SameHandError
        is_vouched = self._is_guided_second_hand(desk)

        def judge(concern: Concern) -> Ruling:
            if is_vouched and concern.kind == "other_hand":
                return "vouch"
            return self._rulings.get(concern.topic, "ask")

        labels = checked_video_labels(desk, self.sample.video)
        enrollment = editor.enroll(
            self.sample, visit.subject_id, visit.consent_note, judge, labels=labels, name=visit.name
        )
        visit.has_made_record |= not has_record
        return enrollment

    def _is_guided_second_hand(self, desk: Desk) -> bool:
        """The visit vouches only if it has taken a hand of the opposite side that is known to be theirs."""
        hands = self.visit.hands
        if not hands.guides_both:
            return False
        others = hands.other_than(self.hand).samples
        opposite_keys = [it.key for it in others if self.template.is_other_side(it.template)]
        return any(
            it.names_subject and it.review_state != "rejected" and it.subject_id == self.visit.subject_id
            for it in review.describe(desk, opposite_keys).values()
        )
