"""Stored times, which are ISO 8601 in UTC, on this computer's clock."""

from datetime import datetime


def on_local_clock(stored: str) -> datetime:
    return datetime.fromisoformat(stored).astimezone()


def clock_time(stored: str) -> str:
    return f"{on_local_clock(stored):%H:%M}"
