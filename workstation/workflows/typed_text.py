"""The one spelling in which typed text is stored and looked up."""

import re
import unicodedata

from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError

MAX_SUBJECT_ID_CHARS = MAX_NAME_CHARS = MAX_FIELD_CHARS = 200
MAX_ALERT_CHARS = 500
MOST_SEARCHED_WORDS = 8

# Spreadsheets and web pages slip these in unseen. Joiners stay: some scripts spell with them.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c\ufeff"))
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def clean_text(typed: str) -> str:
    """Composed accents, single plain spaces, and nothing around it."""
    valid = typed.encode(errors="backslashreplace").decode()  # a file name may not be Unicode
    return " ".join(unicodedata.normalize("NFC", valid.translate(_INVISIBLE)).split())


def clean_subject_id(typed: str) -> str:
    """Ids are text: 007 is not 7, and letter case counts."""
    too_long = tr("The subject id is over %n characters. Give a shorter one.", "", MAX_SUBJECT_ID_CHARS)
    has_control = tr("The subject id holds a control character. Type it again.")
    if subject_id := _clean_line(typed, MAX_SUBJECT_ID_CHARS, too_long, has_control):
        return subject_id
    raise RefusedError(tr("There is no subject id. Give one."))


def clean_name(typed: str) -> str:
    """It may be empty."""
    too_long = tr("The name is over %n characters. Give a shorter one.", "", MAX_NAME_CHARS)
    has_control = tr("The name holds a control character. Type it again.")
    return _clean_line(typed, MAX_NAME_CHARS, too_long, has_control)


def clean_field(typed: str) -> str:
    """It may be empty."""
    too_long = tr("The field is over %n characters. Shorten it.", "", MAX_FIELD_CHARS)
    return _clean_line(typed, MAX_FIELD_CHARS, too_long, tr("The field holds a control character."))


def clean_alert(typed: str) -> str:
    """It may be empty."""
    too_long = tr("The alert is over %n characters. Shorten it.", "", MAX_ALERT_CHARS)
    return _clean_line(typed, MAX_ALERT_CHARS, too_long, tr("The alert holds a control character."))


def clean_cell(saved: str) -> str:
    """For text that is no reason to refuse its row."""
    return clean_text(_CONTROL.sub(" ", saved))


def searched_words(typed: str) -> list[str]:
    return clean_text(typed).casefold().split()[:MOST_SEARCHED_WORDS]


def clean_consent_note(typed: str) -> str:
    if note := clean_text(typed):
        return note
    raise RefusedError(tr("The consent note is empty. Say what the person agreed to."))


def _clean_line(typed: str, most_chars: int, too_long: str, has_control: str) -> str:
    line = clean_text(typed)
    if len(line) > most_chars:
        raise RefusedError(too_long)
    if any(unicodedata.category(character) == "Cc" for character in line):
        raise RefusedError(has_control)
    return line
