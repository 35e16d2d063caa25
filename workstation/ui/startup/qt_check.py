"""Whether Qt can start. Importing this loads no Qt; running it tries to start Qt."""

import subprocess
import sys

from workstation.support.translation import tr
from workstation.ui.startup.qt_advice import why_no_window
from workstation.workflows.maintenance.doctor import Health

_START_LIMIT_S = 30


def check_qt() -> Health:
    """In a child process, since Qt aborts when it cannot start."""
    call = [sys.executable, "-P", "-m", __name__]
    try:
        trial = subprocess.run(call, capture_output=True, text=True, timeout=_START_LIMIT_S)
    except subprocess.TimeoutExpired:
        return Health("problem", tr("The display does not answer. Log in to the desktop again."))
    if trial.returncode == 0:
        version, platform = trial.stdout.split()[-2:]
        return Health(
            "ok", tr("Qt {version} starts on {platform}.").format(version=version, platform=platform)
        )
    return Health("problem", trial.stdout.strip() or why_no_window())


def _try_to_start() -> None:
    try:
        from PySide6.QtCore import qVersion

        from workstation.ui.startup.qt_start import start_qt
    except ImportError as error:
        print(why_no_window(error))
        sys.exit(2)
    print(qVersion(), start_qt(sys.stdout).platformName())


if __name__ == "__main__":
    _try_to_start()
