"""Helper servers on loopback that cannot outlive the process that started them."""

import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sentiflow.errors import SentiflowError

HOST = "127.0.0.1"
SCHEDULER = "SENTIFLOW_SCHEDULER"
"""The variable that names a Dask scheduler, for stages however they are started."""

# The pipe on standard input closes however we end, even by kill -9; that stops the whole group.
_LIFELINE = 'exec 3<&0; (read -r _ <&3; kill 0) & exec "$@"'
_START_SECONDS = 180
_STOP_SECONDS = 10


@dataclass(frozen=True)
class Server:
    name: str
    port: int
    process: subprocess.Popen[bytes]

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def wait_until_listening(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not is_listening(self.port):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise SentiflowError(f"{self.name} did not start; see .sentiflow/logs/")
            time.sleep(0.05)


@contextmanager
def running(
    name: str, port: int, command: Sequence[str], environment: Mapping[str, str]
) -> Iterator[Server]:
    if is_listening(port):
        raise SentiflowError(f"port {port} is in use; choose another for {name} with --port")
    process = subprocess.Popen(
        ["sh", "-c", _LIFELINE, "sh", *command],
        stdin=subprocess.PIPE,
        env=environment,
        start_new_session=True,
    )
    try:
        yield Server(name, port, process)
    finally:
        try:
            process.communicate(timeout=_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
