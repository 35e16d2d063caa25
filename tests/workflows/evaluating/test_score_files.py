import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.detection.records import Parameters
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.score_files import read_scores
from workstation.workflows.evaluating.sources import LabelledSample

NAMES = ["p/a.png", "p/b.png", "q/c.png", "q/a.png"]
SAMPLES = [LabelledSample(it, it[0], {}, bytes, Parameters(), file_name=it) for it in NAMES]
HEADER = "first,second,score\n"


def read(folder, text):
    (path := folder / "scores.csv").write_text(text, "utf-8")
    return read_scores(path, path.name, SAMPLES, lambda *_: None)


def table(found):
    return found.scores.score_all_pairs(range(len(NAMES)))


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}p/a.png,p/b.png,0.75",
        f"{HEADER}p/b.png,p/a.png,7.5E-1\n\np/b.png,p/a.png,.75\np/a.png,p/a.png,9",
        f"{HEADER}p/a.png,p/b.png,1\np/b.png,p/a.png,0.5",
        "\ufeffScore;First;Second\r\n0,75;p/a.png;p/b.png\r\n",
        f'{HEADER}p/a.png,p/b.png,"0,75"',
        "first\tsecond\tscore\tnote\nC:\\hands\\P\\A.PNG\t./b\t0.75\tx",
        "first,second,distance\n../p/a.png,/data/p/b.png,\N{MINUS SIGN}0.75\np/a.png,c.png,inf",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    found = read(tmp_path, text)
    scores = table(found)
    assert scores[0, 1] == scores[1, 0] == 0.75
    assert np.isfinite(scores).sum() == 2
    assert (found.scores.descriptions, found.unknown) == ([0, 1, None, None], [])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "no scores"),
        ("p/a.png,p/b.png,", "no score for any two"),
        ("p/a.png,p/b.png,0,75", "row 2: there are more cells"),
        ("p/a.png,p/b.png,high", 'row 2: "high" is not a usable number'),
        ("p/a.png,p/b.png,1_0", "not a usable number"),
        ("p/a.png,p/b.png,inf", "not a usable number"),
        ("p/a.png,p/b.png,-3.4e38", "not a usable number"),
        ("p/a.png,,1", "row 2: a name is missing"),
        ('p/a.png,p/b.png,"1,234"\np/a.png,q/c.png,0.5', "comma in the score of row 2 and a point in row 3"),
        ("p/a.png,p/b.png,1\np/a.png,q/c.png,0\np/a.png,p/b.png,2", "rows 2 and 4: one pair has two"),
        ("a.png,b.png,1", "could be p/a.png or q/a.png"),
        ("old/p/b.png,new/p/b.png,1", "Both"),
        ("1,2,0.5", 'names like "1"'),
        ("p/a.png,p/b.png,1\np/a.png,q/c.png,7", 'name the column "distance"'),
    ],
)
def test_a_fault_is_named(tmp_path, rows, cause):
    with pytest.raises(RefusedError, match=cause):
        read(tmp_path, HEADER + rows)


@given(st.lists(st.floats(-1e12, 1e12), min_size=3, max_size=3), st.randoms(), st.sampled_from(";\t|"))
def test_order_direction_and_notation_change_no_score(tmp_path_factory, scores, random, separator):
    pairs = [[0, 2], [1, 2], [1, 3]]
    lines = [
        separator.join([*(NAMES[it] for it in random.sample(pair, 2)), repr(score).replace(".", ",")])
        for pair, score in zip(pairs, scores, strict=True)
    ]
    random.shuffle(lines)
    found = read(tmp_path_factory.mktemp("scores"), HEADER.replace(",", separator) + "\n".join(lines))
    assert [table(found)[first, second] for first, second in pairs] == scores
