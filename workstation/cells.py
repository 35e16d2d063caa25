"""Text in a spreadsheet's cell, which must stay text."""

_FORMULA_STARTS = tuple("=+-@'")


def as_text(value: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value


def from_text(cell: str) -> str:
    """Exports write ="007" so that a spreadsheet keeps the zeros, and '=x so that it runs nothing."""
    if cell.startswith("'") and cell[1:].lstrip().startswith(_FORMULA_STARTS):
        return cell[1:]
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell
