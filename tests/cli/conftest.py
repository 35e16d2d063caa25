import functools
import shutil
from itertools import chain

import numpy as np
import pytest
from click.testing import CliRunner

from tests.capture.camera.writing import write_video
from workstation.capture.drawn.acting import perform
from workstation.capture.photos import encode_png
from workstation.cli.main import main

VIDEO_FPS = 6


@pytest.fixture(scope="session")
def photos(hand_png, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for person, sample in [(1, 0), (1, 1), (2, 0), (3, 0)]:
        (folder / f"00{person}_{sample}.png").write_bytes(hand_png(person, sample))
    (folder / "blank.png").write_bytes(encode_png(np.full((400, 300, 3), 250, np.uint8)))
    (folder / "broken.jpg").write_text("not a picture")
    return folder


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    """video(*people, moves=False) gives the path of a video in which they hold up a hand in turn."""
    folder = tmp_path_factory.mktemp("videos")

    @functools.cache
    def path(*people, moves=False):
        frames = chain.from_iterable(perform(it, take=2, moves=moves, fps=VIDEO_FPS) for it in people)
        name = "_".join(map(str, [*people, "moving" if moves else "flat"]))
        return str(write_video(folder / f"{name}.mp4", frames, VIDEO_FPS))

    return path


@pytest.fixture
def crease(photos, tmp_path, monkeypatch):
    """Runs the command in a copy of the photos, with a data folder of its own and no model."""
    monkeypatch.chdir(shutil.copytree(photos, tmp_path / "photos"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("CREASE_MODELS", str(tmp_path / "no models"))
    monkeypatch.setenv("CREASE_PASSPHRASE", "secret")

    def run(*words, status=0, **keywords):
        result = CliRunner().invoke(main, words, catch_exceptions=False, **keywords)
        assert result.exit_code == status, result.output
        return result

    return run
