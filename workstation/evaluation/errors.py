"""The error of an evaluation that cannot be run as asked."""


class EvaluationError(Exception):
    """The message names the cause and the next step."""
