"""What the form says of the id in it."""

from workstation.support.translation import tr
from workstation.ui.widgets.parts import Tone
from workstation.workflows.recognition.badges import us_reading
from workstation.workflows.subjects.roster import Lookup
from workstation.workflows.visits.id_status import id_status

Advice = tuple[str, Tone, str]  # an icon, its tone and the words


def advice_on(typed: str, found: Lookup, *, has_consent: bool) -> Advice:
    match id_status(typed, found, has_consent=has_consent):
        case "joins_record":
            return "check-circle", "good", tr("Consent given. Samples join this id’s record.")
        case "taken":
            assert found.exact is not None
            text = tr("This id is already enrolled (samples: {count}). Go on only for the same person.")
            return "account-alert", "warn", text.format(count=found.exact.sample_count)
        case "wrong_layout":
            text = tr("This may be {id}, typed under the wrong keyboard layout. Check it.")
            return "keyboard-off-outline", "warn", text.format(id=us_reading(typed))
        case "unlisted":
            return "account-question", "warn", tr("Not on the roster. This makes a new id.")
        case "awaits_consent":
            return "account-outline", "muted", tr("Nothing is stored before they agree.")
        case "consented":
            return "check-circle", "good", tr("Consent given. It is stored with the samples.")


def swap_explained(typed: str) -> str:
    text = tr("Found by “{typed}”. For somebody else, type that again and choose the last line.")
    return text.format(typed=typed)


def namesake_listed(subject_id: str) -> Advice:
    text = tr("Somebody of this name is listed as {id}. Go on only for another person.")
    return "account-alert", "warn", text.format(id=subject_id)
