"""Among 100,000 simulated hands: does the shortlist change the first candidate, and are strangers named?"""

from collections import Counter

import numpy as np
import simulated

from workstation.matching import calibration, elastic
from workstation.matching.decision import decide
from workstation.matching.template import Template
from workstation.storage.people import subjects
from workstation.workflows.batch import in_order
from workstation.workflows.desk import Desk

COUNT = 100_000
RISKS = (0.1, 0.01, 0.001)


def full_search(scratch, probes):
    """Each probe's best score over all simulated hands.

    A hand's excess over chance is the sum of its fingers', so scoring the pool once scores every hand.
    """
    pool, recipes, places = simulated.pool(scratch), simulated.recipes(COUNT), np.arange(4)
    fixed = elastic.fixed_patches(pool)

    def best(probe):
        fingers = np.nan_to_num(calibration.excess(elastic.Probe(probe).correlations(fixed), probe, pool))
        leaders = recipes[np.argsort(-fingers[recipes, places].sum(axis=1))[:3]]
        return float(elastic.score([probe], [simulated.hand(scratch, it) for it in leaders]).max())

    return [score for _, score in in_order(best, probes)]


def measure(scratch):
    enrolled, probes = simulated.real_hands(scratch)
    templates = [probe.template for probe in probes]
    real = elastic.score(
        templates, [Template.from_bytes(findings.template) for _, findings in enrolled.values()]
    )
    desk, counts = Desk.open(simulated.database(scratch, COUNT), simulated.PASSPHRASE), Counter()
    for probe, real_scores, best_simulated in zip(probes, real, full_search(scratch, templates), strict=True):
        with desk.database.reading() as connection:
            own = subjects.find(connection, probe.hand).key
        ranking = desk.search(elastic.Probe(probe.template))[0]
        same = abs(ranking.candidates[0].score - max(best_simulated, real_scores.max())) < 1e-3
        right = ranking.candidates[0].subject_key == own and decide(ranking).decision == "match"
        counts.update(
            {
                (probe.set_name, "probes"): 1,
                (probe.set_name, "same_first"): int(same),
                (probe.set_name, "match"): right,
            }
        )
        # Without its own hand in the gallery, the probe is a stranger.
        others = type(ranking)(
            tuple(it for it in ranking.candidates if it.subject_key != own), ranking.comparisons
        )
        counts.update(
            {
                ("strangers", f"named_at_{risk}"): decide(others, risk=risk).decision == "match"
                for risk in RISKS
            }
        )
        counts["strangers", "probes"] += 1
    desk.close()
    for group in dict.fromkeys(group for group, _ in counts):
        yield {"work": f"among {COUNT}, {group}"} | {
            key: int(n) for (it, key), n in counts.items() if it == group
        }
