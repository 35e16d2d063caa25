"""What the operator must know about a typed id before they enroll somebody under it."""

from typing import Literal

from workstation.workflows.recognition.badges import us_reading
from workstation.workflows.subjects.roster import Lookup

IdStatus = Literal["joins_record", "taken", "wrong_layout", "unlisted", "consented", "awaits_consent"]


def id_status(typed: str, found: Lookup, *, has_consent: bool) -> IdStatus:
    """A consent ends the warning about an id that is taken, but not those about a mistyped one."""
    if found.exact and found.exact.sample_count:
        return "joins_record" if has_consent else "taken"
    if not found.exact and us_reading(typed) != typed:
        return "wrong_layout"
    if found.has_roster:
        return "unlisted"
    return "consented" if has_consent else "awaits_consent"
