import time
from datetime import UTC, datetime, timedelta

import pytest

from sentiflow.activity import check_cron, keeping_schedule, recording_run, schedule_state
from sentiflow.corpus.inbox import look_into
from sentiflow.errors import SentiflowError
from sentiflow.files import read_json, write_json
from sentiflow.workspace import Workspace


def test_only_finished_files_are_ready_and_in_the_order_they_came(tmp_path):
    for name in ["b.csv", "a.csv", ".hidden.csv", "~$open.xlsx", "download.csv.part"]:
        (tmp_path / name).write_text("text,label")
        time.sleep(0.02)
    with (tmp_path / "stalled.csv").open("w"):
        ready, waiting = look_into(tmp_path, settle_seconds=0)
    assert [path.name for path in ready] == ["b.csv", "a.csv"]
    assert [path.name for path in waiting] == ["stalled.csv"]
    assert look_into(tmp_path, settle_seconds=3600)[0] == []


def test_a_schedule_that_stopped_shows_the_run_it_missed(tmp_path):
    workspace = Workspace(tmp_path)
    with keeping_schedule(workspace, "0 3 * * *", "UTC"):
        state = schedule_state(workspace)
        assert (state["running"], state["missed"]) == (True, None)
        assert state["next"].endswith("T03:00:00+00:00")
        with pytest.raises(SentiflowError, match="running already"):
            keeping_schedule(workspace, "0 4 * * *", "UTC").__enter__()

    path, since = workspace.local / "schedule.json", datetime.now(UTC) - timedelta(days=2)
    write_json(path, read_json(path) | {"since": since.isoformat()})
    state = schedule_state(workspace)
    assert not state["running"]
    assert state["missed"].endswith("T03:00:00+00:00")
    with recording_run(workspace):
        assert schedule_state(workspace)["missed"] is None


@pytest.mark.parametrize("cron", ["nightly", "61 * * * *", "* * * *"])
def test_a_bad_cron_expression_is_refused(cron):
    with pytest.raises(SentiflowError, match="not a cron expression"):
        check_cron(cron)
