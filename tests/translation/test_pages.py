"""With a catalogue that puts every text «in quotes», nothing but data may stand outside them."""

import html
import re
from dataclasses import fields

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QGraphicsSimpleTextItem,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QTabBar,
    QWidget,
)

from workstation.detection.doubts import Doubt
from workstation.matching.decision import Reason
from workstation.matching.methods import METHOD_NAMES
from workstation.workflows.recognition.enrollment import always_flag, enroll
from workstation.workflows.samples.analysis import analyse_file
from workstation.workflows.study.constants import constants_named
from workstation.workflows.verdicts.records import Identification

pytestmark = pytest.mark.slow

PROPERTIES = ("toolTip", "placeholderText", "accessibleName", "windowTitle", "suffix")
QUOTED = re.compile(r"«[^«»]*(»|…|$)")  # a painted line may be cut short
DATA = re.compile(
    "|".join([r"\S+\.(png|db)", "Crease", "Qt", "SANE", *sorted(METHOD_NAMES, key=len, reverse=True)])
)
SETTINGS_WORDS = {  # the keys and values of a settings file
    word
    for name in ("threshold", "meanshift", "legendre", "gabor-hog")
    for constant in fields(constants_named(name))
    for word in (constant.name, *constant.metadata.get("choices", ()))
}
QTS_GERMAN = re.compile(
    r"\b(Strg|Umschalt|Leertaste|Entf|Esc|Tab|Hoch|Runter|Alt\+(Links|Rechts)|Nach (links|rechts) scrollen)\b"
)
CONSENT = "«Door access»"


def texts_of(widget):
    yield from (widget.property(name) for name in PROPERTIES)
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    if isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    if isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    if isinstance(widget, QGraphicsView) and widget.scene():
        yield from (it.text() for it in widget.items() if isinstance(it, QGraphicsSimpleTextItem))
    if isinstance(widget, QHeaderView):
        yield from (widget.model().headerData(it, widget.orientation()) for it in range(widget.count()))
    elif isinstance(widget, QAbstractItemView) and widget.isVisible():
        for x in range(0, widget.width(), 20):
            for y in range(0, widget.height(), 10):
                yield widget.indexAt(QPoint(x, y)).data()


def is_english(text):
    text = html.unescape(re.sub(r"<[^>]*>", "", text))
    if text in SETTINGS_WORDS:
        return False
    while QUOTED.search(text):
        text = QUOTED.sub("", text)
    return bool(re.search(r"[A-Za-z]{2}", QTS_GERMAN.sub("", DATA.sub("", text))))


@pytest.fixture
def look(speak, newcomer, monkeypatch):
    """look() reads the windows on show, with what is painted on them. All that it read must be translated."""
    speak("de")
    seen = set()
    draw_text = QPainter.drawText

    def note_and_draw(painter, *arguments):
        seen.update(it for it in arguments if isinstance(it, str))
        return draw_text(painter, *arguments)

    def read():
        newcomer.settle()
        for window in filter(QWidget.isVisible, QApplication.topLevelWidgets()):
            window.grab()
            for widget in [window, *window.findChildren(QWidget)]:
                seen.update(it for it in texts_of(widget) if isinstance(it, str))
            for action in window.findChildren(QAction):
                seen.update((action.text(), action.toolTip(), action.whatsThis()))
        assert any("«" in it for it in seen)
        english = sorted(filter(is_english, seen))
        assert not english, "\n".join(map(repr, english))

    monkeypatch.setattr(QPainter, "drawText", note_and_draw)
    return read


@pytest.fixture
def operator(look, newcomer):
    newcomer.start()
    return newcomer


@pytest.fixture
def enrolled(operator, hand_file):
    """001 has two samples. 002 and 003 are one person, and so are flagged."""
    desk = operator.page.context.desk
    for subject_id, person, sample in (("001", 1, 0), ("001", 1, 1), ("002", 2, 0), ("003", 2, 1)):
        analysis = analyse_file(hand_file(person, sample), desk.parameters)
        enroll(desk, subject_id, analysis, CONSENT, judge=always_flag)
    return operator


def visit_every_page(operator, look):
    for name in [it for it in operator.window.commands if it.startswith("page_")]:
        operator.window.commands[name].trigger()
        look()


def test_only_quoted_text_counts_as_translated():
    assert not is_english("«Go to «Review»» (Strg+3) 007")
    assert is_english("«Failed»: No hand found")


def test_the_unlock_dialog(look, newcomer):
    newcomer.launch()
    newcomer.enter("one")
    newcomer.enter("another")
    assert newcomer.dialog.problem.text()
    look()


@pytest.mark.smoke
def test_empty_pages_and_the_menus(operator, look):
    visit_every_page(operator, look)


@pytest.mark.parametrize("command", ["help", "operator", "passphrase", "audit_log", "finder", "doctor"])
def test_sheets(operator, look, command):
    operator.window.commands[command].trigger()
    look()


def test_pages_with_stored_and_flagged_samples(enrolled, look):
    visit_every_page(enrolled, look)


def test_studying_both_papers(enrolled, look, hand_file):
    enrolled.window.commands["page_2"].trigger()
    enrolled.drop(hand_file(1, 2))
    enrolled.press("Y")
    view = enrolled.window.study.view
    view.papers.setFocus()
    for keys in ("W", "Down", "W", "Up"):
        enrolled.press(keys)
        look()


def test_enrolling_a_good_a_duplicate_a_failed_and_an_unreadable_sample(
    enrolled, look, hand_file, blank_file
):
    (broken := blank_file.with_name("broken.png")).write_text("no picture")
    enrolled.admit("004", "2027")
    for path in (broken, blank_file, hand_file(1, 2)):
        enrolled.drop(path)
        look()
    enrolled.press("X")
    enrolled.admit("005", "2027")
    enrolled.drop(hand_file(5))
    assert enrolled.stored()["005"] == 1
    look()


def test_a_doubtful_sample_on_every_page(operator, look, doubtful_file):
    operator.admit("001", "2027")
    operator.drop(doubtful_file)
    assert Doubt.BLURRED.text in operator.detail
    look()
    operator.press("K")
    visit_every_page(operator, look)


def test_each_verdict(enrolled, look, hand_file, blank_file):
    enrolled.press("Ctrl+2")
    for path, headline in (
        (hand_file(1, 2), "«Match: 001»"),
        (hand_file(2, 2), "«Not sure»"),
        (hand_file(3), "«No match»"),
        (blank_file, "«Not usable»"),
    ):
        enrolled.drop(path)
        assert enrolled.headline == headline
        look()
    for person, headline in ((1, "«Verified: 001»"), (3, "«Not verified as 001»")):
        enrolled.press("V")
        enrolled.enter("001")
        enrolled.drop(hand_file(person, 2))
        assert enrolled.headline == headline
        look()


def test_an_evaluation(enrolled, look):
    enrolled.press("Ctrl+5")
    enrolled.press("Space")
    assert enrolled.page.evaluation
    for bar in enrolled.page.findChildren(QTabBar):
        for tab in range(bar.count()):
            bar.setCurrentIndex(tab)
            look()


def test_every_reason_and_doubt(speak):
    speak("de")
    for reason in Reason:
        assert not is_english(
            Identification("review", reason, unsearched_samples=2, doubts=tuple(Doubt)).reason
        )
