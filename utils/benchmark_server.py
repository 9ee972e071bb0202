"""Serve a GGUF file with llama.cpp for the benchmark."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests

START_SECONDS = 120


@contextmanager
def llama_server(model: Path, slots: int, context: int, options: str) -> Iterator[str]:
    """Yield the address of a server on this machine, and stop the server afterwards."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    address, log_path = f"http://127.0.0.1:{port}", model.with_suffix(".log")
    command = f"llama-server --port {port} --parallel {slots} --ctx-size {slots * context} {options}".split()
    with (
        log_path.open("w") as log,
        subprocess.Popen([*command, "-m", model], stdout=log, stderr=log) as server,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _is_ready(address):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"llama-server did not start:\n{log_path.read_text()[-2000:]}")
                time.sleep(0.2)
            yield address
        finally:
            server.terminate()


def _is_ready(address: str) -> bool:
    try:
        return requests.get(f"{address}/health", timeout=5).ok
    except (requests.ConnectionError, requests.Timeout):
        return False
