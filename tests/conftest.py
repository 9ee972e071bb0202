import json
import logging
import os
import subprocess
import sys
from pathlib import Path
from socket import getaddrinfo
from time import sleep
from types import SimpleNamespace

import pytest
from hypothesis import settings
from local_upstreams import Upstreams
from upstream_layouts import serving

from lm_eval_icelandic.errors import warn_once

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the real rows and reference values in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def vectors(shared):
    """The lines of one file of EuroEval's inputs and outputs."""
    return lambda name: [
        json.loads(line) for line in (shared / f"reference/vectors/{name}.jsonl").read_bytes().splitlines()
    ]


@pytest.fixture
def data_folder(tmp_path):
    """The data folder, which does not exist yet."""
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def _no_downloads(request, monkeypatch, tmp_path):
    """A test that forgets to choose its data must not fetch from a real host, or touch the user's folder."""
    if not request.node.get_closest_marker("upstreams"):
        monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    monkeypatch.setenv("LM_EVAL_ICELANDIC_DATA", str(tmp_path / "data"))
    # The harness's logger keeps its lines to itself, and so from caplog.
    monkeypatch.setattr(logging.getLogger("lm_eval"), "propagate", True)
    warn_once.cache_clear()


@pytest.fixture(scope="session")
def _real_data_folder(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    script = Path(__file__).parents[1] / "utils" / "prepare_shared_data.py"
    offline = os.environ | {"HF_DATASETS_OFFLINE": "1"}
    subprocess.run([sys.executable, script, folder], check=True, capture_output=True, env=offline)
    return folder


@pytest.fixture
def real_data(_real_data_folder, monkeypatch):
    """The data folder holds the real rows of ../shared."""
    monkeypatch.setenv("LM_EVAL_ICELANDIC_DATA", str(_real_data_folder))
    return _real_data_folder


def only_loopback(host, *arguments, **more):
    assert host == "127.0.0.1", f"a test tried to reach {host}"
    return getaddrinfo(host, *arguments, **more)


@pytest.fixture
def upstreams(monkeypatch):
    """Downloads are allowed, from a local server only. A source is published there before it is fetched."""
    local = Upstreams(monkeypatch)
    with serving(local.handler()) as local.address:
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", local.address)
        monkeypatch.setattr(
            "huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE",
            local.address + "/{repo_id}/resolve/{revision}/{filename}",
        )
        monkeypatch.setattr("socket.getaddrinfo", only_loopback)
        monkeypatch.delenv("HF_DATASETS_OFFLINE")
        # A wait for a process keeps the real sleep, or it would take a whole core.
        monkeypatch.setattr("subprocess.time", SimpleNamespace(sleep=sleep))
        monkeypatch.setattr("time.sleep", lambda seconds: local.pauses.append(seconds))
        local.pauses = []
        yield local
