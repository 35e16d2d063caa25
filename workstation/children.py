"""Child processes that talk over one connection, and end when it closes."""

import os
import resource
import subprocess
import sys
from collections.abc import Mapping
from multiprocessing.connection import Connection, Pipe

Child = subprocess.Popen[bytes]


def start_child(module: str, *, environment: Mapping[str, str] | None = None) -> tuple[Connection, Child]:
    """The module runs as a program, and calls `connect_to_parent`. By default it has our environment."""
    ours, theirs = Pipe()
    with theirs:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(theirs.fileno())],
            pass_fds=[theirs.fileno()],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # drivers print
            start_new_session=True,
        )
    return ours, child


def connect_to_parent() -> Connection:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not leave a hand on disk
    descriptor = int(sys.argv[1])
    os.set_inheritable(descriptor, False)
    return Connection(descriptor)
