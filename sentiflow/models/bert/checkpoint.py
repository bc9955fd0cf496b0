"""A pretrained encoder's shape and weights, under BERT's names whichever relative it is."""

import json
import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from sentiflow.arrays import Floats
from sentiflow.errors import SentiflowError
from sentiflow.models.bert.hub import find_file

_ARCHITECTURES = ("bert", "distilbert", "roberta", "xlm-roberta")
_BERT_NAMES = {
    r"^(bert|distilbert|roberta)\.": "",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
    r"^transformer\.": "encoder.",
    r"\.q_lin": ".self.query",
    r"\.k_lin": ".self.key",
    r"\.v_lin": ".self.value",
    r"\.out_lin": ".output.dense",
    r"\.sa_layer_norm": ".attention.output.LayerNorm",
    r"\.ffn\.lin1": ".intermediate.dense",
    r"\.ffn\.lin2": ".output.dense",
    r"\.output_layer_norm": ".output.LayerNorm",
}


@dataclass(frozen=True)
class Checkpoint:
    weights: dict[str, Floats]
    positions: Floats
    """What is added to the token at each place of a text."""
    layers: int
    heads: int
    epsilon: float

    @classmethod
    def read(cls, model: str) -> Self:
        config = json.loads(find_file(model, "config.json").read_bytes())
        _check_architecture(model, config)
        try:
            stored = load_file(find_file(model, "model.safetensors"))
        except SafetensorError as error:
            raise ValueError(f"model.safetensors: {error}") from error
        weights = {_bert_name(name): array.astype(np.float32) for name, array in stored.items()}
        return cls(
            weights,
            _positions(weights, config),
            layers=config.get("n_layers") or config["num_hidden_layers"],
            heads=config.get("n_heads") or config["num_attention_heads"],
            epsilon=config.get("layer_norm_eps", 1e-12),
        )

    def weight_and_bias(self, name: str) -> tuple[Floats, Floats]:
        return self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"]


def _check_architecture(model: str, config: dict[str, Any]) -> None:
    for found, supported in [
        (config.get("model_type"), _ARCHITECTURES),
        (config.get("hidden_act", config.get("activation")), ("gelu",)),
        (config.get("position_embedding_type", "absolute"), ("absolute",)),
    ]:
        if found not in supported:
            raise SentiflowError(
                f"the encoder {model} is built on {found!r}; supported: {', '.join(supported)}"
            )


def _bert_name(name: str) -> str:
    for pattern, replacement in _BERT_NAMES.items():
        name = re.sub(pattern, replacement, name)
    return name


def _positions(weights: dict[str, Floats], config: dict[str, Any]) -> Floats:
    first = config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0
    segments = weights.get("embeddings.token_type_embeddings.weight", np.zeros(1, np.float32))
    return np.asarray(weights["embeddings.position_embeddings.weight"][first:] + segments[0])
