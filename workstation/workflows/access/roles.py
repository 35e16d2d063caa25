"""What only a supervisor may do. Until there are accounts, whoever opens the database is one."""

from enum import Enum

from workstation.support.translation import QT_TR_NOOP, tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError


class Duty(Enum):
    """Each with the words of its refusal."""

    ERASE = QT_TR_NOOP("Only a supervisor may erase.")
    MERGE = QT_TR_NOOP("Only a supervisor may merge.")
    EXPORT = QT_TR_NOOP("Only a supervisor may export.")
    RESTORE = QT_TR_NOOP("Only a supervisor may restore a backup.")
    RISK = QT_TR_NOOP("Only a supervisor may change the risk.")
    OVERRULE = QT_TR_NOOP("Only a supervisor may overrule a strong duplicate.")
    ACCOUNTS = QT_TR_NOOP("Only a supervisor may manage accounts.")
    RETENTION = QT_TR_NOOP("Only a supervisor may change a retention period.")
    PASSPHRASE = QT_TR_NOOP("Only a supervisor may change the passphrase.")
    IDLE_TIME = QT_TR_NOOP("Only a supervisor may change how soon the window locks.")


class NotAllowedError(RefusedError):
    pass


def is_supervisor(desk: Desk) -> bool:
    return desk.role == "supervisor"


def require(desk: Desk, duty: Duty) -> None:
    """Raises NotAllowedError."""
    if not is_supervisor(desk):
        raise refusal_of(duty)


def refusal_of(duty: Duty) -> NotAllowedError:
    advice = tr("Ask one to sign in.")
    return NotAllowedError(f"{tr(duty.value)} {advice}")
