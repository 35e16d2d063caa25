"""Keeps every test away from real scanners, cameras, the network and the user's settings and keyring."""

import functools
import os
import shutil
import signal
import sys
from contextlib import closing
from pathlib import Path

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

TESTS = Path(__file__).resolve().parent

os.environ["SANE_CONFIG_DIR"] = str(TESTS / "sane")
# Fixed here, while the user's data folder is still the real one.
os.environ.setdefault("CREASE_MODELS", str(platformdirs.user_data_path("crease") / "models"))
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does: idle BLAS threads spin
os.environ.pop("CREASE_PASSPHRASE", None)
if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# A shell starts a background job with SIGINT ignored, and the programs that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the same under nohup

settings.register_profile(
    "quick",
    max_examples=30,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="leave out slow tests and journeys, but for smoke tests"
    )


def pytest_itemcollected(item):
    if item.path.is_relative_to(TESTS / "journeys"):
        item.add_marker("journey")
    if "shared_data" in item.fixturenames:
        item.add_marker("slow")


def pytest_configure(config):
    if config.getoption("quick"):
        quick = "smoke or not (slow or journey)"
        config.option.markexpr = f"({config.option.markexpr or quick}) and ({quick})"


def _move_user_folders(monkeypatch, home):
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))


@pytest.fixture(scope="session", autouse=True)
def _user_folders_of_wider_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        _move_user_folders(monkeypatch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(autouse=True)
def _user_folders_of_each_test(tmp_path_factory, monkeypatch):
    _move_user_folders(monkeypatch, tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def _no_real_cameras(monkeypatch):
    monkeypatch.setattr("workstation.capture.camera.v4l2.SYSFS", TESTS / "no cameras")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real hands, which is kept outside the repository."""
    folder = TESTS.parent.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real hands in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def hand_png():
    """hand_png(person, sample=0, side="right") gives a drawn hand as PNG bytes, drawn once a run."""
    from workstation.capture.drawn import draw_hand
    from workstation.capture.photos import encode_png

    @functools.cache
    def png(person, sample, side):
        return encode_png(draw_hand(person, sample, side=side).pixels)

    return lambda person, sample=0, side="right": png(person, sample, side)


@pytest.fixture(scope="session")
def hand_file(hand_png, tmp_path_factory):
    """hand_file(person, sample=0, side="right") gives the path of that PNG. Tests share it: do not edit."""
    folder = tmp_path_factory.mktemp("hands")

    def file(person, sample=0, side="right"):
        path = folder / f"{person:03}_{sample}_{side}.png"
        if not path.exists():
            path.write_bytes(hand_png(person, sample, side))
        return path

    return file


def _default_key_rounds(setting=""):
    import sqlcipher3

    with closing(sqlcipher3.connect(":memory:")) as connection:
        connection.execute(f"PRAGMA cipher_default_kdf_iter {setting}")
        return connection.execute("PRAGMA cipher_default_kdf_iter").fetchone()[0]


@pytest.fixture(scope="module")
def quick_keys():
    """SQLCipher derives keys in one round. Not for a module whose databases another process opens."""
    usual = _default_key_rounds()
    _default_key_rounds("= 1")
    yield
    _default_key_rounds(f"= {usual}")


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """empty_database(path) puts one there, with the passphrase "secret". A copy needs no key derived."""
    from workstation.storage.database import Database

    folder = tmp_path_factory.mktemp("empty")

    def copy(path):
        if not (prepared := folder / f"{_default_key_rounds()}.db").exists():
            Database.create(prepared, "secret").close()
        path.parent.mkdir(exist_ok=True)
        return shutil.copy(prepared, path)

    return copy


@pytest.fixture
def install(tmp_path, monkeypatch):
    from tests.added_packages import installing

    yield from installing(tmp_path, monkeypatch)


@pytest.fixture
def quick_passwords(monkeypatch):
    """Argon2 at its least cost, and no pause after a wrong guess."""
    from argon2 import PasswordHasher, profiles

    hasher = PasswordHasher.from_parameters(profiles.CHEAPEST)
    monkeypatch.setattr("workstation.workflows.access.passwords._hasher", lambda: hasher)
    monkeypatch.setattr("workstation.workflows.access.signing_in.WRONG_GUESS_S", 0)
