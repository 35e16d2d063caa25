"""Works the real window by keys, mouse and drops, and times its event loop and its paints."""

import json
import time
from contextlib import contextmanager
from itertools import pairwise

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QObject, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workstation.ui.background.workers import Worker

BEAT_MS = 4
PATIENCE_S = 120


def report(work, **figures):
    print(json.dumps({"work": work, **figures}), flush=True)


def pause(ms):
    """In a real event loop, which leaves the interpreter to the workers."""
    loop = QEventLoop()
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(ms)
    loop.exec()


def until(condition, every_ms=10):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The window did not get there.")
        pause(every_ms)


def face(window):
    window.activateWindow()
    until(window.isActiveWindow)
    return window


def press(keys):
    combination = QKeySequence(keys)[0]
    target = QApplication.focusWidget() or QApplication.activeWindow()
    QTest.keyClick(target, combination.key(), combination.keyboardModifiers())


def drop(window, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    how = Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(400, 300), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(400, 300), *how))


class Paints(QObject):
    """When each paint of a widget ended that showed something new, as told by the identity of `state()`."""

    def __init__(self, widget, state):
        super().__init__()
        self.times, self._state, self._shown = [], state, state()
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and (state := self._state()) is not self._shown:
            self._shown = state
            QTimer.singleShot(0, self, lambda: self.times.append(time.time()))
        return False


class Meter:
    def __init__(self, window):
        self.window = window

    def settle(self):
        for _ in range(2):  # one job's result may start another
            pause(40)
            until(lambda: not any(worker.busy for worker in self.window.findChildren(Worker)))

    @contextmanager
    def beats(self):
        """The longest gap between a timer's beats: on the clock, and in the UI thread's own CPU time."""
        marks, figures = [], {}

        def beat():
            marks.append((time.perf_counter(), time.thread_time()))

        timer = QTimer(interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(beat)
        timer.start()
        beat()
        yield figures
        beat()
        timer.stop()
        for name, times in zip(("stall_ms", "stall_cpu_ms"), zip(*marks, strict=True), strict=True):
            figures[name] = round(1000 * max(b - a for a, b in pairwise(times)))

    @contextmanager
    def wait(self, work, is_done):
        """From what is done inside until `is_done` and the window has painted that."""
        start, cpu_start = time.perf_counter(), time.process_time()
        with self.beats() as figures:
            yield
            until(is_done, every_ms=2)
            pause(0)
        ms, cpu_ms = 1000 * (time.perf_counter() - start), 1000 * (time.process_time() - cpu_start)
        report(work, ms=round(ms), cpu_ms=round(cpu_ms), **figures)

    @contextmanager
    def stall(self, work):
        start = time.perf_counter()
        with self.beats() as figures:
            yield
            self.settle()
        report(f"stall, {work}", **figures, seconds=round(time.perf_counter() - start, 1))
