"""An answer of `identify` or `verify`, as JSON and in words."""

from workstation.workflows.recognition.identification import Identification
from workstation.workflows.recognition.risk import one_in

_NAMES_SHOWN = {"match": 1, "review": 3}  # a stranger gets no name, not even the nearest


def search_record(name: str, answer: Identification) -> dict[str, object]:
    candidates = [{"subject": it.subject_id, "score": it.score} for it in answer.candidates]
    return _record(name, answer, {"candidates": candidates})


def claim_record(name: str, answer: Identification) -> dict[str, object]:
    return _record(name, answer, {"score": answer.candidates[0].score if answer.candidates else None})


def answer_line(name: str, answer: Identification) -> str:
    shown = answer.candidates[: _NAMES_SHOWN.get(answer.decision, 0)]
    names = [f"{candidate.subject_id} (score {answer.score_text(candidate)})" for candidate in shown]
    risk = f" At most 1 stranger in {one_in(answer.risk)} is named." if answer.risk else ""
    return f"{name}: {', '.join([answer.decision.replace('_', ' '), *names])}. {answer.reason}{risk}"


def _record(name: str, answer: Identification, scores: dict[str, object]) -> dict[str, object]:
    return {
        "file": name,
        "decision": answer.decision,
        **scores,
        "reason": answer.reason,
        "stranger_risk": answer.stranger_risk,
        "risk": answer.risk,
        "mirrored": answer.is_mirrored,
    }
