"""What the report shows that can change between runs, unseen by DVC."""

from sentiflow.corpus.quarantine import list_quarantine
from sentiflow.files import digest_of_values
from sentiflow.registry.history import read_history
from sentiflow.registry.versions import Registry


def circumstances(registry: Registry) -> str:
    """A digest that the page carries: of the champion's moves, and of what is in quarantine."""
    return digest_of_values(len(read_history(registry).moves), list_quarantine(registry.workspace))
