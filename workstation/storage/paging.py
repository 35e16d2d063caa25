"""Reading a long list without holding the database."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from workstation.storage.database import Connection, Database

Row = TypeVar("Row")


def streamed(
    database: Database, read_page: Callable[[Connection, Row | None, int], list[Row]], page_rows: int
) -> Iterator[Row]:
    """`read_page` takes the last row so far, and a limit. Between pages the database is free."""
    last = None
    while True:
        with database.reading() as connection:
            page = read_page(connection, last, page_rows)
        yield from page
        if len(page) < page_rows:
            return
        last = page[-1]
