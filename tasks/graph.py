"""Follow dvc.yaml inside this process, with DVC's own lock file and cache.

`dvc repro` starts a process per stage and pays for the imports each time. This does the same
steps as its `Stage.reproduce` around a function call, through internals that a test pins.
"""

from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cached_property
from itertools import takewhile
from typing import Literal

from dvc.exceptions import DvcException
from dvc.repo import Repo, lock_repo
from dvc.repo.reproduce import plan_repro
from dvc.stage import PipelineStage
from dvc.stage.cache import RunCacheNotFoundError

from sentiflow.errors import SentiflowError
from sentiflow.params import load_params
from sentiflow.tasks.repair import repair
from sentiflow.tasks.stages import ParamsEditedError, run_stage
from sentiflow.workspace import Workspace

Outcome = Literal["unchanged", "restored", "ran"]


@contextmanager
def _obeying_ctrl_c() -> Iterator[None]:
    """It can tear a file on which DVC's clean-up then fails, and that is no fault to retry."""
    try:
        yield
    except Exception as error:
        earlier: BaseException | None = error
        while earlier := earlier and earlier.__context__:
            if isinstance(earlier, KeyboardInterrupt):
                raise KeyboardInterrupt from error
        raise


class Graph:
    def __init__(self, workspace: Workspace, repo: Repo) -> None:
        self.workspace = workspace
        self._repo = repo
        self._params = load_params(workspace.params)

    @cached_property
    def stages(self) -> dict[str, PipelineStage]:
        """This workspace's stages by name, each after those that it depends on."""
        index = self._repo.index
        own = [
            stage
            for stage in index.stages
            if isinstance(stage, PipelineStage) and stage.relpath == "dvc.yaml"
        ]
        return {stage.name: stage for stage in plan_repro(index.graph, own) if stage in own}

    def is_up_to_date(self, before: str | None = None) -> bool:
        names = takewhile(lambda name: name != before, self.stages)
        return not any(self.stages[name].changed() for name in names)

    @_obeying_ctrl_c()
    def update(self, name: str, *, force: bool = False) -> Outcome:
        if load_params(self.workspace.params) != self._params:
            raise ParamsEditedError("params.yaml was edited, so earlier stages may be out of date")
        stage = self.stages[name]
        if not force and not stage.changed():
            return "unchanged"
        if "sentiflow stage" not in stage.cmd:  # one that the user has added
            stage.reproduce()
            stage.dump(update_pipeline=False)
            return "ran"
        stage.remove_outs(ignore_remove=False, force=False)
        outcome: Outcome = "restored"
        try:
            self._repo.stage_cache.restore(stage)
        except RunCacheNotFoundError:
            run_stage(self.workspace, name)
            outcome = "ran"
        stage.save()
        stage.commit()
        stage.dump(update_pipeline=False)
        return outcome


@contextmanager
def open_graph(workspace: Workspace) -> Iterator[Graph]:
    try:
        # DVC resolves names against the current folder.
        with (
            _obeying_ctrl_c(),
            chdir(workspace.root),
            Repo(str(workspace.root)) as repo,
            lock_repo(repo),
        ):
            repair(workspace, repo)
            yield Graph(workspace, repo)
    except DvcException as error:
        raise SentiflowError(f"DVC: {' '.join(str(error).split())}") from error
