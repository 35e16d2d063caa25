"""The scanner's process: it does one job."""

from multiprocessing.connection import Connection

from workstation.capture.scanner_records import Fault, ScannerError
from workstation.children import connect_to_parent


def main(connection: Connection) -> None:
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
    main(connect_to_parent())
