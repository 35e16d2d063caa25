"""How an evaluation's errors reach the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from workstation.evaluation.errors import EvaluationError
from workstation.workflows.errors import RefusedError


@contextmanager
def refusing() -> Iterator[None]:
    """Gives the evaluation's own errors the type that the window and the commands explain."""
    try:
        yield
    except EvaluationError as error:
        raise RefusedError(str(error)) from error
