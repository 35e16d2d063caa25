from contextlib import closing

import pytest
import sqlcipher3

from workstation.storage.hands import samples
from workstation.storage.schema import format_1, format_2_samples

DUPLICATE = "This hand looks like another subject's. Find duplicates on the Subjects page."
MISMATCH = "This hand does not match the subject's other samples. Check the id."
OTHER_HAND = "This is the subject's other hand, so it could not be checked. Check the id."
NOT_REBUILT = "Its template could not be rebuilt, so it is not searched. Correct it, or reject it."


@pytest.mark.parametrize(
    ("state", "reason", "flags", "names_subject"),
    [
        ("none", "", set(), True),
        ("accepted", "", set(), True),
        ("queued", DUPLICATE, {"duplicate"}, True),
        ("queued", f"{DUPLICATE} {MISMATCH}", {"duplicate", "mismatch"}, False),
        ("queued", OTHER_HAND, {"other_hand"}, False),
        ("queued", NOT_REBUILT, {"not_rebuilt"}, True),
        ("rejected", MISMATCH, set(), False),
    ],
)
def test_the_sentences_of_format_1_become_codes(state, reason, flags, names_subject):
    with closing(sqlcipher3.connect(":memory:")) as connection:
        for statement in format_1.STATEMENTS:
            connection.execute(statement)
        connection.execute("INSERT INTO subjects (id, folded_id) VALUES ('a', 'a')")
        connection.execute(
            """INSERT INTO samples (subject_key, file_name, labels, finder, status, review_state,
            review_reason) VALUES (1, '', '{}', 'auto', 'ok', ?, ?)""",
            (state, reason),
        )
        for statement in format_2_samples.STATEMENTS:
            connection.execute(statement)
        sample = samples.find(connection, 1)
    assert (sample.review_state, sample.flags, sample.names_subject) == (state, flags, names_subject)
    assert sample.review_reason == (reason if state == "rejected" else "")
