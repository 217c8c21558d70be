"""Ray probes its network as it starts, so these run only where there is none. `.ci/ray` arranges that."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

pytestmark = pytest.mark.skipif(
    os.environ.get("BEAMCLI_TEST_RAY") != "1" or [name for _, name in socket.if_nameindex()] != ["lo"],
    reason="needs a network namespace that has only loopback; run .ci/ray",
)


@pytest.fixture(scope="module")
def address():
    """A head that runs no tasks, and two worker nodes of one CPU each."""
    from ray.cluster_utils import Cluster

    # The paths of Ray's sockets must be short, and pytest's folders are not.
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_TMPDIR", folder)
        small = {"object_store_memory": 100_000_000}
        cluster = Cluster(enable_token_auth=False)
        try:
            cluster.add_node(num_cpus=0, include_dashboard=False, **small)
            for _ in range(2):
                cluster.add_node(num_cpus=1, **small)
            yield cluster.address
        finally:
            cluster.shutdown()


def busy_workers():
    """The process ids of each worker of this namespace that is summarizing, and of its node."""
    namespace = Path("/proc/self/ns/net").readlink()
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cmdline").read_bytes().startswith(b"ray::_summarize"):
                parent = (process / "stat").read_text().rpartition(")")[2].split()[1]
                if (process / "ns" / "net").readlink() == namespace:
                    yield int(process.name), int(parent)
        except OSError:
            continue


@pytest.mark.parametrize("victim", ["worker", "node"])
def test_a_kill_midway_changes_no_result(command, batch, corpus, address, victim):
    corpus.write([*map(corpus.record, range(200)), {"id": "long", "text": "word " * 5000}])
    batch(output="local.jsonl")
    words = [*command, "batch", "in.jsonl", "-o", "out.jsonl", *corpus.flags, "--ray", address]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        while not (Path("out.jsonl").exists() and len(workers := list(busy_workers())) == 2):
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.01)
        os.kill(workers[0][victim == "node"], signal.SIGKILL)
        assert Path("out.jsonl").read_bytes().count(b"\n") < 190
        stdout, stderr = run.communicate(timeout=240)
    assert (run.returncode, stdout) == (1, "")
    assert stderr.endswith("200 summarized, 1 failed\n")
    corpus.assert_same_results("out.jsonl", "local.jsonl")


def test_a_model_that_the_workers_cannot_load_is_named_without_a_traceback(batch, corpus, address):
    corpus.write(3)
    run = batch("in.jsonl", "--ray", address, "--model", Path(sys.executable).parent)
    assert run.returncode == 1
    assert "no readable config.json" in run.stderr.splitlines()[-1]
    assert "Traceback" not in run.stderr


@pytest.mark.parametrize(("wrong", "status"), [("127.0.0.1:1", 1), ("local", 2)])
def test_a_wrong_address_gets_one_line(batch, corpus, wrong, status):
    corpus.write(1)
    run = batch("in.jsonl", "--ray", wrong)
    (line,) = run.stderr.splitlines()
    assert run.returncode == status
    assert wrong in line
