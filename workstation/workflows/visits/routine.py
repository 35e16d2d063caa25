"""What a visit to this desk consists of. The database holds it, for every operator."""

from dataclasses import dataclass

from workstation.storage import policy
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError

MOST_HANDS = 2
MOST_SAMPLES_PER_HAND = 5


@dataclass(frozen=True)
class Routine:
    hand_count: int = 1
    samples_per_hand: int = 3


USUAL_ROUTINE = Routine()


def stored_routine(desk: Desk) -> Routine:
    with desk.database.reading() as connection:
        return Routine(
            policy.get(connection, "hands_per_visit") or USUAL_ROUTINE.hand_count,
            policy.get(connection, "samples_per_hand") or USUAL_ROUTINE.samples_per_hand,
        )


def set_routine(desk: Desk, routine: Routine) -> None:
    """Logged. Raises RefusedError."""
    if not (1 <= routine.hand_count <= MOST_HANDS and 1 <= routine.samples_per_hand <= MOST_SAMPLES_PER_HAND):
        refusal = tr("Choose one hand or both, and from 1 to {limit} samples of each.")
        raise RefusedError(refusal.format(limit=MOST_SAMPLES_PER_HAND))
    before = stored_routine(desk)
    if routine == before:
        return
    changes = [
        audit.Change("hands_per_visit", before.hand_count, routine.hand_count),
        audit.Change("samples_per_hand", before.samples_per_hand, routine.samples_per_hand),
    ]
    with desk.database.writing() as connection:
        policy.put(connection, "hands_per_visit", routine.hand_count)
        policy.put(connection, "samples_per_hand", routine.samples_per_hand)
        audit.record(desk, connection, "routine", changes=[it for it in changes if it.before != it.after])


def consent_wording(desk: Desk) -> str:
    """What the last person at the desk agreed to. Empty once everybody who did has been erased."""
    with desk.database.reading() as connection:
        return policy.get(connection, "consent_wording") or ""


def remember_consent_wording(desk: Desk, wording: str) -> None:
    if wording != consent_wording(desk):
        with desk.database.writing() as connection:
            policy.put(connection, "consent_wording", wording)
