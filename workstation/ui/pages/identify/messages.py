"""What the Identify page's banner says in each state."""

from workstation.matching.decision import Reason
from workstation.support.translation import tr
from workstation.ui.pages.page import Message, ask_for_hand
from workstation.ui.pages.pair import named
from workstation.ui.widgets.parts import Tone
from workstation.workflows.recognition.identification import NamedCandidate
from workstation.workflows.recognition.risk import one_in
from workstation.workflows.recognition.walk_up import OpenVerdict


def prompt(claimed_id: str | None, *, is_live: bool) -> Message:
    ask = ask_for_hand()
    if is_live:
        ask = tr("They hold up a palm, then close and spread the fingers. Space skips that movement.")
    if claimed_id:
        headline = tr("Are they {subject}?").format(subject=claimed_id)
        return "accent", "card-account-details-outline", headline, ask
    return "muted", "account-search-outline", tr("Who is this?"), ask


def searching(file_name: str = "") -> Message:
    return "accent", "timer-sand", tr("Searching…"), file_name


def answered(verdict: OpenVerdict, claimed_id: str | None) -> Message:
    """Only a match names anybody."""
    answer = verdict.answer
    match answer.decision:
        case "match":
            best = answer.candidates[0]
            headline = tr("Verified: {subject}") if claimed_id else tr("Match: {subject}")
            headline = headline.format(subject=best.subject_id)
            sentences = [answer.reason]
            if answer.risk:
                sentences.append(
                    tr("At most 1 stranger in {odds} is named.").format(odds=one_in(answer.risk))
                )
            return "good", "check-circle", f"{headline}\n{best.name}".strip(), " ".join(sentences)
        case "review":
            headline = tr("Review the claim to be {subject}") if claimed_id else tr("Review")
            return "warn", "help-circle", headline.format(subject=claimed_id), answer.reason
        case "no_match":
            headline = tr("Not verified as {subject}") if claimed_id else tr("No match")
            tone: Tone = "warn" if answer.doubts else "bad"
            return tone, "account-off", headline.format(subject=claimed_id), answer.reason
        case "unusable" if answer.ground is Reason.TOO_POOR:
            return "warn", "camera-retake", tr("Take another"), answer.reason
        case "unusable":
            return "bad", "close-circle", tr("Not usable"), answer.reason


def left(verdict: OpenVerdict) -> Message:
    """Without a colour or a name, which whoever stands there now could pass off as theirs."""
    if verdict.recognized:
        detail = tr("The last hand was recognized. Press I for the name, or L for the stages.")
    elif verdict.answer.decision == "review":
        detail = tr("The last hand is for you to decide, until the next one comes. C compares it.")
    elif verdict.may_be_stranger:
        detail = tr("The last hand was not recognized. E enrolls it, and L shows the stages.")
    else:
        detail = " ".join([tr("The last hand was not usable."), verdict.answer.reason]).strip()
    return "muted", "history", tr("Who is next?"), detail


def decided(candidate: NamedCandidate, *, is_same: bool) -> Message:
    if is_same:
        headline = tr("Confirmed: {subject}").format(subject=named(candidate.subject_id, candidate.name))
        return "good", "account-check", headline, tr("By your decision, which is logged.")
    detail = tr("Your decision is logged. Down brings the next candidate; E enrolls a stranger.")
    return "bad", "account-off", tr("Not this candidate"), detail
