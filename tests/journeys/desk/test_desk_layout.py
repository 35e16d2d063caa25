"""The Desk layout: the picture, one instruction and a large verdict, with the routine intact."""

from PySide6.QtWidgets import QApplication, QTreeWidget

from tests.journeys.camera.room import store, turn_on
from tests.journeys.driver import LAPTOP_PX
from tests.journeys.pages.test_verdicts import rule
from workstation.ui.pages.identify.candidates import SCORE_COLUMN

TWO_METRES_PX = 64  # capitals of about 12 mm on a laptop's 1366 pixels: a third of a degree from there


def menus(operator):
    return [it.text().replace("&", "") for it in operator.window.menuBar().actions() if it.isVisible()]


def verdict_on_show(operator):
    placard = operator.page.placard
    assert placard.isVisible()
    return placard.arrangement().verdict


def test_one_key_changes_the_layout_even_while_typing_and_it_is_remembered(operator):
    assert operator.page.stage.isVisible() and not operator.page.placard.isVisible()
    bench_menus = menus(operator)
    operator.type("00")
    operator.press("F4")
    operator.type("7")
    assert operator.page.form.subject.text() == "007"
    assert set(bench_menus) - set(menus(operator)) == {"Correct", "Review", "Evaluate"}
    operator.quit()
    operator.start()
    sidebar = operator.window.sidebar
    assert operator.page.still.isVisible() and not operator.page.stage.isVisible()
    assert not operator.window.finder.isVisible() and not sidebar.study.isVisible()
    operator.click(sidebar.to_bench)
    assert operator.page.stage.isVisible() and operator.window.finder.isVisible()
    assert menus(operator) == bench_menus


def test_a_match_is_large_and_the_stages_are_one_key_away(at_desk, hand_file):
    page = at_desk.page
    at_desk.drop(hand_file(1, 1))
    on_laptop = verdict_on_show(at_desk)
    assert on_laptop.layout.text() == "Match: one" and on_laptop.size_px >= TWO_METRES_PX
    assert page.still.picture.pixels is not None and page.still.instruction.text() == at_desk.detail
    assert not page.comparison.isVisible() and not page.choices.method.isVisible()
    assert page.candidates.isColumnHidden(SCORE_COLUMN)
    at_desk.window.resize(1920, 1040)
    at_desk.settle()
    assert verdict_on_show(at_desk).size_px > on_laptop.size_px
    at_desk.press("L")
    assert page.stage.isVisible() and page.banner.isVisible() and "Correct" in menus(at_desk)
    at_desk.press("H")
    assert page.editor.sample.analysis.corrections and page.stage.isVisible()
    at_desk.drop(hand_file(3))
    assert verdict_on_show(at_desk).layout.text() == "No match" and page.still.isVisible()
    at_desk.press("Esc")
    assert page.still.picture.pixels is None


def test_a_claim_and_a_close_call_are_settled_on_the_desk(at_desk, hand_file):
    at_desk.badge("one")
    at_desk.drop(hand_file(1, 1))
    assert verdict_on_show(at_desk).layout.text() == "Verified: one"
    store(at_desk, "twin", hand_file(1, 1))
    at_desk.drop(hand_file(1, 2))
    assert at_desk.page.pair.isVisible() and at_desk.page.candidates.isVisible()
    at_desk.press("S")
    assert verdict_on_show(at_desk).layout.text().startswith("Confirmed")


def test_an_enrollment_and_its_question_work_on_the_desk(at_desk, hand_file):
    at_desk.press("Ctrl+1")
    at_desk.admit("again")
    at_desk.drop(hand_file(1, 1))
    assert at_desk.page.pair.isVisible()
    assert "X: " in at_desk.page.placard.arrangement().detail.layout.text()
    at_desk.press("X")
    at_desk.admit("new")
    for sample in range(3):
        at_desk.drop(hand_file(2, sample))
    assert verdict_on_show(at_desk).layout.text().startswith("new is enrolled")
    assert at_desk.stored() == {"one": 1, "new": 3}


def test_the_live_picture_stands_beside_its_instruction(room, at_desk):
    turn_on(at_desk)
    view = at_desk.page.live.view
    room.raise_hand(1, moves=False)
    at_desk.wait_for(lambda: view.picture.guide.axes)
    at_desk.press("Space")
    at_desk.wait_for(lambda: at_desk.headline.startswith("Match"))
    assert verdict_on_show(at_desk).size_px >= TWO_METRES_PX
    assert view.isVisible() and view.instruction.x() >= view.picture.width()
    at_desk.press("L")
    assert at_desk.page.stage.isVisible()
    at_desk.press("L")
    at_desk.press("F4")
    assert view.isVisible() and view.instruction.y() >= view.picture.height()


def test_the_researchers_pages_and_imports_stay_on_the_bench(operator, tmp_path):
    operator.press("Ctrl+5")
    operator.press("F4")
    for keys in ("Ctrl+3", "Ctrl+5", "Ctrl+I"):
        operator.press(keys)
        assert operator.page.title == "Identify" and QApplication.activeModalWidget() is None
    operator.drop(tmp_path)
    assert operator.headline == "Not imported" and "F4" in operator.detail
    operator.press("F4")
    operator.press("Ctrl+3")
    assert operator.page.title == "Review"


def test_the_bench_shows_three_whole_candidates_and_its_tiles_grow(operator, hand_file):
    for person in (1, 2, 3):
        store(operator, str(person), hand_file(person))
    operator.window.resize(*LAPTOP_PX)
    operator.press("Ctrl+2")
    operator.drop(hand_file(1, 1))
    ranking: QTreeWidget = operator.page.candidates
    assert ranking.visualItemRect(ranking.topLevelItem(2)).bottom() == ranking.viewport().rect().bottom()
    tile = operator.page.comparison.probe[0][0]
    on_laptop_px = min(tile.width(), tile.height())
    operator.window.resize(1920, 1040)
    operator.settle()
    assert min(tile.width(), tile.height()) >= 1.8 * on_laptop_px


def test_a_failed_claim_is_admitted_or_refused_on_the_desk(at_desk, hand_file):
    for key, verdict in (("A", "Admitted: one"), ("X", "Refused: one")):
        at_desk.badge("one")
        at_desk.drop(hand_file(3))
        rule(at_desk, key, "Passport")
        assert verdict_on_show(at_desk).layout.text() == verdict
