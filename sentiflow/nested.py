"""Nested dictionaries."""

from collections.abc import Mapping
from typing import Any


def flattened(nested: Mapping[str, Any], separator: str) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in nested.items():
        if isinstance(value, dict):
            inner = flattened(value, separator)
            flat |= {f"{key}{separator}{name}": each for name, each in inner.items()}
        else:
            flat[key] = value
    return flat
