"""The scanner's process: does one job for the connection whose descriptor is its argument."""

import os
import resource
import sys
from multiprocessing.connection import Connection

from workstation.capture.scanner_records import Fault, ScannerError


def main(descriptor: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a driver's crash must not leave a hand on disk
    os.set_inheritable(descriptor, False)
    connection = Connection(descriptor)

    def send(kind: str, content: object) -> bool:
        try:
            connection.send((kind, content))
        except OSError:
            return False
        return True

    job, arguments = connection.recv()
    try:
        from workstation.capture.sane_jobs import run
    except ImportError as error:  # python-sane is there but its library is not
        send("error", ScannerError(Fault.NO_SUPPORT, f"({error})"))
    else:
        run(job, arguments, send)


if __name__ == "__main__":
    main(int(sys.argv[1]))
