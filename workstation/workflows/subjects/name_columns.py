"""Which columns of a roster hold a person's name, and how its parts are joined."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

# A plain "name" is the whole name, or whichever part the other columns lack.
Part = Literal["whole", "plain", "given", "middle", "family", "second_family", "initials"]

_OWNER = "(?:legal|student|employee|staff|member|participant|subject|person|pupil)?"
_HEADINGS: dict[Part, str] = {
    "whole": "fullname|displayname|nomcomplet|nombrecompleto|nomecompleto|vollstandigername|фио|氏名|姓名",
    "plain": "names?|nom|nombres?|nome|naam|navn|namn",
    "given": "(?:first|given|fore|christian)names?|first|given|fname|vornamen?|prenoms?|voornaam|fornavn|"
    "fornamn|etunimi|imie|jmeno|primeironome|имя|名",
    "middle": "middle(?:names?|initials?)?|tussenvoegsel|отчество",
    "family": "(?:last|family|sur)names?|last|lname|nachname|familienname|nomdefamille|(?:primer)?apellidos?|"
    "apellidopaterno|cognome|sobrenome|apelido|achternaam|etternavn|efternavn|efternamn|sukunimi|nazwisko|"
    "prijmeni|фамилия|姓",
    "second_family": "secondname|secondsurname|segundoapellido|apellidomaterno",
    "initials": "initials?|voorletters",
}


@lru_cache(maxsize=1024)
def part_in(column: str) -> Part | None:
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFD", column)))  # drops accents too
    return next((part for part, it in _HEADINGS.items() if re.fullmatch(f"{_OWNER}(?:{it})", letters)), None)


def name_in(cells: Mapping[str, str]) -> str:
    """Given names come first."""
    parts = {
        part: cell for column, cell in reversed(list(cells.items())) if cell and (part := part_in(column))
    }
    if "whole" in parts:
        return parts["whole"]
    plain, given, middle = (parts.get(it, "") for it in ("plain", "given", "middle"))
    family = f"{parts.get('family', '')} {parts.get('second_family', '')}".strip()
    if not plain:
        return f"{given or parts.get('initials', '')} {middle} {family}"
    if bool(given) == bool(family) or _words(given or family) < _words(plain):
        return plain
    return f"{given or plain} {middle} {family or plain}"


def _words(name: str) -> set[str]:
    return set(name.casefold().replace(",", " ").split())
