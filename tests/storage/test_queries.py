from contextlib import closing
from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.doubts import Doubt
from workstation.storage.database import Database
from workstation.storage.hands import samples, search_index
from workstation.storage.people import subjects
from workstation.storage.records import Consent, Findings, IndexPosition

# One database serves all examples, since making one derives a key.
quick = settings(
    max_examples=25,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@quick
@given(st.text(min_size=1), st.binary(), st.dictionaries(st.text(), st.text()))
def test_a_sample_comes_back_as_it_went_in(database, new_sample, subject_id, original, labels):
    corrections = Corrections(("grey", 90), side="left", fingers={"ring": FingerCorrection(at=(1.5, 2.0))})
    with database.writing() as connection:
        connection.execute("DELETE FROM subjects")
        key = samples.add(
            connection, new_sample(subject_id, original, labels=labels, corrections=corrections), None
        )
        [stored] = samples.of_subject(connection, subject_id)
        assert (stored.subject_id, stored.labels, stored.corrections) == (subject_id, labels, corrections)
        assert samples.original(connection, key) == original
        assert samples.with_digest(connection, samples.digest_of(original)) == stored


def test_a_failed_sample_is_queued_and_not_indexed(database, new_sample):
    failed = Findings(1, "failed", (Doubt.NO_HAND, Doubt.TOO_DARK), 0.0, None, None, None)
    with database.writing() as connection:
        stored = samples.find(
            connection, samples.add(connection, replace(new_sample(), findings=failed), None)
        )
        assert (stored.review_state, stored.doubts) == ("queued", failed.doubts)
        assert search_index.changes_since(connection, IndexPosition(), 1).sample_keys == []


def test_subject_search_takes_text_literally_in_any_case(database):
    with database.writing() as connection:
        for subject_id in ("007", "7", "100%", "Éa", "éB", "x'; DROP TABLE subjects"):
            subjects.ensure(connection, subject_id)

        def found(text, limit=None, offset=0):
            return [subject.id for subject in subjects.containing(connection, text, limit, offset)]

        assert found("%") == ["100%"]
        assert found("É") == ["Éa", "éB"]
        assert found("", 2, 1) == ["100%", "7"]


def test_the_same_consent_is_recorded_once_a_day(database):
    times = ["2026-01-01T08:00:00Z", "2026-01-01T08:01:00Z", "2026-02-01T08:00:00Z"]
    with database.writing() as connection:
        key = subjects.ensure(connection, "0412")
        for time in times:
            subjects.add_consent(connection, key, Consent("Door access", "desk", time))
        assert [consent.given_at for consent in subjects.consents(connection, key)] == times[::2]


def test_deleting_a_subject_takes_everything_and_keys_are_not_reused(database, new_sample):
    sample = new_sample(original=b"image", corrections=Corrections(side="left"))
    with database.writing() as connection:
        first = samples.add(connection, sample, Consent("Door access", "desk", "2026-01-01T08:00:00Z"))
        connection.execute("DELETE FROM subjects")
        for table in ("consents", "samples", "originals", "corrections", "templates", "index_entries"):
            assert connection.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)
        assert samples.add(connection, sample, None) > first


CODES = st.binary(min_size=3, max_size=3)


def test_another_program_follows_the_index_by_its_changes(database, new_sample, monkeypatch):
    monkeypatch.setattr(search_index, "CHUNK_ENTRIES", 2)
    followed, truth, position = {}, {}, IndexPosition()

    def follow():
        nonlocal position
        with other.reading() as connection:
            changes = search_index.changes_since(connection, position, 1)
        for key in changes.removed_sample_keys:
            del followed[key]
        assert not followed.keys() & changes.sample_keys
        codes = [changes.index_codes[at : at + 3] for at in range(0, len(changes.index_codes), 3)]
        followed.update(zip(changes.sample_keys, codes, strict=True))
        position = changes.position
        return changes.sample_keys

    @quick
    @given(st.lists(st.tuples(st.sampled_from(["add", "add", "rebuild", "delete", "follow"]), CODES)))
    def check(steps):
        for step, code in steps:
            with database.writing() as connection:
                if step == "add":
                    truth[samples.add(connection, new_sample(code=code), None)] = code
                elif step == "rebuild" and truth:
                    samples.set_findings(connection, min(truth), new_sample(code=code).findings)
                    truth[min(truth)] = code
                elif step == "delete" and truth:
                    connection.execute("DELETE FROM samples WHERE key = ?", (truth.popitem()[0],))
                else:
                    follow()
        while follow():
            pass
        assert followed == truth

    with closing(Database(database.path, "secret")) as other:
        check()


def test_other_versions_are_stale_and_never_loaded(database, new_sample):
    with database.writing() as connection:
        keys = [samples.add(connection, new_sample(version=version), None) for version in (1, 2, 3)]
        assert search_index.stale_sample_keys(connection, 2) == [keys[0], keys[2]]
        assert list(search_index.templates(connection, [*keys, 99], 2)) == [keys[1]]
        assert search_index.changes_since(connection, IndexPosition(), 2).sample_keys == [keys[1]]
