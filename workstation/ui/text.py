"""The window's words: translated, and never read as markup."""

import html

from workstation.support.local_times import on_local_clock
from workstation.support.translation import tr


def plain_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows the text as it is."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def local_time(stored: str) -> str:
    """A time from the database, on the operator's clock."""
    return f"{on_local_clock(stored):%Y-%m-%d %H:%M}"


def term(name: str) -> str:
    """The word shown for a finger, the palm, a crease or a side."""
    return {
        "index": tr("Index"),
        "middle": tr("Middle"),
        "ring": tr("Ring"),
        "little": tr("Little"),
        "single": tr("Finger"),
        "palm": tr("Palm"),
        "proximal": tr("Proximal"),
        "distal": tr("Distal"),
        "left": tr("Left hand"),
        "right": tr("Right hand"),
    }[name]


def channel_title(channel: str) -> str:
    """An imported correction may name a channel that Crease does not know."""
    return {
        "redness": tr("redness"),
        "grey": tr("grey"),
        "inverted grey": tr("inverted grey"),
        "darkness": tr("darkness"),
        "red": tr("red"),
        "red over green": tr("red over green"),
        "red over blue": tr("red over blue"),
        "likeness to the palm": tr("likeness to the palm"),
    }.get(channel, channel)


def finder_title(finder: str) -> str:
    return {
        "auto": tr("Automatic"),
        "outline": tr("Outline"),
        "landmarks": tr("Hand model"),
        "threshold": tr("Threshold"),
        "meanshift": tr("Mean shift"),
    }[finder]
