import os
from contextlib import closing

import pytest

from workstation.workflows import processes
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.import_sources import list_source
from workstation.workflows.imports.importing import import_entries
from workstation.workflows.processes import Processes
from workstation.workflows.samples.stored_templates import load_templates

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _for_any_batch(monkeypatch):
    monkeypatch.setattr(processes, "LEAST_IMAGES", 1)
    monkeypatch.setattr(processes, "CORES", 2)


def test_a_crash_costs_one_image_and_no_process_is_left():
    with Processes(1) as pool:
        first = pool.run(os.getpid)
        with pytest.raises(RefusedError, match="unexpected error"):
            pool.run(int, "x")
        assert pool.run(os.getpid) == first != os.getpid()
        with pytest.raises(RefusedError, match="crashed"):
            pool.run(os.abort)
        second = pool.run(os.getpid)
    for ended in (first, second):
        with pytest.raises(ProcessLookupError):
            os.kill(ended, 0)


def test_an_import_stores_the_same_template_from_another_process(desk, hand, hand_png, tmp_path):
    (tmp_path / "a_1.png").write_bytes(hand_png(1))
    (tmp_path / "b_1.png").write_bytes(hand_png(2)[:5000])
    with closing(import_entries(desk, list_source(tmp_path).entries, "Study")) as results:
        good, cut = (outcome for _, outcome in results)
    assert (good.kind, cut.kind) == ("ok", "skipped") and "cut short" in cut.reason
    with desk.database.reading() as connection:
        stored = load_templates(connection, [good.sample_key])[good.sample_key]
    assert stored.to_bytes() == hand(1).template.to_bytes()
