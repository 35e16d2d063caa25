"""How a sample's flags are put. They name nobody: the other person may be erased later."""

from workstation.storage.records import FLAGS, Flag, Sample

_WORDING: dict[Flag, str] = {
    "duplicate": "This hand looks like another subject's. Find duplicates on the Subjects page.",
    "mismatch": "This hand does not match the subject's other samples. Check the id.",
    "other_hand": "This is the subject's other hand, so it could not be checked. Accept it if it is theirs.",
    "unchecked": "This hand could not be checked against the subject's others. Accept it if it is theirs.",
    "not_rebuilt": "Its template could not be rebuilt, so it is not searched. Correct it, or reject it.",
}


def flag_reasons(sample: Sample) -> list[str]:
    return [_WORDING[flag] for flag in FLAGS if flag in sample.flags]


def review_record(sample: Sample) -> dict[str, object]:
    """How a sample stands, for exports."""
    is_rejected = sample.review_state == "rejected"
    return {
        "review_state": sample.review_state,
        "review_reason": sample.review_reason if is_rejected else " ".join(flag_reasons(sample)),
        "flags": [flag for flag in FLAGS if flag in sample.flags],
        "vouched": sample.names_subject,
    }
