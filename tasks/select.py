"""Pick the winner. Only validation rows have a say."""

import shutil

import numpy as np

from sentiflow.errors import SentiflowError
from sentiflow.evaluation.metrics import Decisions, measure, merit, rating_scale
from sentiflow.files import read_json, write_json
from sentiflow.params import Params
from sentiflow.parquet import read_rows
from sentiflow.workspace import Workspace


def run(workspace: Workspace, params: Params) -> None:
    _clear_former_candidates(workspace, params)
    cards = {name: read_json(workspace.scorecard(name)) for name in params.models}
    left_out = {name: card["left_out"] for name, card in cards.items() if "left_out" in card}
    if len(left_out) == len(cards):
        reasons = "; ".join(f"{name}: {reason}" for name, reason in left_out.items())
        raise SentiflowError(f"every candidate was left out ({reasons})")
    metric = params.selection.metric
    ranking = sorted(
        (name for name in cards if name not in left_out),
        key=lambda name: merit(cards[name]["validation"], metric),
        reverse=True,
    )
    selection = {
        "metric": metric,
        "winner": ranking[0],
        "candidates": {name: cards[name] for name in ranking},
        "left_out": left_out,
        "majority": _majority_baseline(workspace, params),
    }
    write_json(workspace.selection, selection)


def _clear_former_candidates(workspace: Workspace, params: Params) -> None:
    """DVC no longer updates their folders, but still has them in its cache."""
    for folder in [*workspace.models.glob("*/"), *workspace.evaluation.glob("*/")]:
        if folder.name not in params.models:
            shutil.rmtree(folder)


def _majority_baseline(workspace: Workspace, params: Params) -> dict[str, float]:
    """The test scores of always answering with the training rows' class mix."""
    classes = read_json(workspace.classes)
    train, test = (
        read_rows(workspace.split(side), "class_index").to_series().to_numpy()
        for side in ("train", "test")
    )
    mix = np.bincount(train, minlength=len(classes)) / len(train)
    always = np.ones(len(test), int)
    decisions = Decisions(
        np.outer(always, mix), always * mix.argmax(), always * mix.max(), always == 0
    )
    return measure(test, decisions, rating_scale(classes, params.data.stars))
