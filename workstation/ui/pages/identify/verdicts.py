"""How the answer of a search is put to the operator."""

from workstation.ui.pages.identify.choices import risk_in_words
from workstation.ui.text import tr
from workstation.ui.widgets.parts import Tone
from workstation.workflows.recognition.identification import Identification
from workstation.workflows.samples.analysis import Analysis

Saying = tuple[Tone, str, str, str]  # for Banner.say


def verdict_of(probe: Analysis, answer: Identification, claimed_id: str | None) -> Saying:
    """Only a match names anybody."""
    detail = tr(answer.reason)
    if answer.risk and answer.decision == "match":
        detail += f" {risk_in_words(answer.risk)}."
    match answer.decision:
        case "match":
            best = answer.candidates[0]
            headline = tr("Verified: {subject}") if claimed_id else tr("Match: {subject}")
            headline = headline.format(subject=best.subject_id)
            return "good", "check-circle", f"{headline}\n{best.name}".strip(), detail
        case "review":
            headline = tr("Review the claim to be {subject}") if claimed_id else tr("Review")
            return "warn", "help-circle", headline.format(subject=claimed_id), detail
        case "no_match":
            headline = tr("Not verified as {subject}") if claimed_id else tr("No match")
            tone: Tone = "warn" if probe.detection.status == "doubtful" else "bad"
            return tone, "account-off", headline.format(subject=claimed_id), detail
        case "unusable":
            return "bad", "close-circle", tr("Not usable"), detail
