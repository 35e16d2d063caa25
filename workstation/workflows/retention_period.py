"""The bounds of a retention period, of subjects or of check-ins."""

from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError

MOST_RETENTION_DAYS = 36_500


def check_retention_days(days: int | None) -> None:
    """None is no limit. Raises RefusedError."""
    if days is not None and not 1 <= days <= MOST_RETENTION_DAYS:
        raise RefusedError(
            tr("Choose a retention period from 1 to {limit:,} days.").format(limit=MOST_RETENTION_DAYS)
        )
