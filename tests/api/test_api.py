import io
import json
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import workstation
from workstation.cli.main import main
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.subjects.erasure import erase

pytestmark = pytest.mark.usefixtures("quick_keys")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study" / "desk.db"


@pytest.fixture
def desk(path):
    with workstation.open_desk(str(path), "secret") as desk:
        yield desk


@pytest.fixture
def inner(desk, path):
    with closing(Desk.open(path, "secret")) as opened:
        yield opened


def crease(*words):
    result = CliRunner().invoke(main, list(map(str, words)), env={"CREASE_PASSPHRASE": "secret"})
    assert result.exit_code == 0, result.output
    return result.stdout


def loaded_by(code):
    script = f"import sys, workstation; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


@pytest.mark.slow
def test_neither_importing_nor_analysing_loads_qt_or_a_database(hand_file):
    assert not loaded_by("pass") & {"PySide6", "sqlcipher3", "numpy"}
    used = loaded_by(f"it = workstation.analyse({str(hand_file(1))!r}); it.rois(); workstation.score(it, it)")
    assert not used & {"PySide6", "sqlcipher3"}


def test_every_public_name_is_there_and_no_other():
    assert all(getattr(workstation, name) for name in workstation.__all__)
    assert set(workstation.__all__) <= set(dir(workstation)) and not hasattr(workstation, "analyze_it")


def test_geometry_and_scores_are_those_of_the_commands(hand, hand_file, tmp_path):
    printed = json.loads(crease("inspect", hand_file(1), "--json"))
    creases = [it.creases for it in hand(1).fingers]
    assert np.allclose(creases, [it["creases"] for it in printed["fingers"]], atol=0.006)
    crease("compare", hand_file(1), hand_file(1, 1), "--scores", scores := tmp_path / "scores.csv")
    assert f"{workstation.score(hand(1), hand(1, 1)):.6f}" == scores.read_text().split(",")[-1].strip()


def test_an_array_and_a_command_store_the_same_template(desk, inner, hand_file, hand_png, tmp_path):
    bgr = np.array(Image.open(io.BytesIO(hand_png(1))))[..., ::-1].copy()
    sample = workstation.analyse(bgr[..., ::-1])
    bgr[:] = 0  # a camera's buffer is used again
    desk.enroll("007", sample, consent="Signed form")
    crease("enroll", "007", hand_file(1), "--consent", "Signed form", "--db", tmp_path / "other.db")

    def template(opened):
        with opened.database.reading() as connection:
            return connection.execute("SELECT * FROM templates").fetchall()

    with closing(Desk.open(tmp_path / "other.db", "secret")) as other:
        assert template(inner) == template(other) != []
    assert sample.rois().all(axis=(1, 2)).all()


def test_rois_come_in_the_stated_order(hand):
    sample = hand(1)
    for roi, (finger, crease_name) in zip(sample.rois(40), workstation.ROI_ORDER, strict=True):
        assert np.array_equal(roi, sample.roi(finger, crease_name, 40))
    red, _, blue = sample.rois(40, colour=True).mean(axis=(0, 1, 2))
    assert red > blue


def test_a_missing_finger_is_black_and_moves_no_other(hand):
    from workstation.detection import edits
    from workstation.workflows.samples.analysis import reanalyse

    whole = hand(1)._analysis
    sample = workstation.Sample(reanalyse(whole, edits.leave_out(whole.detection, "middle")), None)
    assert sample.rois_found.tolist() == sample.rois().any(axis=(1, 2)).tolist() == [1, 1, 0, 0, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("image", "error", "words"),
    [
        (np.zeros((50, 50, 3)), ValueError, "float64, not uint8"),
        (np.zeros((50, 50, 4), np.uint8), ValueError, "alpha"),
        (np.zeros((3, 50, 50), np.uint8), ValueError, "height × width × 3"),
        (np.zeros((0, 50, 3), np.uint8), ValueError, "empty"),
        (np.broadcast_to(np.uint8(0), (20_000, 20_000, 3)), ValueError, "megapixels"),
        (None, TypeError, "not NoneType"),
        ("missing.jpg", FileNotFoundError, "missing.jpg"),
        (__file__, workstation.PhotoError, "test_api.py: .* not a picture"),
    ],
    ids=range(8),
)
def test_a_bad_image_is_refused_with_the_cause(image, error, words):
    with pytest.raises(error, match=words):
        workstation.analyse(image)


def test_a_failed_sample_is_a_result_that_nothing_takes(blank, hand, desk):
    assert (blank.status, blank.fingers, blank.is_usable) == ("failed", [], False)
    for use in (
        blank.rois,
        lambda: workstation.score(hand(1), blank),
        lambda: desk.enroll("1", blank, "Yes"),
    ):
        with pytest.raises(workstation.RefusedError, match=blank.reasons[0][:20]):
            use()
    assert desk.identify(blank).decision == "unusable" and desk.subjects() == {}


def test_wrong_arguments(desk, hand, hand_file):
    for error, call in [
        (TypeError, lambda: desk.enroll(7, hand(1), "Yes")),
        (TypeError, lambda: desk.enroll("7", hand(1), True)),
        (TypeError, lambda: desk.identify(hand_file(1))),
        (TypeError, lambda: hand(1).rois(None)),
        (ValueError, lambda: hand(1).rois(10**6)),
        (ValueError, lambda: workstation.analyse(hand_file(1), finder="best")),
        (workstation.RefusedError, lambda: desk.enroll("7", hand(1), " ")),
        (workstation.RefusedError, lambda: desk.verify("7", hand(1))),
        (workstation.RefusedError, lambda: workstation.score(hand(1), hand(2), method="pca")),
        (workstation.MethodError, lambda: desk.identify(hand(1), method="best")),
    ]:
        with pytest.raises(error):
            call()
    assert desk.subjects() == {}


def test_screening_holds_and_everything_is_logged(desk, inner, hand):
    desk.enroll("007", hand(1), consent="Signed form")
    assert not desk.enroll("007", hand(1), consent="Signed form").is_new
    for subject, sample, words in (("008", hand(1, 1), "duplicate"), ("007", hand(2), "Mismatch")):
        with pytest.raises(workstation.RefusedError, match=words):
            desk.enroll(subject, sample, consent="Signed form")
    stranger = desk.identify(hand(2))
    assert not stranger and stranger.subject is None and stranger.candidates
    assert desk.verify("007", hand(1, 1))
    assert [it.action for it in audit.entries(inner)][:4] == ["verify", "search", "abandoned", "enroll"]
    assert inner.consents(inner.subject("007"))[0].purpose == "Signed form"
    assert desk.enroll("007", hand(2), consent="Signed form", force=True).flags
    assert desk.identify(hand(2, 1)).decision == "review"


def test_a_second_hand_names_nobody_until_vouched_for(desk, hand):
    desk.enroll("007", hand(1), "Yes")
    desk.enroll("007", hand(2, 0, "left"), "Yes")
    assert desk.identify(hand(2, 1, "left")).subject is None
    desk.enroll("007", hand(2, 0, "left"), "Yes", other_hand=True)
    assert desk.identify(hand(2, 1, "left")).subject == "007"


def test_an_erasure_elsewhere_reaches_an_open_desk(desk, inner, hand):
    desk.enroll("007", hand(1), "Yes")
    assert desk.identify(hand(1, 1), method="compcode").candidates
    erase(inner, inner.subject("007").key)
    assert not desk.identify(hand(1, 1), method="compcode").candidates
    with pytest.raises(workstation.RefusedError, match="erased"):
        desk.enroll("007", hand(1), "Yes")


def test_opening_and_closing(desk, path):
    desk.close()
    with pytest.raises(ValueError, match="closed"):
        desk.subjects()
    with pytest.raises(workstation.WrongPassphraseError):
        workstation.open_desk(path, "wrong")
    with pytest.raises(workstation.RefusedError, match="empty"):
        workstation.open_desk(path.with_name("new.db"), "")
    assert not path.with_name("new.db").exists()
