"""Child processes that talk over one connection, and end when it closes."""

import os
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Pipe
from typing import Any

__all__ = ["Child", "Connection", "connect_to_parent", "start_child"]

Child = subprocess.Popen[bytes]

# A child inherits its end of the pipe and nothing else, and the terminal's Ctrl+C does not reach it.
if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection

    def _passing_on(handle: int) -> dict[str, Any]:
        os.set_handle_inheritable(handle, True)
        return {
            "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]}),
            "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP,
        }

    def _take_over(handle: int) -> None:
        os.set_handle_inheritable(handle, False)

else:
    from multiprocessing.connection import Connection

    def _passing_on(handle: int) -> dict[str, Any]:
        return {"pass_fds": [handle], "start_new_session": True}

    def _take_over(handle: int) -> None:
        os.set_inheritable(handle, False)
        with suppress(ImportError):  # Python may be built without it
            import resource

            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not leave a hand on disk


def start_child(module: str) -> tuple[Connection, Child]:
    """The module runs as a program, and calls `connect_to_parent`."""
    ours, theirs = Pipe()
    with theirs:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # drivers print
            **_passing_on(theirs.fileno()),
        )
    return ours, child


def connect_to_parent() -> Connection:
    handle = int(sys.argv[1])
    _take_over(handle)
    return Connection(handle)
