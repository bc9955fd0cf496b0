"""How often the gate promotes a challenger that is equal, worse or better. Seeded."""

from pathlib import Path

import numpy as np
import polars as pl

from sentiflow.evaluation.answers import Answers
from sentiflow.evaluation.gate import judge
from sentiflow.params import default_params

DISAGREEMENT, BOTH_WRONG = 0.10, 0.07
DECISIONS = 1_000


def promotion_rate(gain: float, rows: int, classes: int) -> float:
    draw, params = np.random.default_rng([rows, classes]), default_params()
    truth = np.arange(rows) % classes
    only_new, only_old = (DISAGREEMENT + gain) / 2, (DISAGREEMENT - gain) / 2
    chances = [only_new, only_old, BOTH_WRONG, 1 - DISAGREEMENT - BOTH_WRONG]
    names = pl.Series([f"class {number}" for number in range(classes)])
    promoted = 0
    for _ in range(DECISIONS):
        case = draw.choice(4, rows, p=chances)
        mistake = (truth + draw.integers(1, classes, rows)) % classes
        old, new = (np.where(np.isin(case, wrong), mistake, truth) for wrong in ([0, 2], [1, 2]))
        answers = Answers(names[old]), Answers(names[new])
        rules = params.selection.metric, params.gate.significance
        promoted += judge(names[truth], *answers, *rules).promote
    return promoted / DECISIONS


def tables(scratch: Path) -> dict[str, list[list[str]]]:
    table = [["classes", "test rows", "2 points worse", "equal", "2 points better"]]
    for classes, rows in [(2, 200), (2, 1_000), (2, 2_500), (5, 2_500)]:
        rates = [promotion_rate(gain, rows, classes) for gain in (-0.02, 0, 0.02)]
        table.append([str(classes), f"{rows:,}", *(f"{rate:.1%}" for rate in rates)])
    return {"gate": table}
