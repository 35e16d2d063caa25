"""The test's side of the stand-in driver."""

import time
from pathlib import Path


class Bench:
    """Installs the stand-in, with settings like a distribution's that only the stand-in ever reads."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self._monkeypatch = monkeypatch
        (folder / "sane.d" / "dll.d").mkdir(parents=True)
        (folder / "sane.d" / "dll.d" / "airscan").write_text("airscan\n")
        (folder / "sane.d" / "pixma.conf").write_text("# networking=no\n")
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=":")
        monkeypatch.setenv("SANE_CONFIG_DIR", str(folder / "sane.d"))
        monkeypatch.setenv("FAKE_FOLDER", str(folder))
        (folder / "steps").touch()

    def attach(self, behaviour):
        self._monkeypatch.setenv("FAKE_SANE", behaviour)

    def steps(self):
        return (self.folder / "steps").read_text().split()

    def await_step(self, step):
        deadline = time.monotonic() + 60
        while step not in self.steps():
            assert time.monotonic() < deadline, self.steps()
            time.sleep(0.02)

    def bring_carriage_home(self):
        (self.folder / "home").touch()
