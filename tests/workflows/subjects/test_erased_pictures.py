import io
import shutil
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from workstation.detection.records import Parameters
from workstation.workflows.desk import Desk
from workstation.workflows.exports.exporting import export
from workstation.workflows.imports.import_sources import list_source
from workstation.workflows.imports.importing import import_entries
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.merging import merge
from workstation.workflows.maintenance.restoring import restore
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.samples.analysis import analyse
from workstation.workflows.subjects.erased_pictures import ErasedPictureError, _exported_record
from workstation.workflows.subjects.erasure import erase

pytestmark = pytest.mark.usefixtures("quick_keys")


@pytest.fixture(scope="module")
def photo(hand_png):
    """It tells where it was taken, so an export holds other bytes."""
    exif, jpeg = Image.Exif(), io.BytesIO()
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (12.0, 34.0, 56.0)}
    Image.open(io.BytesIO(hand_png(1))).save(jpeg, "JPEG", quality=90, exif=exif)
    return analyse(jpeg.getvalue(), Parameters())


@pytest.fixture
def other(empty_database, tmp_path):
    with closing(Desk.open(empty_database(tmp_path / "other" / "other.db"), "secret", Parameters())) as other:
        yield other


def imported(desk, folder):
    return [outcome for _, outcome in import_entries(desk, list_source(folder).entries, "agreed")]


def ids(desk):
    return [it.id for it in desk.subjects()]


def test_neither_the_same_file_nor_an_export_brings_them_back(desk, photo, tmp_path):
    key = enroll(desk, "1", photo, "agreed").subject.key
    export(desk, tmp_path / "export")
    (tmp_path / "bare").mkdir()
    shutil.copy(next((tmp_path / "export").rglob("*.jpg")), tmp_path / "bare" / "renamed_1.jpg")
    erase(desk, key)
    with pytest.raises(ErasedPictureError):
        enroll(desk, "another id", photo, "agreed")
    for folder in ("export", "bare"):
        [outcome] = imported(desk, tmp_path / folder)
        assert "erased" in outcome.reason
    assert ids(desk) == []


def test_a_desk_with_the_same_pictures_brings_nobody_back(desk, other, photo, hand, tmp_path):
    erase(desk, enroll(desk, "1", photo, "agreed").subject.key)
    for subject_id, analysis in (("theirs", photo), ("theirs", hand(1, 1)), ("2", hand(2))):
        enroll(other, subject_id, analysis, "agreed")
    assert merge(desk, other.database.path).left_out == 1 and ids(desk) == ["2"]
    export(other, tmp_path / "export")
    imported(desk, tmp_path / "export")
    assert ids(desk) == ["2"]
    desk.close()
    done = restore(desk.database.path, backup(other, tmp_path / "theirs.db").path, "secret")
    assert (done.erased_count, done.subject_count) == (1, 1)


def test_a_new_picture_enrolls_them_again_for_good(desk, other, photo, hand, tmp_path):
    key = enroll(desk, "1", photo, "agreed").subject.key
    early = backup(desk, tmp_path / "early.db").path
    merge(other, early)
    erase(desk, key)
    enroll(desk, "1", hand(1, 1), "agreed anew")
    late = backup(desk, tmp_path / "late.db").path
    merge(other, late, agrees=lambda _: True)
    for source in (early, late, other.database.path):
        assert merge(desk, source, agrees=lambda _: True).erased_here == 0
    assert [(it.id, it.sample_count) for it in desk.subjects() + other.subjects()] == [("1", 1), ("1", 1)]
    desk.close()
    assert restore(desk.database.path, late, "secret").subject_count == 1


@given(st.sampled_from([b"", b'{"record_ids": ', b'{"record_ids": [], "samples": [']), st.binary(max_size=8))
def test_a_broken_subject_file_tells_of_nobody(tmp_path_factory, start, rest):
    path = tmp_path_factory.getbasetemp() / "broken.json"
    path.write_bytes(start + rest + b"]}")
    assert _exported_record(path)[1] == []
