"""Write the last run's report again, without a run."""

from sentiflow.corpus.reviews import check_field
from sentiflow.params import load_params, update_params
from sentiflow.parquet import scan_rows
from sentiflow.registry.versions import Registry
from sentiflow.reporting.circumstances import circumstances
from sentiflow.workspace import Workspace


def is_outdated(workspace: Workspace) -> bool:
    registry = Registry(workspace, load_params(workspace.params).registry.name)
    mark = f'name="circumstances" content="{circumstances(registry)}"'
    return workspace.report.exists() and mark.encode() not in workspace.report.read_bytes()


def remember_slices(workspace: Workspace, columns: list[str]) -> None:
    for column in columns if workspace.reviews.exists() else []:
        check_field(scan_rows(workspace.reviews).collect_schema().names(), column, "the data")
    update_params(workspace.params, {"report.slice_by": columns})


def rewrite_report(workspace: Workspace) -> bool:
    """False if the stages before it are out of date. Call with the workspace locked."""
    from sentiflow.tasks.graph import open_graph

    with open_graph(workspace) as graph:
        if is_ready := graph.is_up_to_date(before="report"):
            graph.update("report", force=True)
        return is_ready
