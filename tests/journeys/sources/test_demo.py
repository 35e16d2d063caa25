from tests.journeys.driver import TIMEOUT_MS
from workstation.ui.app import DemoStart


def test_the_demo_names_its_people_turns_a_stranger_away_and_enrolls(newcomer, qtbot):
    start = DemoStart()
    qtbot.addWidget(start)
    qtbot.waitUntil(lambda: start.main is not None, timeout=TIMEOUT_MS)
    newcomer.window = newcomer.face(start.main)
    headlines = [newcomer.headline]
    for _ in range(2):
        newcomer.press("Space")
        headlines.append(newcomer.headline)
    assert headlines == ["Match: 0001\nDemo Person A", "Match: 0002\nDemo Person B", "No match"]

    newcomer.press("Ctrl+1")
    newcomer.admit("visitor")
    newcomer.press("Space")
    newcomer.press("Ctrl+2")
    newcomer.press("Space")
    assert newcomer.headline == "Match: visitor"

    newcomer.window.lock.idle.touched_at_s -= 24 * 3600
    newcomer.press("Ctrl+Shift+L")
    newcomer.window.lock.idle.timer.timeout.emit()
    assert not newcomer.window.lock.is_locked
