"""Drives the real window as an operator does: by keys and mouse, reading only what is on screen."""

from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workstation.ui.app import Start
from workstation.ui.background.workers import Worker
from workstation.ui.keyboard.badges import BadgeGuard
from workstation.workflows.desk import Desk

PASSPHRASE = "several unrelated words"
LAPTOP_PX = (1366, 728)
TIMEOUT_MS = 120_000
DEFERRED_STEPS = 3  # Qt lays out, then paints, then a list asks for the rows that came into view


class Operator:
    def __init__(self, qtbot, folder):
        self.qtbot = qtbot
        self.database = folder / "desk.db"
        self.glass = folder / "glass.ppm"  # what the virtual flatbed sees
        self.window = self.dialog = None
        self.keys_pressed = 0  # besides typed text

    @property
    def page(self):
        return self.window.page

    @property
    def headline(self):
        return self.page.banner.headline.text()

    @property
    def detail(self):
        return self.page.banner.detail.text()

    def launch(self):
        """As far as the passphrase."""
        self._start = Start(self.database, builds_ahead=False)  # most journeys see one page or two
        self.dialog = self._start.dialog
        self.settle()
        if self.dialog.isVisible():
            self.face(self.dialog)

    def start(self):
        is_new = not self.database.exists()
        self.launch()
        for _ in range(2 if is_new else 1):
            self.enter(PASSPHRASE)
        self.reach_window()

    def reach_window(self):
        assert self._start.window, self.dialog.problem.text()
        self.window = self._start.window
        if self.window.width() < LAPTOP_PX[0]:  # Qt's offscreen screen is narrower than any desk's
            self.window.showNormal()
            self.window.resize(*LAPTOP_PX)
        self.face(self.window)

    def quit(self):
        self.press("Ctrl+Q")
        assert not self.window.isVisible()
        self.leave()

    def leave(self):
        for widget in filter(None, (self.dialog, self.window)):
            widget.close()
            widget.deleteLater()
        self.window = self.dialog = None

    def face(self, window):
        """Stands in for a window manager."""
        window.activateWindow()
        self.wait_for(window.isActiveWindow)
        self.settle()
        return window

    def face_dialog(self):
        self.wait_for(QApplication.activeModalWidget)
        return self.face(QApplication.activeModalWidget())

    def wait_for(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=TIMEOUT_MS)

    def settle(self):
        """Until no worker is busy and Qt has laid out and painted their results, which may start more."""

        def idle():
            shown = filter(lambda widget: widget.isVisible(), QApplication.topLevelWidgets())
            return not any(worker.busy for widget in shown for worker in widget.findChildren(Worker))

        def stays_idle():
            for _ in range(DEFERRED_STEPS):
                if not idle():
                    return False
                QApplication.processEvents()
            return idle()

        self.wait_for(stays_idle)

    def press(self, keys, *, wait=True):
        self.keys_pressed += 1
        combination = QKeySequence(keys)[0]
        target = QApplication.focusWidget() or QApplication.activeWindow()
        QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
        self._pause()
        if wait:
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self._pause()

    def _pause(self):
        """People are slower than a badge scanner."""
        guards = self.window.findChildren(BadgeGuard) if self.window else []
        self.wait_for(lambda: not any(guard.busy for guard in guards))

    def badge(self, subject_id):
        self._pause()
        for key in [*subject_id, Qt.Key.Key_Return]:
            QTest.keyClick(QApplication.focusWidget() or QApplication.activeWindow(), key)

    def enter(self, text=""):
        self.type(text)
        self.press("Return")

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.settle()

    def fill(self, field, text):
        self.click(field.viewport() if hasattr(field, "viewport") else field)
        self.press("Ctrl+A")
        self.press("Delete")
        for number, line in enumerate(text.splitlines()):
            if number:
                self.press("Return")
            self.type(line)

    def drop(self, *paths, wait=True):
        mime = QMimeData()
        mime.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(400, 300), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(400, 300), *how))
        if wait:
            self.settle()

    def choose_scanner(self, name="pnm:0", options=None):
        self.press("Ctrl+,")
        dialog = self.face_dialog()
        self.fill(dialog.device_name, name)
        self.fill(dialog.options, f"filename={self.glass}" if options is None else options)
        self.click(dialog.confirm)
        self.face(self.window)

    def scan(self, picture_path, *, wait=True):
        Image.open(picture_path).convert("RGB").save(self.glass)
        self.press("Space", wait=wait)

    def admit(self, subject_id, consent_note="Door access"):
        self.enter(subject_id)
        self.enter(consent_note)

    def candidates(self):
        ranking = self.page.candidates
        return [ranking.topLevelItem(rank).text(1) for rank in range(ranking.topLevelItemCount())]

    def stored(self):
        """Samples by subject id, read from the file by a second program."""
        desk = Desk.open(self.database, PASSPHRASE)
        try:
            return {subject.id: subject.sample_count for subject in desk.subjects()}
        finally:
            desk.close()
