"""Whether the pictures that file names put under one id show one hand. Nothing else can vouch for a guess."""

from collections.abc import Mapping

from workstation.matching.decision import decide
from workstation.matching.elastic import Probe
from workstation.matching.search.gallery import rank_one
from workstation.matching.template import Template
from workstation.support.translation import tr

MOST_COMPARED = 12  # of one id's pictures, each with each
CROWD_HANDS = 3  # of one side. Two may be a slip or a poor picture, which Review settles.


def hands_among(templates: Mapping[int, Template]) -> list[set[int]]:
    """The keys, grouped by the hand that they show. The hand with most pictures comes first."""
    hands: list[set[int]] = []
    for key, template in templates.items():
        probe = Probe(template)
        same = [hand for hand in hands if _fits(probe, {it: templates[it] for it in hand})]
        hands = [hand for hand in hands if hand not in same] + [{key}.union(*same)]
    return sorted(hands, key=lambda hand: (-len(hand), min(hand)))


def owner_among(hands: list[set[int]]) -> set[int]:
    """The hand that the id stands for: the only one, or one that recurs in half the pictures or more."""
    if len(hands) == 1 or (len(hands[0]) > 1 and 2 * len(hands[0]) >= sum(map(len, hands))):
        return hands[0]
    return set()


def is_crowd(templates: Mapping[int, Template]) -> bool:
    """Whether a folder's pictures show so many people that it is no one person's."""
    for side in ("left", "right"):  # lone fingers have no side, and one person has eight
        of_side = {key: it for key, it in templates.items() if it.side == side}
        hands = hands_among(of_side) if len(of_side) >= CROWD_HANDS else []
        if len(hands) >= CROWD_HANDS and 2 * len(hands[0]) <= len(of_side):
            return True
    return False


def crowded_folder(name: str) -> str:
    return tr(
        "The folder {name} holds the hands of several people, so its name is no id. Choose that "
        "folder itself, say where subjects come from (--subject-from), or add a labels.csv."
    ).format(name=name)


def wrong_guess(subject_id: str) -> str:
    return tr(
        "The id {subject_id} was guessed from file names, but its pictures do not show one hand. "
        "Say where subjects come from: the whole file name (--subject-from name), the name before "
        "the number (--subject-from prefix), a folder for each, or a labels.csv."
    ).format(subject_id=subject_id)


def _fits(probe: Probe, templates: Mapping[int, Template]) -> bool:
    """A mirror image must match outright. Of the same side, a likeness is enough."""
    ranking = rank_one(probe, templates)
    is_mirrored = probe.template.is_other_side(templates[ranking.candidates[0].sample_key])
    return decide(ranking).decision in (("match",) if is_mirrored else ("match", "review"))
