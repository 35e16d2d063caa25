import functools
import os
import shutil
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from tests.capture.camera.writing import write_video
from workstation.capture.drawn.acting import perform
from workstation.capture.photos import encode_png
from workstation.cli.main import main

VIDEO_FPS = 6
MODELS = os.environ["CREASE_MODELS"]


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
    """video(*people) gives the path of a video in which they hold up a flat hand in turn.

    With `is_whole` each holds several poses, and with `moves` closes and spreads the fingers too.
    """
    folder = tmp_path_factory.mktemp("videos")

    def turn(person, is_whole, moves):
        frames = list(perform(person, take=2, moves=moves, fps=VIDEO_FPS))
        return frames if is_whole or moves else frames[3:6] + frames[-6:]

    @functools.cache
    def path(*people, is_whole=False, moves=False):
        frames = chain.from_iterable(turn(it, is_whole, moves) for it in people)
        name = "_".join(map(str, [*people, is_whole, moves]))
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


@pytest.fixture
def with_model(crease, monkeypatch):
    if not list(Path(MODELS).glob("*.tflite")):
        pytest.skip("needs the hand model")
    monkeypatch.setenv("CREASE_MODELS", MODELS)
