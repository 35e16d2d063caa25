from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication

from workstation.capture.photos import read_photo
from workstation.capture.scanner.records import Device, ScannerError, Settings
from workstation.capture.scanner.scanning import Scanner, missing
from workstation.detection.doubts import Doubt
from workstation.support.translation import tr, use_catalogue
from workstation.workflows import processes
from workstation.workflows.errors import RefusedError


@pytest.mark.parametrize(
    ("languages", "is_german"),
    [(["de-AT"], True), (["fr", "de"], True), (["en-US", "de"], False), (["fr"], False), (["C"], False)],
)
def test_the_first_language_that_crease_speaks_wins_for_qt_too(speak, languages, is_german):
    speak(*languages)
    assert tr("Scan") == ("«Scan»" if is_german else "Scan")
    assert QCoreApplication.translate("QPlatformTheme", "Cancel") == ("Abbrechen" if is_german else "Cancel")


def test_a_count_chooses_the_plural_form(speak):
    def samples():
        return [tr("{count:,} samples", "{count:,} sample", it).format(count=it) for it in (0, 1, 2000)]

    assert samples() == ["0 samples", "1 sample", "2,000 samples"]
    speak("de")
    assert samples() == ["«0 samples#1»", "«1 samples#0»", "«2,000 samples#1»"]
    assert tr("about %n s left", "", 5) == "«about 5 s left#1»"


@pytest.mark.parametrize(
    "mistake", ["Treffer", "Treffer: {Subjekt}", "{subject", "{subject:d}", "{subject.x}"]
)
def test_a_translation_with_a_wrong_placeholder_is_shown_in_english(speak, mistake):
    use_catalogue(lambda *_: mistake)
    assert tr("Match: {subject}").format(subject="007") == "Match: 007"


def test_a_doubt_stays_english_for_files(speak):
    speak("de")
    assert Doubt.TOO_DARK.text == "«Too dark.» «Take it again in more light.»"
    assert Doubt.TOO_DARK.value == "Too dark. Take it again in more light."


def test_a_refusal_in_a_batch_process_is_translated(speak, tmp_path: Path, monkeypatch):
    speak("de")
    monkeypatch.setattr(processes, "CORES", 2)
    with processes.Processes(processes.LEAST_IMAGES) as pool:
        with pytest.raises(RefusedError, match=r"^«This is a folder.*»$"):
            pool.run(read_photo, tmp_path)
        assert pool.run(abs, -1) == 1


@pytest.mark.skipif(bool(missing()), reason="needs python-sane")
def test_a_refusal_in_the_scanner_process_is_translated(speak):
    speak("de")
    with Scanner() as scanner, pytest.raises(ScannerError, match=r"^«A scanner setting.*» «'odd' is not.*»$"):
        scanner.scan(Device("test:0"), Settings(options={"odd": 1}))
