"""The window's figures: each scene of window_scenes.py in a process of its own, on a private X server."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
import real_sets
import simulated

A4_PX = 2480, 3508  # at 300 dpi
SCAN_COUNT, PHOTO_COUNT, STARTS = 8, 60, 3
WALK_UP_COUNT = 3


def scans(scratch):
    """Flatbed scans enlarged to A4, with a sensor's noise, so that the files are as large as real ones."""
    folder, rng = Path(scratch) / "a4", np.random.default_rng(0)
    folder.mkdir(exist_ok=True)
    for sample in real_sets.samples("flatbed", scratch)[:SCAN_COUNT]:
        if not (path := folder / sample.path.name).exists():
            image = cv2.resize(cv2.imread(str(sample.path)), A4_PX, interpolation=cv2.INTER_CUBIC)
            noise = 1.5 * rng.standard_normal((*image.shape[:2], 1), np.float32)
            cv2.imwrite(str(path), (image + noise).clip(0, 255).astype(np.uint8))
    return folder


def walk_ups(scratch):
    """Drawn hands, which move as a hands-free search needs, in a webcam's Motion JPEG."""
    from tests.capture.camera.writing import write_video
    from workstation.capture.drawn.acting import perform

    if not (path := Path(scratch) / "walk-ups-720p.avi").exists():
        people = (perform(person, size_px=(1280, 720), fps=30) for person in range(1, WALK_UP_COUNT + 1))
        write_video(path, chain.from_iterable(people))
    return path


@contextmanager
def x_server():
    words = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def measure(scratch, environment):
    scratch = Path(scratch).resolve()
    large, scanned = simulated.database(scratch, 100_000), scans(scratch)
    probe = simulated.people(scratch, "desk", 0)[1].path
    with x_server() as display, tempfile.TemporaryDirectory(dir=scratch) as name:
        home = Path(name)
        (photos := home / "photos").mkdir()
        for sample in real_sets.samples("desk", scratch)[:PHOTO_COUNT]:
            shutil.copy(sample.path, photos)
        own = {f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ("CONFIG", "DATA", "STATE")}
        own |= {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        own |= {"PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
        # An installed program has its bytecode. The first start writes it, and is not counted.
        own |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(Path(scratch) / "bytecode")}

        def scene(*words):
            command = [sys.executable, Path(__file__).with_name("window_scenes.py"), str(time.time()), *words]
            output = subprocess.check_output(command, env=environment | own, cwd=name, timeout=600)
            return [json.loads(line) for line in output.splitlines()]

        scene("start", large, probe)
        for repeats in zip(*(scene("start", large, probe) for _ in range(STARTS)), strict=True):
            yield sorted(repeats, key=lambda it: it["seconds"])[STARTS // 2]
        yield from scene("large", large, probe)
        yield from scene("camera", large, walk_ups(scratch))
        yield from scene("small", home / "small.db", scanned, photos)
