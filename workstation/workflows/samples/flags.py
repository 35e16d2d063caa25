"""How a sample's flags are put. They name nobody: the other person may be erased later."""

from workstation.storage.records import FLAGS, Flag, Sample
from workstation.support.translation import QT_TR_NOOP, tr

_WORDING: dict[Flag, tuple[str, str]] = {  # the cause and the advice
    "duplicate": (
        QT_TR_NOOP("This hand looks like another subject's."),
        QT_TR_NOOP("Find duplicates on the Subjects page."),
    ),
    "mismatch": (
        QT_TR_NOOP("This hand does not match the subject's other samples."),
        QT_TR_NOOP("Check the id."),
    ),
    "other_hand": (
        QT_TR_NOOP("This is the subject's other hand, so it could not be checked."),
        QT_TR_NOOP("Accept it if it is theirs."),
    ),
    "unchecked": (
        QT_TR_NOOP("This hand could not be checked against the subject's others."),
        QT_TR_NOOP("Accept it if it is theirs."),
    ),
    "not_rebuilt": (
        QT_TR_NOOP("Its template could not be rebuilt, so it is not searched."),
        QT_TR_NOOP("Correct it, or reject it."),
    ),
}


def flag_reasons(sample: Sample) -> list[str]:
    return [f"{tr(cause)} {tr(advice)}" for cause, advice in _wordings(sample)]


def flag_causes(sample: Sample) -> list[str]:
    return [tr(cause) for cause, _ in _wordings(sample)]


def flag_cause(flag: Flag) -> str:
    return tr(_WORDING[flag][0])


def _wordings(sample: Sample) -> list[tuple[str, str]]:
    return [_WORDING[flag] for flag in FLAGS if flag in sample.flags]


def review_record(sample: Sample) -> dict[str, object]:
    """How a sample stands, for exports."""
    is_rejected = sample.review_state == "rejected"
    in_english = " ".join(map(" ".join, _wordings(sample)))
    return {
        "review_state": sample.review_state,
        "review_reason": sample.review_reason if is_rejected else in_english,
        "flags": [flag for flag in FLAGS if flag in sample.flags],
        "vouched": sample.names_subject,
    }
