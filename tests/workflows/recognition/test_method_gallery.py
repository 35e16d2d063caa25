import pytest

from workstation.matching.decision import threshold
from workstation.matching.methods import method_named
from workstation.matching.search.gallery import Candidate, Ranking
from workstation.storage.hands import samples
from workstation.storage.records import NewSample
from workstation.workflows.rebuilding import Unsearched
from workstation.workflows.recognition.identification import identify
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.recognition.risk import store_risk
from workstation.workflows.samples.templates import findings_of

pytestmark = pytest.mark.usefixtures("quick_keys")


@pytest.fixture
def keys(desk, hand):
    def add(person):
        it = hand(person)
        sample = NewSample(
            subject_id=str(person),
            original=it.original,
            file_name="",
            finder="auto",
            corrections=it.corrections,
            findings=findings_of(it),
        )
        return samples.add(connection, sample, None)

    with desk.database.writing() as connection:
        return [add(person) for person in (1, 2, 3)]


def test_only_a_changed_sample_is_described_again_and_a_removed_one_goes(desk, hand, keys):
    reports = []
    gallery = MethodGallery(desk, "legendre", lambda *report: reports.append(report))
    assert len(identify(desk, hand(1), gallery=gallery).candidates) == 3
    with desk.database.writing() as connection:
        samples.set_findings(connection, keys[1], findings_of(hand(2)))
        connection.execute("DELETE FROM samples WHERE key = ?", (keys[0],))
    answer = identify(desk, hand(1), gallery=gallery)
    assert reports == [(1, 3), (2, 3), (3, 3), (1, 1)]
    assert answer == identify(desk, hand(1), gallery=MethodGallery(desk, "legendre"))
    assert {it.subject_id for it in answer.candidates} == {"2", "3"}


def test_a_probe_leaves_no_trace_in_the_fit(desk, hand, keys):
    gallery = MethodGallery(desk, "pca")
    identify(desk, hand(2, 1), gallery=gallery)
    fresh = identify(desk, hand(1, 1), gallery=MethodGallery(desk, "pca"))
    assert identify(desk, hand(1, 1), gallery=gallery) == fresh


def test_a_sample_without_its_original_is_reported(desk, hand, keys):
    with desk.database.writing() as connection:
        connection.execute("DELETE FROM originals WHERE sample_key = ?", (keys[0],))
    answer = identify(desk, hand(1), gallery=MethodGallery(desk, "blpoc"))
    assert (answer.unsearched_samples, len(answer.candidates)) == (1, 2)


def test_the_risk_decides_a_close_call(desk, hand, keys, monkeypatch):
    close = Candidate(desk.subject("1").key, keys[0], threshold(1e-3, 3) + 0.5)
    monkeypatch.setattr(desk, "search", lambda *_, **__: (Ranking((close,), 3), Unsearched()))
    assert identify(desk, hand(1)).decision == "match"
    store_risk(desk, 1e-4)
    assert identify(desk, hand(1)).decision == "review"
    assert identify(desk, hand(1), risk=1e-2).decision == "match"


def test_one_hand_is_drawn_bluer_than_two(hand):
    def blueness(stored):
        rows = method_named("elastic").explain(hand(1), stored).rows[None]
        return sum(it[..., 2].mean() - it[..., 0].mean() for row in rows for it in row.pictures)

    assert blueness(hand(1, 1)) > max(0, blueness(hand(2)))
