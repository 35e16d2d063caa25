"""The one spelling in which typed text is stored and looked up."""

import unicodedata

from workstation.workflows.errors import RefusedError

MAX_SUBJECT_ID_CHARS = MAX_NAME_CHARS = 200

# Spreadsheets and web pages slip these in unseen. Joiners stay: some scripts spell with them.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c\ufeff"))


def clean_text(typed: str) -> str:
    """Composed accents, single plain spaces, and nothing around it."""
    valid = typed.encode(errors="backslashreplace").decode()  # a file name may not be Unicode
    return " ".join(unicodedata.normalize("NFC", valid.translate(_INVISIBLE)).split())


def clean_subject_id(typed: str) -> str:
    """Ids are text: 007 is not 7, and letter case counts."""
    if subject_id := _clean_line(typed, "subject id", MAX_SUBJECT_ID_CHARS):
        return subject_id
    raise RefusedError("There is no subject id. Give one.")


def clean_name(typed: str) -> str:
    """It may be empty."""
    return _clean_line(typed, "name", MAX_NAME_CHARS)


def clean_consent_note(typed: str) -> str:
    if note := clean_text(typed):
        return note
    raise RefusedError("The consent note is empty. Say what the person agreed to.")


def _clean_line(typed: str, what: str, most_chars: int) -> str:
    line = clean_text(typed)
    if len(line) > most_chars:
        raise RefusedError(f"The {what} is over {most_chars} characters. Give a shorter one.")
    if any(unicodedata.category(character) == "Cc" for character in line):
        raise RefusedError(f"The {what} holds a control character. Type it again.")
    return line
