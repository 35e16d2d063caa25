import re
from pathlib import Path

from workstation import ui
from workstation.ui import icons
from workstation.ui.actions import _table

NAMED = re.compile(r'(?:(?:say|Standing)\(\s*"\w+",|(?:Icon|EmptyState|ToolButton|_say)\()\s*"([a-z-]+)"')


def test_every_icon_is_in_the_font_and_leaves_ink(qapp):
    source = "".join(path.read_text() for path in Path(ui.__file__).parent.rglob("*.py"))
    names = {*NAMED.findall(source), *(entry.icon for entries in _table().values() for entry in entries)}
    assert len(names) > 70
    for name in names:
        image = icons.button_icon(name, "black", "grey", "red").pixmap(18).toImage()
        assert any(image.pixelColor(x, y).alpha() for x in range(18) for y in range(18)), name
