import os
import subprocess
import sys
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import beamcli


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def download(cli, tmp_path):
    """Runs `samples --original` against a loopback server that serves a folder."""

    def run(served):
        with ThreadingHTTPServer(
            ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
        ) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            mirror = {"BEAMCLI_ARTICLE_URL": f"http://127.0.0.1:{server.server_port}", "no_proxy": "*"}
            done = cli("samples", "--original", tmp_path / "out", env={**os.environ, **mirror})
            server.shutdown()
        return done

    return run


def test_samples_are_written_into_the_current_folder_and_again_without_complaint(cli, samples, tmp_path):
    for _ in range(2):
        assert cli("samples", cwd=tmp_path).returncode == 0
        assert contents(tmp_path) == contents(samples)


def test_another_file_of_the_same_name_is_left_alone(cli, refused, samples, tmp_path):
    (tmp_path / "wiki-buffalo.txt").write_bytes(b"mine")
    refused(cli("samples", tmp_path), 1, "will not overwrite")
    assert contents(tmp_path) == {**contents(samples), "wiki-buffalo.txt": b"mine"}


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_dangling_link_is_not_written_through(cli, refused, tmp_path):
    (tmp_path / "wiki-fox.txt").symlink_to(tmp_path / "elsewhere")
    refused(cli("samples", tmp_path), 1, "wiki-fox.txt")
    assert not (tmp_path / "elsewhere").exists()


def test_a_file_in_place_of_the_folder_is_named(cli, refused, story_file):
    refused(cli("samples", story_file), 1, "cannot make the folder")


def test_the_originals_are_downloaded(download, shared, tmp_path):
    assert download(shared / "article").returncode == 0
    assert contents(tmp_path / "out") == {
        path.name: path.read_bytes() for path in shared.glob("article/*.txt")
    }


@pytest.mark.parametrize(
    ("name", "cause"), [("wiki-beam.txt", "wrong SHA-256"), ("other", "cannot download")]
)
def test_a_bad_download_writes_nothing(download, refused, tmp_path, name, cause):
    (tmp_path / name).write_text("Not the article's text.")
    refused(download(tmp_path), 1, cause)
    assert not (tmp_path / "out").exists()


def test_a_wheel_built_from_the_sdist_has_the_samples(samples, tmp_path):
    def build(target, project):
        subprocess.run(
            [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", tmp_path / target],
            cwd=project,
            check=True,
        )
        return next((tmp_path / target).iterdir())

    with tarfile.open(build("sdist", samples.parent)) as sdist:
        sdist.extractall(tmp_path / "source", filter="data")
    with zipfile.ZipFile(build("wheel", next((tmp_path / "source").iterdir()))) as wheel:
        wheel.extractall(tmp_path / "site")
    # The current folder comes first on the path, so this runs the wheel's copy.
    subprocess.run([sys.executable, "-m", "beamcli", "samples", "../out"], cwd=tmp_path / "site", check=True)
    assert contents(tmp_path / "out") == contents(samples)


def test_each_wider_beam_finds_a_likelier_fox_summary(summarizer, fox):
    greedy, four, eight = beamcli.compare(summarizer, fox, raw=True, beam=[1, 4, 8])
    assert greedy.log_prob + 1 < four.log_prob < eight.log_prob - 1
    assert "pangram" in four.result.summary
    assert "pangram" not in greedy.result.summary


def test_the_buffalo_sample_loops_until_decay_breaks_it(summarizer, samples):
    text = (samples / "wiki-buffalo.txt").read_text("utf-8")
    plain, decayed = beamcli.compare(summarizer, text, raw=True, decay=[False, True])
    assert (plain.result.finish, decayed.result.finish) == ("length", "eos")
    assert plain.result.summary.endswith(" buffalo" * 50)
    assert " buffalo" * 9 not in decayed.result.summary
