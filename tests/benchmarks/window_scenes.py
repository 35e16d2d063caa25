# ruff: noqa: E402
"""One run of the window for window_speed.py: LAUNCH_TIME SCENE DATABASE PATH..."""

import math
import os
import statistics
import sys
import threading
import time
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from workstation.cli import main
from workstation.ui.startup.garbage import importing_for_good

main.tune_process()

with importing_for_good():  # as the command does
    from workstation.ui import app

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit
from window_meter import Meter, Paints, drop, face, pause, press, report, until

from workstation.ui.background.database_watcher import Upkeep
from workstation.workflows.check_ins.lists import KINDS

TYPING_MS = 120  # faster keys would be a badge
MOUSE_MS, DRAG_S = 8, 1.2  # an ordinary mouse reports 125 times a second
LOOK_MS = 600  # at a sample in Review, before the next key
PREVIEW_S = 15
REBUILD_S = 5
ARRIVAL_MS = 1000  # from entering a page to the first hand or key


def opened(database):
    """The window, and when its first paint ended."""
    start = app.Start(database)
    app._import_pages()
    until(lambda: start.window, every_ms=1)
    start.window.start = start  # keeps it alive
    until(start.window.windowHandle().isExposed, every_ms=1)
    pause(0)
    return start.window, time.time()


def first_answer(window, probe):
    press("Ctrl+2")
    drop(window, probe)
    until(lambda: window.page.candidates.ranked)


def opened_in_time(database, work):
    window, painted = opened(database)
    report(work, seconds=round(painted - float(sys.argv[1]), 2), ui_cpu_s=round(time.thread_time(), 2))
    return window


def start(database, probe):
    launched = float(sys.argv[1])
    window = opened_in_time(database, "window up, from process start")
    first_answer(face(window), probe)
    seconds, cpu_s = round(time.time() - launched, 2), round(time.process_time(), 2)
    report("first answer of 100,000, from process start", seconds=seconds, cpu_s=cpu_s)
    return window


def drags(meter, place, kinds=("threshold", "base", "tip", "peak", "box", "corner", "turn")):
    """A redraw counts when it shows a new detection, whose plots are drawn in the same pass."""
    from tests.journeys import handles
    from workstation.ui.stage.handles import Handle

    meter.page = page = meter.window.page
    for kind in kinds:
        move, let_go = handles.grab(meter, Handle(kind, None if kind == "threshold" else "middle"))
        assert page.stage.tools.is_dragging and page.stage.tools.selected.kind == kind, kind
        paints = Paints(page.stage.image.viewport(), lambda: page.stage.detection)
        with meter.beats() as figures:
            began, cpu_began, steps = time.time(), time.process_time(), 0
            while (elapsed := time.time() - began) < DRAG_S:
                steps += 1
                move(round(8 + 6 * math.sin(steps / 2)), round(6 * math.cos(steps / 2)))
                pause(max(0, round(MOUSE_MS - 1000 * (time.time() - began - elapsed))))
        figures["cpu_ms_a_redraw"] = round(1000 * (time.process_time() - cpu_began) / len(paints.times))
        report(f"drag {kind}, {place}", redraws_a_second=round(len(paints.times) / elapsed), **figures)
        let_go()
        press("Ctrl+Z")
        meter.settle()


def next_samples(meter, key, count):
    page, delays_ms = meter.window.page, []
    paints = Paints(page.stage.image.viewport(), lambda: page.editor.sample)
    with meter.beats() as figures:
        for _ in range(count):
            pause(LOOK_MS)
            paints.times.clear()
            pressed = time.time()
            press(key)
            until(lambda: paints.times)
            delays_ms.append(round(1000 * (paints.times[0] - pressed)))
    report(
        f"next A4 scan in Review, {key}", ms=statistics.median(delays_ms), most_ms=max(delays_ms), **figures
    )


def enter_pages(meter, size):
    from workstation.ui.shell.pages import PAGES

    for place in (*range(1, len(PAGES)), 0):
        with meter.stall(f"first entry to {PAGES[place].title}, {size}"):
            press(f"Ctrl+{place + 1}")
            pause(ARRIVAL_MS)
        assert meter.window.pages.place == place


def large(database, probe):
    window = face(opened(database)[0])
    meter = Meter(window)
    with meter.stall("first load of 100,000, and building the pages"):
        until(lambda: window.preparing.is_over)
    enter_pages(meter, "100,000")
    with meter.stall("first search of 100,000"):
        first_answer(window, probe)
    drags(meter, "Identify, 100,000", ["threshold", "tip"])
    press("Ctrl+4")
    meter.settle()
    listing = window.page.listing
    bar = listing.table.verticalScrollBar()
    paints = Paints(listing.table.viewport(), object)
    with meter.beats() as figures:
        began = time.time()
        while (elapsed := time.time() - began) < 2:
            bar.setValue(round(bar.maximum() * elapsed / 2))
            pause(MOUSE_MS)
        redraws, stopped = len(paints.times), time.time()
        until(lambda: listing.subject_at(listing.table.rowAt(0)), every_ms=2)
    rows_ms = round(1000 * (time.time() - stopped))
    report("scroll 100,000 subjects", redraws_a_second=round(redraws / elapsed), rows_ms=rows_ms, **figures)
    listing.search.setFocus()
    with meter.beats() as figures:
        for character in "ed-4321":
            pause(120)
            QTest.keyClicks(listing.search, character)
        typed = time.time()
        until(lambda: listing.table.model().rowCount() == 11, every_ms=2)
    report("filter 100,000 subjects, from the last key", ms=round(1000 * (time.time() - typed)), **figures)
    return window


def preview(meter, work, seconds):
    """A frame counts when it is painted. The reader's time holds the decoding of the video."""
    picture = meter.window.page.live.view.picture
    threads = [it for it in threading.enumerate() if it.name.startswith("camera-reader")]
    clocks = {
        "ui": time.CLOCK_THREAD_CPUTIME_ID,
        "reader": time.pthread_getcpuclockid(threads[0].ident),
        "all": time.CLOCK_PROCESS_CPUTIME_ID,
    }
    paints = Paints(picture, lambda: picture.shot)
    before_s = {name: time.clock_gettime(clock) for name, clock in clocks.items()}
    pause(1000 * seconds)
    painted = list(paints.times)
    cpu_ms = {
        f"{name}_cpu_ms_a_frame": round(1000 * (time.clock_gettime(clock) - before_s[name]) / len(painted), 1)
        for name, clock in clocks.items()
    }
    gap_ms = round(1000 * max(later - earlier for earlier, later in pairwise(painted)))
    report(work, frames_a_second=round(len(painted) / seconds, 1), longest_gap_ms=gap_ms, **cpu_ms)


def camera(database, video):
    """The video has 720 lines and 30 frames a second, and people come one after another."""
    from workstation.ui.sources.camera_choice import CameraChoice

    window = face(opened(database)[0])
    meter = Meter(window)
    until(lambda: window.preparing.is_over)
    press("Ctrl+2")
    meter.settle()
    answers = []
    window.page.live.answered.connect(answers.append)
    window.camera.choose(CameraChoice.of_video(video))
    until(lambda: window.page.live.view.picture.guide)
    preview(meter, "preview at 720p, Identify, 100,000", PREVIEW_S)
    assert answers and window.camera.is_on
    return window


def answer_dialog(meter):
    until(QApplication.activeModalWidget)
    dialog = face(QApplication.activeModalWidget())
    meter.settle()
    return dialog


def bring_in(meter, folder, work):
    with meter.stall(work):
        drop(meter.window, folder)
        answer_dialog(meter)
        QTest.keyClicks(QApplication.focusWidget(), "Benchmark")
        press("Return")
    assert "Import complete" in meter.window.page.transfers.status.text()
    face(meter.window)


def into_folder(meter, action, work):
    (folder := Path(action).resolve()).mkdir()
    with meter.stall(f"choosing a folder for {work}"):
        meter.window.commands[action].trigger()
        dialog = answer_dialog(meter)
    with meter.stall(work):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(folder))
        dialog.accept()
    assert any(folder.iterdir())
    face(meter.window)


def small(database, scans, photos):
    window = face(opened(database)[0])
    meter = Meter(window)
    until(lambda: window.preparing.is_over)
    enter_pages(meter, "empty")
    bring_in(meter, scans, "import of A4 scans")
    window.page.filter.setCurrentIndex(1)
    window.page.filter.activated.emit(1)
    meter.settle()
    next_samples(meter, "D", 3)
    next_samples(meter, "Space", 3)
    meter.settle()
    drags(meter, "Review")
    bring_in(meter, photos, "import of photos")
    press("Ctrl+2")
    with meter.stall("opening an A4 scan"):
        drop(window, min(scans.iterdir()))
    drags(meter, "Identify")
    press("Ctrl+4")
    with meter.stall("duplicates"):
        window.commands["find_duplicates"].trigger()
    press("Ctrl+5")
    with meter.stall("evaluation and its results"):
        drop(window, photos)
        answer_dialog(meter)
        press("Return")
        until(lambda: window.page.evaluation)
        face(window)
        pause(400)
    with meter.stall("the other tabs of the results"):
        for tab in range(1, window.page.results.count()):
            window.page.results.setCurrentIndex(tab)
            pause(300)
    into_folder(meter, "export_all", "export")
    into_folder(meter, "backup", "backup")
    return window


def busy_seconds():
    """Of all the machine's cores, by whichever process. Linux only."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def released(database, stranger):
    """The rebuild is not waited for."""
    window = face(opened_in_time(database, "window up on 10,000 released samples, from process start"))
    meter = Meter(window)
    desk = window.page.context.desk
    reached = []
    window.findChild(Upkeep).rebuilt.connect(lambda done, _: reached.append(done))
    until(lambda: reached and window.preparing.is_over)
    first, began, busy_s = reached[-1], time.time(), busy_seconds()
    with meter.beats() as figures:
        pause(1000 * REBUILD_S)
    elapsed = time.time() - began
    report(
        "rebuild, of 2 MP photos",
        samples_a_second=round((reached[-1] - first) / elapsed, 1),
        cores_busy=round((busy_seconds() - busy_s) / elapsed, 2),
        **figures,
    )
    with meter.wait("meanwhile, the list of subjects", lambda: window.page.listing.subject_at(0)):
        press("Ctrl+4")
    press("Ctrl+2")
    pause(ARRIVAL_MS)
    with meter.wait("meanwhile, an answer", lambda: window.page.banner.headline.text() == "Cannot tell yet"):
        drop(window, stranger)
    press("Ctrl+1")
    for text in ("A7", "1"):  # the id, and the consent
        for key in (*text, Qt.Key.Key_Return):
            QTest.keyClick(QApplication.focusWidget(), key)
            pause(TYPING_MS)
        pause(ARRIVAL_MS)
    with meter.wait("meanwhile, an enrollment", lambda: desk.subject("A7")):
        drop(window, stranger)
    with meter.wait("meanwhile, closing", lambda: not window.isVisible()):
        window.close()
    return window


def check_ins(database):
    window = face(opened(database)[0])
    meter = Meter(window)
    until(lambda: window.preparing.is_over)

    def has_rows():
        return window.page.board.table.selection == window.page.board.selection

    with meter.wait("a million check-ins: open", has_rows):
        press("Ctrl+6")
    board = window.page.board
    for days in ("Today", "Last month"):
        meter.settle()
        board.days.pick(board.days.named.findText(days))
        for _ in board.tabs:
            meter.settle()
            kind = KINDS[(KINDS.index(board.selection.kind) + 1) % len(KINDS)]
            with meter.wait(f"a million check-ins: {days}, {kind}", has_rows):
                press("Ctrl+Tab")
        for words in ("000123", "person 12"):
            meter.settle()
            with meter.wait(f"a million check-ins: {days}, search for {words}", has_rows):
                board.search.setText(words)
        board.search.clear()
    return window


def log(database):
    window = face(opened(database)[0])
    meter = Meter(window)
    until(lambda: window.preparing.is_over)

    def has_rows():
        return QApplication.activeModalWidget().entries.rows

    with meter.wait("a million log entries: open", has_rows):
        window.commands["audit_log"].trigger()
    dialog = answer_dialog(meter)
    filters = dialog.filters
    for name, choice, datum in (
        ("operator", filters.operator, "operator 1"),
        ("kind", filters.kind, "verify"),
    ):
        choice.setCurrentIndex(choice.findData(datum))
        with meter.wait(f"a million log entries: filter by {name}", has_rows):
            choice.activated.emit(choice.currentIndex())
    filters.person.setText("id1")
    with meter.wait("a million log entries: filter by subject", has_rows):
        QTest.keyClick(filters.person, Qt.Key.Key_Return)
    dialog.reject()
    return window


if __name__ == "__main__":
    application = app._application()
    sys.excepthook = sys.__excepthook__
    scene = {it.__name__: it for it in (start, large, small, camera, released, check_ins, log)}[sys.argv[2]]
    scene(*map(Path, sys.argv[3:])).close()
