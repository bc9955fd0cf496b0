"""Stop the run if the reviews as a whole fail their expectations."""

from sentiflow.corpus.expectations import check_corpus
from sentiflow.errors import SentiflowError
from sentiflow.files import write_json
from sentiflow.params import Params
from sentiflow.parquet import read_rows
from sentiflow.workspace import Workspace


def run(workspace: Workspace, params: Params) -> None:
    findings = check_corpus(read_rows(workspace.reviews), params.checks)
    if failed := [finding.message for finding in findings if not finding.passed]:
        raise SentiflowError(f"the data failed validation. {' '.join(failed)}")
    write_json(workspace.validation, {finding.check: finding.message for finding in findings})
