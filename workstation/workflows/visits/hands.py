"""A visit's samples, counted by hand, and which hand is due."""

from collections import Counter
from dataclasses import dataclass, field

from workstation.detection.names import Side
from workstation.matching.elastic import Probe
from workstation.matching.template import Template
from workstation.workflows.recognition.screening import is_strong
from workstation.workflows.visits.routine import Routine

_OPPOSITE: dict[Side | None, Side] = {"left": "right", "right": "left"}


@dataclass(eq=False)
class CountedSample:
    key: int
    template: Template
    is_older: bool = False  # the picture was in the database before the visit, with no subject
    is_being_retaken: bool = False  # it stays stored until another has taken its place


@dataclass(eq=False)
class VisitHand:
    samples: list[CountedSample] = field(default_factory=list)
    is_closed: bool = False  # it had enough before the pictures that are coming now

    @property
    def count(self) -> int:
        return sum(not it.is_being_retaken for it in self.samples)

    @property
    def side(self) -> Side | None:
        sides = Counter(it.template.side for it in self.samples if it.template.side)
        return max(sides, key=sides.__getitem__, default=None)

    def is_shown_by(self, probe: Probe) -> bool:
        return bool(self.samples) and is_strong(probe.scores([it.template for it in self.samples]).max())


class VisitHands:
    """Either side may come first."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.both = (VisitHand(), VisitHand())
        self.due = self.both[0]
        self.replaced: list[CountedSample] = []  # by retakes
        self.turn = 0  # grows whenever something else is wanted than the next sample of the same hand

    @property
    def samples(self) -> list[CountedSample]:
        """Oldest first."""
        return sorted((it for hand in self.both for it in hand.samples), key=lambda it: it.key)

    @property
    def guides_both(self) -> bool:
        return self.routine.hand_count > 1

    @property
    def full_count(self) -> int:
        return sum(not self.missing_count(hand) for hand in self.both)

    @property
    def is_complete(self) -> bool:
        is_retaking = any(it.is_being_retaken for it in self.samples)
        return self.full_count >= self.routine.hand_count and not is_retaking

    def total(self, hand: VisitHand) -> int:
        """Pictures that come together may take the count past what is wanted."""
        return max(len(hand.samples), self.routine.samples_per_hand)

    def missing_count(self, hand: VisitHand) -> int:
        return self.total(hand) - hand.count

    def other_than(self, hand: VisitHand) -> VisitHand:
        first, second = self.both
        return second if hand is first else first

    def side_of(self, hand: VisitHand) -> Side | None:
        """Also of one that is still to come."""
        return hand.side or _OPPOSITE.get(self.other_than(hand).side)

    def holding(self, sample: CountedSample) -> VisitHand:
        return next(hand for hand in self.both if sample in hand.samples)

    def hand_shown_by(self, template: Template) -> VisitHand:
        """Blocks. The creases outrank the side: a mirror image is no second hand."""
        begun = [hand for hand in self.both if hand.samples]
        if template.side and (same_side := [hand for hand in begun if hand.side == template.side]):
            return same_side[0]
        if begun:
            probe = Probe(template)
            if same := [hand for hand in begun if hand.is_shown_by(probe)]:
                return same[0]
        of_side = (hand for hand in self.both if template.side and self.side_of(hand) == template.side)
        return next(of_side, self.due)

    def add(self, hand: VisitHand, sample: CountedSample) -> CountedSample | None:
        """Returns the sample whose place it takes, which is to be deleted."""
        replaced = next((it for it in hand.samples if it.is_being_retaken), None)
        if replaced:
            hand.samples[hand.samples.index(replaced)] = sample
            self.replaced.append(replaced)
        else:
            hand.samples.append(sample)
        due = hand if self.missing_count(hand) or self.is_complete else self.other_than(hand)
        if due is not self.due:
            self._turn_to(due)
        return replaced

    def close_full(self) -> None:
        for hand in self.both:
            hand.is_closed = not self.missing_count(hand)

    def follow(self, routine: Routine) -> None:
        self.routine = routine
        self.close_full()
        self._turn_to(self.other_than(self.due) if self.due.is_closed else self.due)

    def retake(self, sample: CountedSample) -> None:
        sample.is_being_retaken = True
        self._turn_to(self.holding(sample))

    def give_up_retakes(self) -> None:
        for sample in self.samples:
            sample.is_being_retaken = False

    def remove(self, sample: CountedSample) -> None:
        hand = self.holding(sample)
        hand.samples.remove(sample)
        if self.missing_count(hand):
            self._turn_to(hand)

    def note_corrected(self, sample_key: int, template: Template) -> None:
        for sample in self.samples:
            if sample.key == sample_key:
                sample.template = template

    def _turn_to(self, hand: VisitHand) -> None:
        self.due = hand
        hand.is_closed = hand.is_closed and not self.missing_count(hand)
        self.turn += 1
