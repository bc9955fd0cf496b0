"""A small made-up BERT in a folder, so that tests of encoders need no download."""

import json

import numpy as np
from safetensors.numpy import save_file
from samples import DAYS, PEOPLE, THINGS, VERDICTS
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from sentiflow.models import encoder

WIDTH, UNITS, LAYERS, HEADS, POSITIONS = 32, 64, 3, 2, 64
# Too many to learn from a few hundred reviews; the encoder knows what they mean.
RARE_VERDICTS = [[f"{stem}{number}" for number in range(1000)] for stem in ("boo", "yay")]


def write_encoder(folder, seed=0):
    moods = [*VERDICTS.values()]
    moods[:2] = [common + rare for common, rare in zip(moods, RARE_VERDICTS, strict=False)]
    others = ["[UNK]", ".", *(word.lower() for word in PEOPLE + THINGS + DAYS)]
    words = others + [word for mood in moods for word in mood]
    tokenizer = Tokenizer(models.WordLevel({w: i for i, w in enumerate(words)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()

    random = np.random.default_rng(seed)
    meanings = np.repeat(random.normal(size=(3, WIDTH)), [len(mood) for mood in moods], axis=0)
    table = np.vstack([random.normal(size=(len(others), WIDTH)) * 0.1, meanings])
    weights = {
        "embeddings.word_embeddings.weight": table,
        "embeddings.position_embeddings.weight": random.normal(size=(POSITIONS, WIDTH)) * 0.1,
        "embeddings.token_type_embeddings.weight": random.normal(size=(2, WIDTH)) * 0.1,
    }
    shapes = {"embeddings.LayerNorm": (WIDTH,)}
    for index in range(LAYERS):
        layer = f"encoder.layer.{index}"
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            shapes[f"{layer}.attention.{part}"] = (WIDTH, WIDTH)
        shapes[f"{layer}.intermediate.dense"] = (UNITS, WIDTH)
        shapes[f"{layer}.output.dense"] = (WIDTH, UNITS)
        for part in ("attention.output", "output"):
            shapes[f"{layer}.{part}.LayerNorm"] = (WIDTH,)
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(float(len(shape) == 1), 0.15, shape)
        weights[f"{name}.bias"] = random.normal(0, 0.1, shape[0])

    config = {"model_type": "bert", "hidden_act": "gelu"}
    config |= {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer.save(folder / "tokenizer.json")
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors")
    return folder


def encoder_settings(model, **changes):
    values = {"prefix": "", "window": 512, "head_rows": 1000, "max_tokens": 100_000} | changes
    return encoder.Settings(family="encoder", model=str(model), **values)
