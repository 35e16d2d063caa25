import pytest

from workstation.capture.scanner import scanning
from workstation.capture.scanner.records import Device, Fault, Settings
from workstation.ui.sources.scanner_choice import ScannerChoice

needs_sane = pytest.mark.skipif(bool(scanning.missing()), reason="needs python-sane")


def test_sane_is_untouched_until_asked_even_with_a_remembered_scanner(newcomer, hand_file, monkeypatch):
    calls = []
    monkeypatch.setattr(scanning.Scanner, "_call", lambda _, job, *rest: calls.append(job))
    ScannerChoice(Device("pnm:0"), Settings()).remember()
    newcomer.start()
    newcomer.press("Ctrl+2")
    newcomer.drop(hand_file(1))
    assert newcomer.window.source.name.text() == "pnm:0"
    assert calls == []


def test_the_network_is_searched_only_on_request(operator, monkeypatch):
    searches = []
    monkeypatch.setattr(scanning.Scanner, "devices", lambda _, network: searches.append(network) or [])
    operator.press("Ctrl+2")
    operator.press("Space")
    dialog = operator.face_dialog()
    assert searches == [False]
    assert "No scanner was found" in dialog.problem.text()
    operator.click(dialog.network)
    assert searches == [False, True]
    operator.press("Esc")


def test_missing_support_is_named(newcomer, monkeypatch):
    monkeypatch.setattr("workstation.ui.sources.scanner.missing", lambda: Fault.NO_SUPPORT.value)
    newcomer.start()
    assert "python-sane" in newcomer.window.source.status.text()


@needs_sane
def test_settings_are_those_the_device_offers_and_are_remembered(operator):
    operator.press("Ctrl+,")
    dialog = operator.face_dialog()
    operator.fill(dialog.device_name, "pnm:0")
    operator.press("Tab")
    assert dialog.fields.resolution.isEnabled()
    assert not dialog.fields.mode.isEnabled() and not dialog.fields.whole_bed.isEnabled()
    operator.fill(dialog.device_name, "test:0")
    operator.fill(dialog.options, "no equals sign")
    operator.click(dialog.confirm)
    assert "name=value" in dialog.problem.text()
    operator.fill(dialog.options, "")
    dialog.fields.mode.setFocus()
    operator.type("G")
    operator.click(dialog.confirm)
    choice = ScannerChoice.recall()
    assert (choice.device.name, choice.settings.mode) == ("test:0", "Gray")
    assert choice.settings.area_mm == (0, 0, 297, 297)


@needs_sane
def test_a_fault_names_its_cause_and_the_next_scan_works(operator, hand_file):
    operator.choose_scanner(options=f"filename={operator.glass}\nstatus_jammed=yes")
    operator.admit("0412")
    operator.scan(hand_file(1))
    assert operator.headline == "No scan" and "jammed" in operator.detail
    operator.choose_scanner()
    operator.scan(hand_file(1))
    assert operator.stored() == {"0412": 1}


@needs_sane
@pytest.mark.parametrize("keys", ["Esc", "Ctrl+N"])
def test_a_scan_that_was_left_enrolls_nothing(operator, hand_file, keys):
    operator.choose_scanner()
    operator.admit("0412")
    operator.scan(hand_file(1))
    operator.scan(hand_file(1, 1), wait=False)
    assert operator.window.source.progress.isVisible()
    operator.press(keys)
    assert not operator.window.source.progress.isVisible()
    operator.quit()
    assert operator.stored() == {"0412": 1}
