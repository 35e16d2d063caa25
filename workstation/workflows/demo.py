"""A throwaway desk of drawn hands, and the queue of people who walk up to it."""

import itertools
import secrets
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from workstation.capture.camera.records import Stream
from workstation.capture.drawn import draw_hand
from workstation.capture.drawn.acting import perform
from workstation.capture.drawn.camera import DrawnStream
from workstation.capture.photos import encode_png
from workstation.detection.finders.choice import model_at_hand
from workstation.detection.names import Side
from workstation.support.private_files import scratch_folder
from workstation.support.translation import QT_TR_NOOP, tr
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.samples.analysis import Analysis, analyse, default_parameters
from workstation.workflows.subjects.roster import Roster, store_roster
from workstation.workflows.visits.routine import stored_routine

ENROLLED_PEOPLE = range(1, 7)
LISTED_PEOPLE = range(1, 13)
FIRST_STRANGER = 101
CAMERA_FPS = 25
CONSENT_NOTE = QT_TR_NOOP("A drawn hand, for the demo")


@dataclass(frozen=True)
class DemoHand:
    original: bytes  # PNG
    person: int


def demo_subject_id(person: int) -> str:
    return f"{person:04d}"


class Demo:
    """Making one blocks for a moment. The database is deleted by `close`, or else at exit."""

    def __init__(self) -> None:
        cleanup = ExitStack()
        folder = cleanup.enter_context(scratch_folder(Path(tempfile.gettempdir(), "crease"), mark="-demo-"))
        self._remove_folder = weakref.finalize(self, cleanup.close)
        # Nobody ever learns the passphrase, so what a crash leaves behind cannot be read.
        self.desk = Desk.create(folder / "demo.db", secrets.token_hex(), default_parameters())
        self._samples = itertools.count(1)
        self._strangers = itertools.count(FIRST_STRANGER)
        self._walk_ups = itertools.count(1)
        self._enrolled = itertools.cycle(ENROLLED_PEOPLE)
        self._person_by_subject = {demo_subject_id(person): person for person in ENROLLED_PEOPLE}
        self._last_stranger = FIRST_STRANGER
        name = tr("Demo Person {letter}")
        names = {demo_subject_id(it): name.format(letter=ascii_uppercase[it - 1]) for it in LISTED_PEOPLE}
        store_roster(self.desk, Roster(names))
        for person, analysis in in_order(self._first_sample, ENROLLED_PEOPLE):
            if isinstance(analysis, Failure):
                raise RefusedError(analysis.reason)
            enroll(self.desk, demo_subject_id(person), analysis, tr(CONSENT_NOTE))

    def next_hand(self) -> DemoHand:
        """For Identify: a new sample of an enrolled subject, and of a stranger every third time."""
        return self._hand(self._next_person())

    def hand_of(self, subject_id: str) -> DemoHand:
        """For Enroll: a new sample of the hand that belongs to this id. That person walks up next."""
        return self._hand(self._person_of(subject_id), self._side_due(subject_id))

    def open_stream(self, subject_id: str | None = None) -> Stream:
        """The endless drawn camera. People come as for `next_hand`, or with an id as for `hand_of`."""
        if subject_id is None:
            people: Iterator[int] = (self._next_person() for _ in itertools.count())
        else:
            people = itertools.repeat(self._person_of(subject_id))
        moves = subject_id is None and not self.is_attended()
        side = self._side_due(subject_id) if subject_id else "right"
        presentations = (
            perform(it, side=side, take=next(self._samples), moves=moves, fps=CAMERA_FPS) for it in people
        )
        return DrawnStream(itertools.chain.from_iterable(presentations), CAMERA_FPS)

    def is_attended(self) -> bool:
        """Whether the drawn hands are named with no movement, since it takes the model to see one."""
        return model_at_hand(self.desk.parameters) is None

    def close(self) -> None:
        self.desk.close()
        self._remove_folder()

    def _next_person(self) -> int:
        if next(self._walk_ups) % 3:
            return next(self._enrolled)
        self._last_stranger = next(self._strangers)
        return self._last_stranger

    def _person_of(self, subject_id: str) -> int:
        if subject_id not in self._person_by_subject:
            walked_up = self.desk.subject(subject_id) is not None  # enrolled from the scan on Identify
            self._person_by_subject[subject_id] = self._last_stranger if walked_up else next(self._strangers)
            self._enrolled = itertools.cycle(reversed(list(self._person_by_subject.values())))
        return self._person_by_subject[subject_id]

    def _side_due(self, subject_id: str) -> Side:
        """Where visits take both hands, the left comes after each set of samples of the right."""
        routine = stored_routine(self.desk)
        sides = [it.side for it in self.desk.samples(subject_id)]
        right_sets, left_sets = (sides.count(it) // routine.samples_per_hand for it in ("right", "left"))
        return "left" if routine.hand_count > 1 and right_sets > left_sets else "right"

    def _hand(self, person: int, side: Side = "right") -> DemoHand:
        return DemoHand(encode_png(draw_hand(person, next(self._samples), side=side).pixels), person)

    def _first_sample(self, person: int) -> Analysis:
        return analyse(encode_png(draw_hand(person).pixels), self.desk.parameters)
