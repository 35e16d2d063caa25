"""The doctor, and starts on a broken system. Those need a process of their own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from workstation.capture.scanner.scanning import missing
from workstation.detection.finders import model_files
from workstation.support.error_log import log_path
from workstation.ui.startup import qt_advice
from workstation.workflows.maintenance import doctor

pytestmark = pytest.mark.slow

FAKE_SANE = str(Path(__file__).parents[1] / "capture" / "fake_sane")
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": "", "XDG_SESSION_TYPE": ""}
needs_sane = pytest.mark.skipif(bool(missing()), reason="needs python-sane")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def run(*words, **variables):
    environment = {name: value for name, value in (os.environ | variables).items() if value}
    call = [sys.executable, "-m", "workstation", *words]
    return subprocess.run(call, env=environment, capture_output=True, text=True, timeout=120)


@pytest.fixture
def broken_libraries(tmp_path):
    for name, library in {"PySide6": "libEGL.so.1", "sane": "libsane.so.1", "sqlcipher3": "libc"}.items():
        (tmp_path / f"{name}.py").write_text(
            f"raise ImportError('{library}: cannot open shared object file')"
        )
    return str(tmp_path)


def test_a_sound_system(crease, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    crease("enroll", "007", "001_0.png", "--consent", "given")
    report = crease("doctor").stdout
    assert "Qt: ok" in report and "Subjects: 1" in report and "crease model get" in report


def test_the_doctor_works_when_nothing_else_does(broken_libraries):
    done = run("doctor", PYTHONPATH=broken_libraries)
    assert (done.returncode, done.stderr) == (1, "")
    report = dict(line.split(": ", 1) for line in done.stdout.splitlines())
    assert all(report[part].startswith("problem") for part in ("Qt", "SANE", "Database"))
    assert "libsane" in report["SANE"] and not report["Model"].startswith("problem")


def test_the_database_is_checked_without_asking(crease, monkeypatch):
    check = lambda name: doctor.examine(lambda: doctor.check_database(Path(name)))  # noqa: E731
    assert check("site.db").state == "note" and not Path("site.db").exists()
    assert "not a Crease database" in check("broken.jpg").text
    crease("enroll", "007", "001_0.png", "--consent", "given", "--db", "site.db")
    monkeypatch.setenv("CREASE_PASSPHRASE", "wrong")
    assert check("site.db").state == "problem"
    monkeypatch.delenv("CREASE_PASSPHRASE")
    assert "was not opened" in check("site.db").text


def test_a_python_that_cannot_run_the_model_is_no_problem(monkeypatch):
    monkeypatch.setitem(sys.modules, "ai_edge_litert", None)
    assert doctor.check_model() == doctor.Health("note", model_files.NO_RUNTIME)


def test_a_damaged_model_is_a_problem(tmp_path, monkeypatch):
    monkeypatch.setenv("CREASE_MODELS", str(tmp_path))
    (tmp_path / model_files.PALM_FILE).write_text("damaged")
    health = doctor.check_model()
    assert health.state == "problem" and "crease model get" in health.text


@needs_sane
@pytest.mark.parametrize(
    ("behaviour", "state", "words"),
    [("works", "ok", "Flat 1"), ("none", "note", "Plug one in"), ("crash in list", "problem", "dll.conf")],
)
def test_sane_is_asked_for_local_scanners_only(monkeypatch, behaviour, state, words):
    monkeypatch.setenv("PYTHONPATH", FAKE_SANE, prepend=":")
    monkeypatch.setenv("FAKE_SANE", behaviour)
    health = doctor.check_sane()
    assert health.state == state and words in health.text and "Office" not in health.text


@on_linux
def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setattr(qt_advice, "_loads", lambda library: "cursor" not in library)
    assert qt_advice.why_no_window().endswith("apt-get install libxcb-cursor0")


@on_linux
def test_no_display_gives_a_message_and_no_abort():
    done = run(**NO_DISPLAY)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1
    assert "no display" in done.stderr or "apt-get install" in done.stderr


def test_a_qt_that_cannot_load_gives_a_message(broken_libraries):
    done = run("demo", PYTHONPATH=broken_libraries)
    assert done.returncode == 2 and "nstall" in done.stderr and "Traceback" not in done.stderr


def test_native_libraries_keep_off_the_terminal(hand_file):
    if not model_files.is_complete(model_files.default_folder()):
        pytest.skip("needs the hand model")
    words = "inspect", "--finder", "landmarks", str(hand_file(1))
    assert run(*words).stderr == ""
    assert "XNNPACK" in run(*words, CREASE_DEBUG="1").stderr


@pytest.mark.parametrize(
    ("broken", "status"),
    [("workstation.cli.commands.inspect.say", 2), ("workstation.workflows.samples.analysis.detect", 1)],
)
def test_an_unexpected_error_in_a_command_is_told_and_logged(crease, monkeypatch, broken, status):
    monkeypatch.setattr(broken, lambda *_: {}["Jane Doe"])
    output = crease("inspect", "001_0.png", status=status).output
    assert "unexpected error (KeyError)" in output and str(log_path()) in output
    assert "KeyError" in (entry := log_path().read_text()) and "Jane" not in entry and "001_0" not in entry
