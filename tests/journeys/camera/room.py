"""People before a fake webcam, and what the operator does about them."""

from functools import lru_cache

from PySide6.QtWidgets import QLabel, QLineEdit

from workstation.capture.drawn.acting import FPS, perform
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.samples.analysis import analyse_file

COMING_S, LEAVING_S = 0.55, 1.4


@lru_cache(4)
def performance(person, moves=True, side="right"):
    return list(perform(person, side=side, take=5, moves=moves))


class Room:
    def __init__(self, cameras, lockstep):
        self.cameras = cameras
        self.lockstep = lockstep
        self.empty = performance(1)[-2:]
        self.camera = cameras.plug(self.empty, fps=FPS)

    def raise_hand(self, person, *, moves=True, side="right"):
        """It stays in view until it is lowered."""
        self.camera.show(performance(person, moves, side)[round(COMING_S * FPS) : -round(LEAVING_S * FPS)])

    def lower_hand(self):
        self.camera.show(self.empty)

    def let_pass(self, operator, seconds):
        until = self.camera.frames_sent + seconds * FPS
        operator.wait_for(lambda: self.camera.frames_sent > until)


def turn_on(operator):
    operator.wait_for(operator.window.sources.offer.isVisible)
    operator.click(operator.window.sources.offer)
    operator.wait_for(lambda: operator.page.live.view.picture.guide)


def choose_source(operator, title):
    choice = operator.window.sources.choice
    operator.wait_for(lambda: choice.findText(title) >= 0)
    operator.click(choice)
    operator.press("Home")
    for _ in range(choice.findText(title)):
        operator.press("Down")
    operator.press("Return")


def play(operator, video):
    choose_source(operator, "Play a video…")
    dialog = operator.face_dialog()
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(video))
    dialog.accept()
    operator.face(operator.window)


def store(operator, subject_id, path):
    desk = operator.page.context.desk
    enroll(desk, subject_id, analyse_file(path, desk.parameters), "Door access", judge=always_flag)


def wait_for_headline(operator, headline):
    operator.wait_for(lambda: operator.headline == headline)
    operator.settle()


def instruction(operator):
    return operator.page.live.view.instruction.text()


def words_on_show(operator):
    texts = [it.text() for it in operator.page.findChildren(QLabel) if it.isVisible()]
    return " ".join([*texts, *operator.candidates(), operator.page.claim_field.text()]).split()


def note_headlines(operator):
    """A list that grows by each headline of the page's banner, however briefly it shows."""
    banner, headlines = operator.page.banner, []
    say = banner.say
    banner.say = lambda *message: (say(*message), headlines.append(message[2]))
    return headlines
