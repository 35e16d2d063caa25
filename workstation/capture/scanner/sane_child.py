"""The scanner's process: it does one job."""

import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

from workstation.capture.scanner import sane_config
from workstation.capture.scanner.records import Fault, ScannerError
from workstation.capture.scanner.sane_link import Link
from workstation.support.child_processes import Connection, connect_to_parent
from workstation.support.private_files import scratch_folder

_MEMORY_FOLDER = Path("/dev/shm")


def main(connection: Connection) -> None:
    job, arguments, is_local, limits = connection.recv()
    link = Link(connection, limits)
    if os.access(_MEMORY_FOLDER, os.W_OK):  # for drivers that spool the picture
        os.environ["TMPDIR"] = str(_MEMORY_FOLDER)
    with ExitStack() as stack:
        try:
            if is_local:
                _keep_off_the_network(stack)
            from workstation.capture.scanner.sane_jobs import run
        except ImportError as error:  # python-sane is there but its library is not
            link.send("error", ScannerError(Fault.NO_SUPPORT, f"({error})"))
        except OSError as error:
            link.send("error", ScannerError(Fault.NO_SETUP, f"({error})"))
        else:
            run(job, arguments, link)


def _keep_off_the_network(stack: ExitStack) -> None:
    folder = stack.enter_context(scratch_folder(Path(tempfile.gettempdir()) / "crease-sane"))
    users_path = os.environ.get(sane_config.VARIABLE)
    os.environ[sane_config.VARIABLE] = sane_config.write_local_only(folder, users_path)


if __name__ == "__main__":
    main(connect_to_parent())
