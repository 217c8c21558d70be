"""Downloads, and their failures, against a stand-in for the hub on this machine."""

import hashlib
import http.server
import json
import os
import shutil
import socket
import threading

import pytest
import transformers
from huggingface_hub import constants

from beamcli import ModelError, Summarizer
from beamcli.engines.files import find_model

NAME, COMMIT = "someone/model", "a" * 40


class Hub(http.server.BaseHTTPRequestHandler):
    """Serves `server.files` as one model, or gives `server.refusal`: a status and the hub's name for it."""

    def do_HEAD(self):
        server, path = self.server, self.path.partition("?")[0]
        server.asked.append(path)
        name = path.rpartition("/")[2]
        if "/tree/" in path:
            listing = [
                {"type": "file", "path": file, "size": len(content), "oid": digest(content)}
                for file, content in server.files.items()
            ]
            body = json.dumps(listing).encode()
        elif path.startswith("/api/"):
            body = json.dumps({"id": NAME, "sha": COMMIT}).encode()
        else:
            body = server.files.get(name)
        status, code = server.refusal or ((404, "EntryNotFound") if body is None else (200, ""))
        body = body if status == 200 else b""
        self.send_response(status)
        headers = {"X-Repo-Commit": COMMIT, "ETag": digest(body), "Content-Length": len(body)}
        for header in (headers | {"X-Error-Code": code}).items():
            self.send_header(*header)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


def digest(content):
    return hashlib.sha1(content).hexdigest()


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.refusal, server.asked = {}, None, []
        address = f"http://127.0.0.1:{server.server_port}"
        server.environment = os.environ | {"HF_ENDPOINT": address}
        # The client has already read its environment.
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_first_use_with_no_network_says_so_in_one_line(cli, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        environment = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": address}
        done = cli("summarize", "--model", NAME, input="The ferry leaves at noon.", env=environment)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "first use needs the network" in done.stderr


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (401, "", "spelling, or if it is private, log in"),
        (404, "RepoNotFound", "spelling, or if it is private, log in"),
        (401, "GatedRepo", "is gated; accept its terms"),
        (403, "GatedRepo", "is gated; accept its terms"),
        (403, "", "your token"),
        (429, "", "limiting requests"),
        (503, "", "HTTP 503; try again later"),
    ],
)
def test_each_refusal_is_told_for_what_it_is(hub, status, code, message):
    hub.refusal = status, code
    with pytest.raises(ModelError, match=message):
        find_model(NAME, print)


def test_a_model_that_writes_no_text_is_refused_before_its_weights_are_fetched(hub):
    hub.files = {"config.json": b'{"model_type": "bert"}', "model.safetensors": b"weights"}
    with pytest.raises(ModelError, match="does not write text"):
        find_model(NAME, print)
    assert {path.rpartition("/")[2] for path in hub.asked if "/resolve/" in path} == {"config.json"}


@pytest.mark.parametrize("form", ["whole", "sharded", "pickled"])
def test_only_the_weights_that_will_be_read_are_fetched(hub, tiny_bart, tmp_path, form):
    folder = shutil.copytree(tiny_bart, tmp_path / "model")
    if form == "sharded":
        (folder / "model.safetensors").unlink()
        network = transformers.AutoModelForSeq2SeqLM.from_pretrained(tiny_bart)
        network.save_pretrained(folder, max_shard_size="100KB")
    elif form == "pickled":
        (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    needed = files_in(folder) | {"chat_template.jinja": b"{{ messages }}"}
    spare = ["model.fp16.safetensors", "model.fp16-00001-of-00002.safetensors", "pytorch_model.fp16.bin"]
    hub.files = dict.fromkeys([*spare, "pytorch_model.bin", "tf_model.h5"], b"a second copy") | needed
    assert files_in(find_model(NAME, print)) == needed


def test_a_download_still_serves_after_another_program_moves_main(hub, tiny_bart):
    hub.files = files_in(tiny_bart)
    folder = find_model(NAME, print)
    newer = folder.with_name("b" * 40)
    newer.mkdir()
    shutil.copy(folder / "config.json", newer)
    branch = shutil.copytree(folder, folder.with_name("c" * 40), copy_function=shutil.copy)
    os.utime(branch)
    (folder.parents[1] / "refs" / "experiment").write_text(branch.name)
    (folder.parents[1] / "refs" / "main").write_text(newer.name)
    hub.asked.clear()
    assert (find_model(NAME, print), hub.asked) == (folder, [])


@pytest.mark.parametrize("key", ["attn_implementation", "_attn_implementation"])
def test_a_kernel_that_a_config_names_is_not_fetched(hub, tiny_bart, edit_config, tmp_path, key):
    folder = edit_config(shutil.copytree(tiny_bart, tmp_path / "model"), **{key: "someone/flash-attn"})
    Summarizer(folder, "torch").summarize("A cat.", raw=True, max_length=2)
    assert hub.asked == []


def test_the_torch_engine_loads_a_downloaded_model_silently_without_the_hub(hub, cli):
    words = ["summarize", "--engine", "torch", "--raw", "--max-length", 2]
    done = cli(*words, input="word " * 600, env=hub.environment)
    assert (done.returncode, done.stderr, hub.asked) == (0, "", [])
