"""Importing a roster from the window."""

from functools import partial
from pathlib import Path

from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.pages.enroll.messages import first_few
from workstation.ui.pages.page import SamplePage
from workstation.ui.widgets.dialogs import choose_path, table_patterns
from workstation.workflows.subjects.roster import (
    Roster,
    alerts_beyond,
    named_otherwise,
    read_roster,
    store_roster,
)

LISTED_PROBLEMS = 2
LISTED_IDS = 10
LISTED_TITLES = 6


class RosterImport(Worker):
    """Reports in the page's banner."""

    def __init__(self, page: SamplePage) -> None:
        super().__init__(page)
        self._page = page

    def choose(self) -> None:
        choose_path(self._page, tr("Import a roster"), self.take, table_patterns(tr("Rosters")))

    def take(self, path: Path) -> None:
        def work() -> tuple[Roster, int, list[str], list[str]]:
            roster = read_roster(path)
            desk = self._page.context.desk
            return (
                roster,
                store_roster(desk, roster),
                named_otherwise(desk, roster),
                alerts_beyond(desk, roster),
            )

        refused = partial(self._page.show_error, tr("No roster imported"))
        self.submit(work, lambda done: self._report(*done), refused)

    def _report(self, roster: Roster, total: int, other_named_ids: list[str], alerted_ids: list[str]) -> None:
        detail = tr("People read: {read:,}, with a name: {named:,}. On the roster: {total:,}.")
        detail = detail.format(read=len(roster.names), named=roster.named_count, total=total)
        detail = " ".join([detail, *_kept_beside_names(roster, alerted_ids), *roster.notices])
        if other_named_ids:
            ids = first_few(other_named_ids, LISTED_IDS)
            advice = tr("Enrolled under another name, which stays ({count:,}): {ids}. Check who they are.")
            detail = f"{detail} {advice.format(count=len(other_named_ids), ids=ids)}"
        if roster.problems:
            headline = tr("Roster imported; rows left out: {count:,}").format(count=len(roster.problems))
            self._page.notify(headline, " ".join([detail, *roster.problems[:LISTED_PROBLEMS]]))
        elif other_named_ids:
            self._page.notify(tr("Roster imported; some names differ"), detail)
        else:
            self._page.banner.say("good", "account-group", tr("Roster imported"), detail)
        self._page.stored.emit()


def _kept_beside_names(roster: Roster, alerted_ids: list[str]) -> list[str]:
    sentences = []
    if titles := roster.filled_titles:
        sentences.append(tr("Also kept: {titles}.").format(titles=first_few(titles, LISTED_TITLES)))
    if count := roster.alert_count:
        sentences.append(tr("With an alert: {count:,}.").format(count=count))
    if alerted_ids:
        staying = tr("Alerts that are not on this roster stay ({count:,}): {ids}.")
        sentences.append(staying.format(count=len(alerted_ids), ids=first_few(alerted_ids, LISTED_IDS)))
    return sentences
