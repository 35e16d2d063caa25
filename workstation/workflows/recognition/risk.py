"""The risk: the share of strangers who may be named. The database holds it, so every program agrees."""

from workstation.matching.decision import DEFAULT_RISK
from workstation.storage import policy
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError

USUAL_RISKS = (1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
LEAST_RISK = 1e-9
MOST_RISK = 0.1


def stored_risk(desk: Desk) -> float:
    with desk.database.reading() as connection:
        return policy.get(connection, "risk") or DEFAULT_RISK


def store_risk(desk: Desk, risk: float) -> None:
    require(desk, Duty.RISK)
    with desk.database.writing() as connection:
        former = policy.get(connection, "risk") or DEFAULT_RISK
        policy.put(connection, "risk", _checked(risk))
        if risk != former:
            audit.record(desk, connection, "risk", changes=[audit.Change("risk", former, risk)])


def log_risk_of_call(desk: Desk, risk: float | None) -> None:
    """A risk for one call changes who is named just as a stored one does. Raises NotAllowedError."""
    if risk is not None and risk != (stored := stored_risk(desk)):
        require(desk, Duty.RISK)
        with desk.database.writing() as connection:
            audit.record(desk, connection, "risk", changes=[audit.Change("risk_of_call", stored, risk)])


def parse_risk(text: str) -> float:
    """From 1/1000, 0.001 or 0.1%. Raises RefusedError."""
    named, _, among = text.replace("%", "/100").partition("/")
    try:
        return _checked(float(named) / float(among or 1))
    except (ValueError, ZeroDivisionError):
        raise RefusedError(
            tr("{text!r} is not a risk. Write it as 1/1000, 0.001 or 0.1%.").format(text=text)
        ) from None


def one_in(risk: float) -> str:
    """The number in "at most 1 stranger in 1,000"."""
    return f"{1 / risk:,.0f}"


def _checked(risk: float) -> float:
    if not LEAST_RISK <= risk <= MOST_RISK:
        raise RefusedError(
            tr("Choose a risk from 1/{fewest:.0f} to 1/{most:.0f}, such as 1/1000.").format(
                fewest=1 / MOST_RISK, most=1 / LEAST_RISK
            )
        )
    return risk
