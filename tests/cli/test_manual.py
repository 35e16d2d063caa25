import re
from pathlib import Path

from workstation.cli.main import main

MANUAL = Path(__file__).parents[2] / "docs/command-line.md"


def test_the_manual_has_a_row_for_every_command_and_no_other():
    rows = re.findall(r"^\| `crease ([a-z_]+)", MANUAL.read_text(), re.MULTILINE)
    assert set(rows) == set(main.list_commands(None))


def test_every_command_loads_under_its_own_name():
    for verb in main.list_commands(None):
        assert main.get_command(None, verb).name == verb
