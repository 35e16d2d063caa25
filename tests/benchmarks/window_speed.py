"""The window's figures: each scene of window_scenes.py in a process of its own, on a private X server.

python tests/benchmarks/window_speed.py SCRATCH [SCENE...]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import audit_log
import check_ins
import cv2
import numpy as np
import real_sets
import simulated
import window_released

A4_PX = 2480, 3508  # at 300 dpi
SCAN_COUNT, PHOTO_COUNT, STARTS = 8, 60, 3
WALK_UP_COUNT = 3
HANDS = 100_000
SCENES = ("start", "large", "camera", "small", "released", "check_ins", "log")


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


def photos(scratch, folder):
    folder.mkdir()
    for sample in real_sets.samples("desk", scratch)[:PHOTO_COUNT]:
        shutil.copy(sample.path, folder)
    return folder


def paths_for(scene, scratch, home):
    """Its database, and what else it is given."""
    match scene:
        case "start" | "large":
            return simulated.database(scratch, HANDS), simulated.people(scratch, "desk", 0)[1].path
        case "camera":
            return simulated.database(scratch, HANDS), walk_ups(scratch)
        case "small":
            return home / "small.db", scans(scratch), photos(scratch, home / "photos")
        case "released":
            copy = shutil.copy(window_released.database(scratch), home)
            os.sync()  # or the first commit would wait for the whole copy
            return copy, real_sets.samples("flatbed", scratch)[0].path
        case "check_ins":
            return (check_ins.database(scratch, HANDS),)
        case "log":
            return (audit_log.database(scratch),)


def measure(scratch, environment, scenes=SCENES):
    scratch = Path(scratch).resolve()
    with x_server() as display, tempfile.TemporaryDirectory(dir=scratch) as name:
        home = Path(name)
        own = {f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ("CONFIG", "DATA", "STATE")}
        own |= {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "CREASE_PASSPHRASE": simulated.PASSPHRASE}
        own |= {"PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
        own |= {"SANE_CONFIG_DIR": str(Path(__file__).resolve().parents[1] / "sane")}
        # An installed program has its bytecode. The first start writes it, and is not counted.
        own |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}

        def play(*words):
            command = [sys.executable, Path(__file__).with_name("window_scenes.py"), str(time.time()), *words]
            output = subprocess.check_output(command, env=environment | own, cwd=name, timeout=600)
            return [json.loads(line) for line in output.splitlines()]

        for scene in scenes:
            paths = paths_for(scene, scratch, home)
            figures = play(scene, *paths)
            if scene == "start":
                runs = zip(*(play(scene, *paths) for _ in range(STARTS)), strict=True)
                figures = [sorted(repeats, key=lambda it: it["seconds"])[STARTS // 2] for repeats in runs]
            yield from figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", help="a folder outside the repository, with 5 GB free")
    parser.add_argument("scenes", nargs="*", help=f"any of {', '.join(SCENES)}; all by default")
    args = parser.parse_args()
    if unknown := set(args.scenes) - set(SCENES):
        parser.error(f"no such scene: {', '.join(unknown)}")
    Path(args.scratch).mkdir(parents=True, exist_ok=True)
    for found in measure(args.scratch, os.environ, args.scenes or SCENES):
        print(json.dumps(found), flush=True)
