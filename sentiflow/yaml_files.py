"""Read and edit the YAML files that users also edit by hand."""

from collections.abc import Callable
from importlib.resources import files
from io import BytesIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq
from ruamel.yaml.error import YAMLError

from sentiflow.errors import SentiflowError

TEMPLATES = files("sentiflow") / "templates"


def read_yaml(source: bytes, name: str) -> Any:
    try:
        return YAML(typ="safe").load(source)
    except YAMLError as error:
        raise SentiflowError(f"{name}: {' '.join(str(error).split())}") from error


def edited_yaml(source: bytes, change: Callable[[Any], None]) -> bytes:
    """A valid document after `change`, with its comments."""
    yaml, output = YAML(), BytesIO()
    yaml.width = 200
    yaml.indent(sequence=4, offset=2)
    change(document := yaml.load(source))
    yaml.dump(document, output)
    return output.getvalue()


def set_value(section: Any, key: str, value: Any) -> None:
    """A list goes on one line. A block list's comments go with it, as ruamel would garble them."""
    if isinstance(value, list):
        if section.get(key) and not section[key].fa.flow_style():
            section.ca.items.pop(key, None)
        value = CommentedSeq(value)
        value.fa.set_flow_style()
    section[key] = value
