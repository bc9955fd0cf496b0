"""What this machine has done in a workspace lately, and whether its schedule is keeping time."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from filelock import FileLock, Timeout

from sentiflow.errors import SentiflowError
from sentiflow.files import read_json, write_json
from sentiflow.workspace import Workspace

_GRACE = timedelta(minutes=2)


@contextmanager
def recording_run(workspace: Workspace) -> Iterator[dict[str, Any]]:
    """Fill in `decision` and `reason`. A run that is killed stays on record as unfinished."""
    record = {"at": _now().isoformat(timespec="seconds"), "decision": "unfinished", "reason": ""}
    write_json(workspace.local / "last-run.json", record)
    try:
        yield record
    except Exception as error:
        record |= {"decision": "failed", "reason": str(error)}
        raise
    finally:
        write_json(workspace.local / "last-run.json", record)


def last_run(workspace: Workspace) -> Any:
    path = workspace.local / "last-run.json"
    return read_json(path) if path.exists() else None


def check_cron(cron: str) -> None:
    try:
        if len(cron.split()) != 5:
            raise CronSimError("it needs five fields, such as '0 3 * * *'")
        CronSim(cron, _now())
    except CronSimError as error:
        raise SentiflowError(f"{cron!r} is not a cron expression: {error}") from error


@contextmanager
def keeping_schedule(workspace: Workspace, cron: str, timezone: str) -> Iterator[None]:
    try:
        with _schedule_lock(workspace):
            schedule = {"cron": cron, "timezone": timezone, "since": _now().isoformat()}
            write_json(workspace.local / "schedule.json", schedule)
            yield
    except Timeout as error:
        raise SentiflowError("this workspace's schedule is running already") from error


def schedule_state(workspace: Workspace) -> dict[str, Any] | None:
    path = workspace.local / "schedule.json"
    if not path.exists():
        return None
    schedule, run = read_json(path), last_run(workspace)
    zone, cron = ZoneInfo(schedule["timezone"]), schedule["cron"]
    attended = max(map(datetime.fromisoformat, [schedule["since"], *([run["at"]] if run else [])]))
    due = next(CronSim(cron, attended.astimezone(zone)))
    running = _is_held(_schedule_lock(workspace))
    busy = running and run and run["decision"] == "unfinished"
    return {
        "cron": cron,
        "running": running,
        "next": next(CronSim(cron, _now().astimezone(zone))).isoformat() if running else None,
        "missed": due.isoformat() if due + _GRACE < _now() and not busy else None,
    }


def _schedule_lock(workspace: Workspace) -> FileLock:
    # Waits a moment, because `status` takes the lock to see whether it is free.
    return FileLock(workspace.local / "schedule.lock", timeout=0.2)


def _is_held(lock: FileLock) -> bool:
    try:
        with lock:
            return False
    except Timeout:
        return True


def _now() -> datetime:
    return datetime.now(UTC)
