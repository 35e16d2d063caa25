"""Measures videos and `identify --camera` through the command line, one JSON line a figure.

python tests/benchmarks/camera.py SCRATCH [PART...]
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2]))  # for the tests' video writer

import numpy as np
import real_sets
import simulated
from camera_videos import HD, VGA, by_label, empty, shown, video

CREASE = [sys.executable, "-m", "workstation"]
ENVIRONMENT = os.environ | {"CREASE_PASSPHRASE": simulated.PASSPHRASE}
CONSENT = ("--consent", "benchmark")
CLIPS = real_sets.SHARED / "data" / "clips"
CLIP_FRAMES = 5
HELD_TIMES = 3
FPS = 10


def report(work, **figures):
    print(json.dumps({"work": work, **figures}, default=float), flush=True)


def crease(*words):
    return subprocess.run([*CREASE, *map(str, words)], env=ENVIRONMENT, capture_output=True, text=True)


def answers(database, *words):
    done = crease("identify", *words, "--json", "--db", database)
    if done.returncode not in (0, 1) or "Unexpected" in done.stderr:
        raise SystemExit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


def name_in(answer):
    return answer["candidates"][0]["subject"] if answer["decision"] == "match" else None


def described(answer):
    best = [f"{it['subject']} {it['score']:.1f}" for it in answer["candidates"][:1]]
    return " ".join([Path(answer["file"]).name, answer["decision"], *best, answer["reason"]])


@contextmanager
def copy_of(database, scratch):
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        yield shutil.copy(database, folder)


def among_crowd(scratch):
    """A copy of a database that holds all of `crowd`."""
    path = scratch / "camera" / "crowd.db"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        labels = real_sets.folder("crowd", scratch) / "labels.csv"
        crease("import", labels, *CONSENT, "--db", path.with_stem("draft"))
        path.with_stem("draft").rename(path)
    return copy_of(path, scratch)


def enroll(database, subject, paths):
    done = crease("enroll", subject, *paths, *CONSENT, "--db", database)
    if " enrolled as sample " not in done.stdout:
        raise SystemExit(done.stderr)


def webcam_visits(scratch):
    return by_label("webcam", scratch, lambda it: it.labels["visit"])


def three_of(visit):
    return visit[::12]


def webcam(scratch, suffix=".avi"):
    """Each visit is enrolled in turn. The others give five clips each, and one of those with frames held.

    The clips are Motion JPEG, as a webcam sends it.
    """
    visits = webcam_visits(scratch)
    clips = []
    for visit, paths in visits.items():
        for number, start in enumerate(range(0, len(paths), CLIP_FRAMES)):
            is_held_too = number == list(visits).index(visit) % CLIP_FRAMES
            for times in (1, HELD_TIMES) if is_held_too else (1,):
                frames = partial(shown, paths[start : start + CLIP_FRAMES], VGA, times)
                path = video(scratch / f"camera/webcam/{visit}_{number}_x{times}{suffix}", frames, FPS)
                clips.append((visit, times, path))
    for enrolled, paths in visits.items():
        others = [(times, path) for visit, times, path in clips if visit != enrolled]
        with among_crowd(scratch) as database:
            enroll(database, "w", three_of(paths))
            found = answers(database, *(path for _, path in others))
        for times in (1, HELD_TIMES):
            own = [it for it, (shown_times, _) in zip(found, others, strict=True) if shown_times == times]
            missed = [described(it) for it in own if name_in(it) != "w"]
            work = f"webcam clips as {suffix}, {enrolled} enrolled, each frame {times} times"
            report(work, clips=len(own), named=len(own) - len(missed), missed=missed)


def compressed(scratch):
    """The same as MPEG-4, of which OpenCV keeps about 6 kB a frame: a third as much."""
    webcam(scratch, ".mp4")


def strangers(scratch):
    """Up to five pictures of each hand of `rooms` and `desk`, against `crowd` and the webcam's hand."""
    with among_crowd(scratch) as database:
        enroll(database, "w", three_of(webcam_visits(scratch)["v1"]))
        for name in ("rooms", "desk"):
            clips = [
                video(scratch / f"camera/{name}/{hand}.avi", partial(shown, paths[:CLIP_FRAMES]), FPS)
                for hand, paths in by_label(name, scratch, lambda it: it.hand).items()
                if hand != "w-left"
            ]
            found = answers(database, *clips)
            named = [described(it) for it in found if name_in(it)]
            decisions = Counter(it["decision"] for it in found)
            report(f"strangers' clips, {name}", clips=len(found), named=named, **decisions)


def phone(scratch):
    with among_crowd(scratch) as database:
        for subject, clip in (("back", "back-only.mp4"), ("turning", "turning.mp4")):
            done = crease("enroll", subject, CLIPS / clip, *CONSENT, "--db", database)
            listed = crease("subjects", "--db", database).stdout.splitlines()
            stored = [it for it in listed if it.startswith(subject)]
            report(f"enroll {clip}", status=done.returncode, stored=stored, said=done.stdout + done.stderr)
        for clip in ("turning.mp4", "back-only.mp4", "waving.mp4"):
            found = answers(database, "--camera", CLIPS / clip)
            report(f"hands-free {clip}", answers=[f"{it['time_s']} s: {described(it)}" for it in found])


def desk_people(scratch, count):
    """Those with the most pictures."""
    hands = by_label("desk", scratch, lambda it: it.hand)
    return dict(sorted(hands.items(), key=lambda it: -len(it[1]))[:count])


def enroll_first_pictures(database, people):
    labels = Path(database).with_name("labels.csv")
    labels.write_text("file,subject\n" + "".join(f"{paths[0]},{hand}\n" for hand, paths in people.items()))
    crease("import", labels, *CONSENT, "--db", database)


def queue(scratch):
    """Twelve people of `desk`, every third a stranger. Each shows three pictures that are not enrolled."""
    people = desk_people(scratch, 12)
    expected = [hand if number % 3 else None for number, hand in enumerate(people, 1)]

    def frames(gap):
        for paths in people.values():
            yield from shown(paths[-3:], HD, HELD_TIMES) + empty(HD, gap)

    with among_crowd(scratch) as database:
        enroll_first_pictures(database, {hand: people[hand] for hand in expected if hand})
        for label, gap in (("empty gaps", FPS), ("hard cuts", 0)):
            path = video(scratch / f"camera/queue_{gap}.mp4", partial(frames, gap), FPS)
            found = answers(database, "--camera", path, "--attended")
            got = [name_in(it) or it["decision"] for it in found]
            wanted = [hand or "no_match" for hand in expected]
            evidence = {} if got == wanted else {"wanted": wanted, "got": got}
            times = [it["time_s"] for it in found]
            report(f"twelve in a row, {label}", all_right=got == wanted, times_s=times, **evidence)


@contextmanager
def following(database, path):
    words = [*CREASE, "identify", "--camera", path, "--attended", "--json", "--db", database]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(words, env=ENVIRONMENT, **pipes) as process:
        yield process


def processor_s(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def speed(scratch, count=8, fps=30):
    """Among 100,000: from a steady 720p hand's first frame to its name.

    `video_s` is how much of the hand's video the answer needs. A video is read as fast as it can be, so the
    work is timed from the instruction to hold up a palm, which comes within the empty second before the hand.
    """
    hands = by_label("desk", scratch, lambda it: it.hand)
    enrolled = {it.hand for it in simulated.people(scratch, "desk", 0)}
    people = dict(islice(((it, paths) for it, paths in hands.items() if it in enrolled and paths[1:]), count))

    def frames():
        for paths in people.values():
            yield from empty(HD, fps) + shown(paths[1:2], HD, fps)

    path = video(scratch / "camera/steady.mp4", frames, fps)
    rows = []
    with copy_of(simulated.database(scratch, 100_000), scratch) as database, following(database, path) as run:
        for line in run.stdout:
            now = np.array([time.perf_counter(), processor_s(run.pid)])
            if line.startswith("Hold up"):
                before = now
            elif line.startswith("{"):
                answer = json.loads(line)
                number, into_s = divmod(answer["time_s"] + 1e-3, 2)
                rows.append((name_in(answer) == list(people)[int(number)], into_s - 1, *(now - before)))
    right, *columns = zip(*rows, strict=True)
    figures = zip(("video_s", "wall_s", "processor_s"), np.round(columns, 2).tolist(), strict=True)
    report("steady 720p hand among 100,000", hands=count, named=sum(right), **dict(figures))


def memory(scratch, fps=3, minutes=60, every_s=20):
    """An hour at 640 x 480 and 3 frames a second. A hand shows for 2 s in each 20, every third a stranger."""
    people = desk_people(scratch, 12)

    def frames():
        turns = [shown(it[-2:], VGA, fps) + empty(VGA, (every_s - 2) * fps) for it in people.values()]
        return chain.from_iterable(islice(cycle(turns), minutes * 60 // every_s))

    path = video(scratch / f"camera/{minutes}_minutes.mp4", frames, fps)
    resident_mb, decisions = {}, Counter()
    with among_crowd(scratch) as database:
        enroll_first_pictures(database, dict(it for number, it in enumerate(people.items(), 1) if number % 3))
        with following(database, path) as run:
            for answer in (json.loads(line) for line in run.stdout if line.startswith("{")):
                decisions[answer["decision"]] += 1
                pages = int(Path(f"/proc/{run.pid}/statm").read_text().split()[1])
                tenth = int(answer["time_s"] // (minutes * 6))
                resident_mb.setdefault(tenth, []).append(pages * resource.getpagesize() / 2**20)
    medians = [round(float(np.median(it))) for it in resident_mb.values()]
    report(f"{minutes} minutes", resident_mb_by_tenth=medians, **decisions)


if __name__ == "__main__":
    parts = {it.__name__: it for it in (webcam, compressed, strangers, phone, queue, speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path, help="a folder outside the repository, with 4 GB free")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    args = parser.parse_args()
    args.scratch.mkdir(parents=True, exist_ok=True)
    for part in args.parts or parts:
        parts[part](args.scratch.resolve())
