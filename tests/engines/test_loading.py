import http.server
import json
import os
import socket
import threading

import pytest

from beamcli import ModelError, OptionError, Summarizer
from beamcli.engines.threads import quotas


def first_use(cli, tmp_path, port):
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{port}"}
    return cli("summarize", "--model", "someone/model", input="The ferry leaves at noon.", env=environment)


def test_first_use_with_no_network_says_so_in_one_line(cli, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        done = first_use(cli, tmp_path, unanswered.getsockname()[1])
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "first use needs the network" in done.stderr


@pytest.mark.parametrize(
    ("status", "message"),
    [(401, "is neither a folder nor a model"), (200, "error: someone/model is not an encoder-decoder")],
)
def test_an_unknown_or_decoder_only_model_is_refused_before_its_weights_are_fetched(
    cli, tmp_path, status, message
):
    config, asked = b'{"model_type": "gpt2"}', set()

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.add(self.path.rpartition("/")[2])
            self.send_response(status)
            for header in {
                "X-Repo-Commit": "a" * 40,
                "ETag": "b" * 40,
                "Content-Length": len(config),
            }.items():
                self.send_header(*header)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(config)

    with http.server.HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever).start()
        done = first_use(cli, tmp_path, hub.server_port)
        hub.shutdown()
    assert (done.returncode, len(done.stderr.splitlines()), asked) == (1, 1, {"config.json"})
    assert message in done.stderr


def test_the_torch_engine_loads_a_downloaded_model_silently_with_the_hub_out_of_reach(cli):
    with socket.create_server(("127.0.0.1", 0)) as hub:
        hub.setblocking(False)
        environment = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}"}
        done = cli(
            "summarize", "--engine", "torch", "--raw", "--max-length", 2, input="word " * 600, env=environment
        )
        with pytest.raises(BlockingIOError):
            hub.accept()
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model_type": "gpt2"}, "not an encoder-decoder"),
        ("not an object", "no readable config.json"),
        ({"model_type": "t5"}, "cannot load"),
    ],
)
def test_a_folder_that_is_no_usable_model_is_refused(tmp_path, private_cache, config, message):
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match=message):
        Summarizer(tmp_path)


def test_a_folder_that_lacks_weights_is_refused_rather_than_filled_with_noise(save_tiny_t5, tmp_path):
    config = save_tiny_t5(tmp_path) / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_layers": 3}))
    with pytest.raises(ModelError, match="lacks weights"):
        Summarizer(tmp_path, "torch")


def test_a_folder_that_lacks_its_tokenizer_is_refused(save_tiny_t5, tmp_path):
    save_tiny_t5(tmp_path)
    (tmp_path / "spiece.model").unlink()
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(ModelError, match="tokenizer"):
        Summarizer(tmp_path, "torch")


def test_other_families_run_on_torch_alone(tiny_bart):
    assert Summarizer(tiny_bart).model.engine.name == "torch"
    with pytest.raises(ModelError, match="only the T5 family"):
        Summarizer(tiny_bart, "onnx")


def test_a_device_that_is_not_there_is_named(tiny_bart):
    with pytest.raises(ModelError, match="cannot use --device cuda:99"):
        Summarizer(tiny_bart, device="cuda:99")


@pytest.mark.parametrize(
    "settings", [{"device": "gpu"}, {"engine": "onnx", "device": "cuda"}, {"threads": 0}, {"engine": "fast"}]
)
def test_impossible_model_flags_are_refused(settings):
    with pytest.raises(OptionError):
        Summarizer(**settings)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"cpu.max": "max 100000", "jobs/cpu.max": "250000 100000", "jobs/ours/cpu.max": "max 100000"},
            [2.5],
        ),
        ({"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, [3]),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
        ({}, []),
    ],
)
def test_a_containers_cpu_quota_is_read(tmp_path, files, expected):
    for name, content in (files | {"membership": "0::/jobs/ours\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert list(quotas(tmp_path, tmp_path / "membership")) == expected
