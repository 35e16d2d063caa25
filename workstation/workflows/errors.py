"""The error of a request that breaks a rule."""


class RefusedError(Exception):
    """Nothing was changed. The message names the cause and the next step."""
