"""What the Identify page's banner says in each state. A headline is read from two metres."""

from workstation.matching.decision import Reason
from workstation.support.translation import tr
from workstation.support.tunes import Tune
from workstation.ui.pages.identify import record_words
from workstation.ui.pages.page import Means, Message, ask_for_hand
from workstation.ui.widgets.parts import Tone
from workstation.workflows.check_ins.recording import CheckIn
from workstation.workflows.recognition.walk_up import OpenVerdict
from workstation.workflows.subjects.titles import named
from workstation.workflows.verdicts.records import Recognition

MOST_ALERT_CHARS = 24  # in a headline


def prompt(claimed_id: str | None, means: Means) -> Message:
    ask = ask_for_hand(means)
    if means == "camera":
        ask = tr("They hold up a palm, then close and spread the fingers. Space skips that movement.")
    if claimed_id:
        headline = tr("Are they {subject}?").format(subject=claimed_id)
        return "accent", "card-account-details-outline", headline, ask
    return "muted", "account-search-outline", tr("Who is this?"), ask


def searching(file_name: str = "") -> Message:
    return "accent", "timer-sand", tr("Searching…"), file_name


def about(verdict: OpenVerdict, claimed_id: str | None, *, is_revealed: bool) -> Message:
    """`is_revealed` once the operator has asked for names."""
    if verdict.has_left:
        return _left(verdict, is_revealed)
    if verdict.recognition:
        return _recognized(verdict, verdict.recognition, claimed_id)
    if owner := verdict.answer.owner:
        return _someone_elses(owner, claimed_id, is_named=is_revealed or verdict.names_owner)
    if verdict.was_decided:
        detail = tr("Your decision is logged. Down brings the next candidate; E enrolls a stranger.")
        return "bad", "account-off", tr("Not this candidate"), detail
    return _unrecognized(verdict, claimed_id)


def sound_of(verdict: OpenVerdict) -> Tune:
    if verdict.alert or verdict.answer.decision == "no_match":
        return "refused"
    return "accepted" if verdict.recognition and not verdict.recognition.is_enrolled_picture else "again"


def ruled(check_in: CheckIn) -> Message:
    if check_in.how == "refused":
        headline = _lines(tr("Refused: {subject}").format(subject=check_in.subject_id), check_in.name)
        return "bad", "account-cancel", headline, tr("Your decision is recorded, with its reason.")
    headline = _lines(tr("Admitted: {subject}").format(subject=check_in.subject_id), check_in.name)
    return "good", "account-check", headline, record_words.checked_in(check_in)


def _recognized(verdict: OpenVerdict, person: Recognition, claimed_id: str | None) -> Message:
    if person.alert:
        return _alert(person, tr("Not checked in. X refuses; A admits."))
    if verdict.was_decided:
        headline = tr("Confirmed: {subject}")
    else:
        headline = tr("Verified: {subject}") if claimed_id else tr("Match: {subject}")
    headline = _lines(headline.format(subject=person.candidate.subject_id), person.candidate.name)
    detail = _lines(record_words.standing(person), record_words.fields(person), *verdict.answer.remarks)
    if person.is_enrolled_picture:
        return "warn", "image-multiple", headline, detail
    if person.check_in and person.check_in.earlier:  # from afar, it must not pass for a first arrival
        return "warn", "repeat", headline, detail
    return "good", "account-check" if verdict.was_decided else "check-circle", headline, detail


def _alert(person: Recognition, circumstances: str) -> Message:
    """A long one is never cut: its first words may say the opposite of the whole."""
    is_brief = len(person.alert) <= MOST_ALERT_CHARS and "\n" not in person.alert
    headline = tr("Alert: {alert}").format(alert=person.alert) if is_brief else tr("Alert")
    detail = _lines("" if is_brief else person.alert, circumstances, record_words.fields(person))
    return "bad", "alert-octagon", _lines(headline, _title(person)), detail


def _someone_elses(owner: Recognition, claimed_id: str | None, *, is_named: bool) -> Message:
    claim = tr("They claimed to be {subject}.").format(subject=claimed_id)
    if owner.alert and is_named:
        return _alert(owner, claim)
    if owner.alert:
        return "bad", "alert-octagon", tr("Alert"), _lines(claim, tr("Press I to read the alert."))
    whose = tr("It is the hand of {subject}.").format(subject=_title(owner))
    detail = _lines(whose if is_named else tr("Press I to see whose."), claim)
    return "bad", "account-switch", tr("Someone else’s hand"), detail


def _unrecognized(verdict: OpenVerdict, claimed_id: str | None) -> Message:
    answer = verdict.answer
    if answer.decision == "review":
        headline = tr("Not sure it is {subject}") if claimed_id else tr("Not sure")
        return "warn", "help-circle", headline.format(subject=claimed_id), answer.reason
    if answer.decision == "no_match":
        headline = tr("Not verified as {subject}") if claimed_id else tr("No match")
        tone: Tone = "warn" if answer.doubts else "bad"
        return tone, "account-off", headline.format(subject=claimed_id), answer.reason
    if answer.ground is Reason.UPDATING:
        return "warn", "timer-sand", tr("Cannot tell yet"), answer.reason
    if answer.ground is Reason.TOO_POOR:
        return "warn", "camera-retake", tr("Take another"), answer.reason
    return "bad", "close-circle", tr("Not usable"), answer.reason


def _left(verdict: OpenVerdict, is_revealed: bool) -> Message:
    """Never green, and with no name unasked: whoever stands there now could pass it off as theirs."""
    person = verdict.recognition or verdict.answer.owner
    if person and is_revealed:
        whose = tr("The last hand was that of {subject}.").format(subject=_title(person))
        detail = _lines(whose, person.alert, record_words.standing(person), record_words.fields(person))
    elif verdict.alert:
        detail = tr("Press I to read the alert.")
    elif verdict.answer.owner:
        detail = tr("The last hand was someone else’s. Press I to see whose.")
    elif person:
        detail = tr("The last hand was recognized. Press I for the name, or L for the stages.")
    elif verdict.answer.decision == "review":
        detail = tr("The last hand is for you to decide, until the next one comes. C compares it.")
    elif verdict.may_be_stranger:
        detail = tr("The last hand was not recognized. E enrolls it, and L shows the stages.")
    else:
        detail = " ".join([tr("The last hand was not usable."), verdict.answer.reason]).strip()
    if verdict.alert:  # lowering the hand quickly must not hide it
        return "warn", "alert-octagon", tr("Alert on the last hand"), detail
    return "muted", "history", tr("Who is next?"), detail


def _title(person: Recognition) -> str:
    return named(person.candidate.subject_id, person.candidate.name)


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
