from functools import partial

import cv2
import numpy as np
import pytest

from workstation.capture.photos import decode, encode_png
from workstation.detection import edits
from workstation.detection.geometry import Axis, as_point
from workstation.detection.records import Parameters
from workstation.storage.errors import StorageError
from workstation.storage.hands import samples
from workstation.workflows import desk as desk_module
from workstation.workflows import rebuilding
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.recognition.identification import identify
from workstation.workflows.samples import editing, stored_templates, templates
from workstation.workflows.samples.analysis import analyse
from workstation.workflows.samples.editing import Editor, OpenSample, OutdatedError

pytestmark = pytest.mark.usefixtures("quick_keys")

without_ring = partial(edits.leave_out, name="ring")


def shorter_index(detection):
    axis = detection.finger("index").axis
    return edits.set_axis(detection, "index", Axis(axis.base, as_point(axis.at(0.95))))


def higher_threshold(detection):
    return edits.set_threshold(detection, detection.hand.segmentation.threshold + 6)


def palm(detection):
    return edits.set_palm(detection, as_point(detection.finger("middle").axis.at(-0.4)))


@pytest.fixture
def notified():
    return []


@pytest.fixture
def editor(desk, notified):
    return Editor(desk, notified.append)


@pytest.fixture
def sample(desk, editor, hand):
    return editor.load(enroll(desk, "0001", hand(1), "Door access").sample_key)


def stored(desk):
    return desk.samples("0001")[0].corrections


@pytest.mark.parametrize("enlarged", [1, 3])
@pytest.mark.slow
def test_edits_give_the_template_of_a_fresh_analysis(editor, hand_png, enlarged):
    original = encode_png(cv2.resize(decode(hand_png(1)).pixels, None, fx=enlarged, fy=enlarged))
    sample = OpenSample(analyse(original, Parameters()))
    for change in (palm, higher_threshold, shorter_index, partial(edits.reset, stage="threshold")):
        editor.edit(sample, change)
        afresh = analyse(original, Parameters(), sample.analysis.corrections)
        assert np.array_equal(sample.analysis.template.maps, afresh.template.maps)


def test_an_edit_outlasts_a_template_rebuild(desk, editor, sample, hand, monkeypatch):
    automatic = identify(desk, hand(1, 1)).candidates[0].score
    editor.edit(sample, without_ring)
    corrected = identify(desk, hand(1, 1)).candidates[0].score
    for module in (desk_module, rebuilding, templates, stored_templates):
        monkeypatch.setattr(module, "TEMPLATE_VERSION", module.TEMPLATE_VERSION + 1)
    rebuilt = []
    desk.refresh(lambda done, total: rebuilt.append(done))
    assert rebuilt and identify(desk, hand(1, 1)).candidates[0].score == corrected != automatic


def test_a_preview_and_an_empty_edit_leave_no_trace(desk, editor, sample, notified):
    assert sample.preview(without_ring).finger("ring") is None
    editor.edit(sample, edits.reset)
    assert not (stored(desk) or editor.can_undo or notified)


def test_a_new_edit_ends_redo_and_the_run(editor, sample):
    editor.edit(sample, shorter_index, run="tip")
    first = sample.analysis.corrections
    editor.edit(sample, without_ring)
    editor.undo(sample)
    editor.edit(sample, shorter_index, run="tip")
    assert not editor.can_redo
    assert editor.undo(sample).analysis.corrections == first


def test_an_edit_made_elsewhere_is_never_overwritten(desk, editor, sample):
    editor.edit(sample, shorter_index)
    other = Editor(desk, lambda _: None)
    other.edit(theirs := other.load(sample.key), without_ring)
    with pytest.raises(OutdatedError):
        editor.edit(sample, shorter_index)
    with pytest.raises(OutdatedError):
        editor.undo(None)
    assert stored(desk) == theirs.analysis.corrections and not editor.can_undo


def test_an_edit_that_cannot_be_stored_changes_nothing(desk, editor, sample, notified, monkeypatch):
    def fail(*_):
        raise StorageError("The disk is full.")

    monkeypatch.setattr(samples, "set_findings", fail)
    with pytest.raises(StorageError):
        editor.edit(sample, without_ring)
    assert not (stored(desk) or sample.analysis.corrections or editor.can_undo or notified)


def test_the_history_holds_only_the_latest_unstored_images(editor, hand):
    probes = [OpenSample(hand(1)) for _ in range(editing.MOST_UNSTORED_SAMPLES + 1)]
    for probe in probes:
        editor.edit(probe, without_ring)
    assert [editor.undo(None) for _ in probes] == [*probes[:0:-1], None]
