import pytest

from workstation.workflows.imports.import_plan import preview
from workstation.workflows.imports.import_sources import list_source


def put(folder, *names, data=b"no picture"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def test_every_file_is_an_entry_or_a_named_companion(tmp_path, hand_png):
    put(tmp_path, "1/a.png", "2/no suffix", "3/a.dat", "4/a.txt", data=hand_png(1))
    lost = ["5/a.dng", "6/a.mov", "7/a.docx", "8/a.zip", "9/.a.jpg.icloud"]
    harmless = ["README", "labels.json", "1/a.CR2", "1/a.MOV", "1/a.xmp", ".old.jpg"]
    put(tmp_path, *lost, *harmless, "1/subject.json")
    listing = list_source(tmp_path)
    assert [it.subject_id for it in listing.entries if not it.problem] == ["1", "2", "3", "4"]
    problems = {it.place: it.problem for it in listing.entries if it.problem}
    assert list(problems) == lost
    assert "Unpack" in problems["8/a.zip"]
    assert sorted(place for place, _ in listing.companions) == sorted(harmless)
    shown = preview(tmp_path)
    assert (shown.image_count, shown.unnamed_count, shown.companion_count) == (4, 5, 6)


def test_an_open_database_in_the_folder_is_not_touched(desk, tmp_path, monkeypatch):
    monkeypatch.setattr("workstation.workflows.imports.folder_files.read_photo", pytest.fail)
    put(tmp_path, "a.jpg", "site", "site-wal")
    assert {"desk.db", "site", "site-wal"} <= dict(list_source(tmp_path).companions).keys()


def test_files_that_a_labels_file_leaves_out_are_named(tmp_path):
    put(tmp_path, "a.jpg", "b.jpg", "c.dng")
    (tmp_path / "labels.csv").write_text("file,subject\n./a.jpg,1\n")
    listing = list_source(tmp_path)
    assert ([place for place, _ in listing.unlisted], listing.companions) == (["b.jpg", "c.dng"], [])


def test_what_systems_put_there_is_left_out(tmp_path):
    folders = ["@eaDir/a.jpg", "#recycle", "#snapshot", "@Recycle", ".@__thumb", "@Recently-Snapshot"]
    folders += ["$RECYCLE.BIN/S-1", "System Volume Information", "__MACOSX", ".Trashes", ".Trash-1000"]
    folders += ["lost+found", "LOST.DIR", "1/.thumbnails", "1/@eaDir"]
    files = ["Thumbs.db", "desktop.ini", ".DS_Store", "._a.jpg", "a.jpg:Zone.Identifier", ".trashed-1-a.jpg"]
    put(tmp_path, "1/a.jpg", *(f"{it}/b.jpg" for it in folders), *files)
    listing = list_source(tmp_path)
    assert ([it.place for it in listing.entries], listing.companions) == (["1/a.jpg"], [])


@pytest.mark.slow
def test_a_very_deep_folder_is_read(tmp_path):
    folders = [tmp_path / "007"]
    for _ in range(1100):
        folders.append(folders[-1] / "d")
    for folder in folders:
        folder.mkdir()
    (picture := folders[-1] / "a.jpg").touch()
    try:
        assert [it.subject_id for it in list_source(tmp_path).entries] == ["007"]
    finally:  # pytest's own cleaning recurses
        picture.unlink()
        for folder in reversed(folders):
            folder.rmdir()


@pytest.mark.parametrize(
    "name",
    [
        *("20260314_101500", "IMG-20260314-WA0001", "PXL_20260314_101500123.MP", "IMG_E0042", "DSC01234"),
        *("IMG_20260314_101500_HDR", "P1010001", "SAM_0001", "_MG_0001", "DJI_0001", "1773483300123"),
        *("WhatsApp Image 2026-03-14 at 10.15.00 (1)", "WhatsApp Bild 2026-03-14 um 10.15.00_ab12"),
        *(
            "signal-2026-03-14-101500",
            "photo_2026-03-14_10-15-00",
            "received_123456789",
            "2026-03-14 10.15.00",
        ),
        *("Bildschirmfoto 2026-03-14 um 10.15.00", "Capture d\u2019e\u0301cran 2026-03-14 à 10.15.00"),
        *("Képernyőkép 2026-03-14 101500", "Снимок экрана (3)", "スクリーンショット 2026-03-14 10.15.00"),
        *("Scanned Document-1", "Adobe Scan 14 Mar 2026", "Scan Mar 14, 2026", "CamScanner 03-14-2026 10.15"),
        *("Numérisation_20260314", "Gescanntes Dokument 2", "SKM_C36826031410150", "Untitled", "Foto 3"),
        *(
            "2026-03-14-0001",
            "3F2504E0-4F89-11D3-9A0C-0305E82C3301",
            "DCIM/100APPLE/IMG_1",
            "2026-03-14/img1",
        ),
    ],
)
def test_a_name_that_a_device_made_up_is_no_id(tmp_path, name):
    put(tmp_path, f"{name}.jpg")
    [entry] = list_source(tmp_path).entries
    assert (entry.subject_id, "tells no subject" in entry.problem) == ("", True)


@pytest.mark.parametrize(
    "subject_id", ["20190412", "Scanlon", "Sam", "Winter", "p001", "Docherty", "2019-0412"]
)
def test_an_id_may_resemble_one(tmp_path, subject_id):
    put(tmp_path, f"{subject_id}_01.jpg")
    assert list_source(tmp_path).entries[0].subject_id == subject_id
