"""Marks text for translation, in every layer and without Qt.

The window installs a catalogue. The command line installs none, so there `tr` gives the English.

    tr("Take the sample again.")
    tr("No subject has the id {id}.").format(id=subject_id)
    tr("%n samples wait in {page}.", "%n sample waits in {page}.", count).format(page=title)

- Mark whole sentences, with named placeholders. Whole sentences may be joined; parts of one may not.
- Give `tr` plain literals, and call it by its bare name. `pyside6-lupdate` reads no f-string and no
  `tr(a if b else c)`, and it would file `self.tr` or `translation.tr` under a context that is not looked up.
- Text that counts gives the plural, the English singular ("" if it is the same) and the count.
  `%n` is the count. For a thousands separator write `{count:,}` instead, and format it.
- `tr` translates at once, so call it when the text is needed, never while a module is imported. In a
  constant, an enum or a class attribute mark with `QT_TR_NOOP("...")`, and pass that to `tr` when shown.
- A state or a reason is a code that looks its wording up, as `Doubt.text` does. Never compare translated
  text, store it, or write it into a file that programs read.
- Errors that only a programmer meets (ValueError, assertions) and text that only `cli` prints stay unmarked.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from string import Formatter

# From the source, the English singular and the count (-1 for none) to the translation, or "" for none.
Catalogue = Callable[[str, str, int], str | None]

_catalogue: Catalogue | None = None


def use_catalogue(catalogue: Catalogue | None) -> None:
    """For the whole process, since workers word their own refusals."""
    global _catalogue
    _catalogue = catalogue


def look_up(source: str, singular: str, count: int) -> str:
    """The installed catalogue's answer as it is, for passing on to another process."""
    return (_catalogue and _catalogue(source, singular, count)) or ""


def tr(source: str, singular: str = "", count: int = -1) -> str:
    text = look_up(source, singular, count)
    if not text or not _fits(text, source):
        text = singular if singular and count == 1 else source
    return text if count < 0 else text.replace("%n", str(count))


def QT_TR_NOOP(source: str) -> str:
    """Marks text that goes to `tr` later. lupdate knows it by this name only."""
    return source


def all_of(names: Sequence[str]) -> str:
    return reduce(lambda first, second: tr("{first} and {second}").format(first=first, second=second), names)


def _fits(translation: str, source: str) -> bool:
    """A mistyped placeholder would raise in `format`, and a lost one would leave out whom a verdict names."""
    try:
        given = _placeholders(source)
        used = _placeholders(translation)
    except ValueError:
        return False
    return used <= given and all(name == "count" for name, *_ in given - used)


def _placeholders(text: str) -> set[tuple[str, str | None, str | None]]:
    fields = Formatter().parse(text)
    return {(name, layout, conversion) for _, name, layout, conversion in fields if name is not None}
