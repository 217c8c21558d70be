import os
import shutil
import subprocess
import sys
import time

import pytest

from beamcli import ModelError, Summarizer

TEXT = "The ferry leaves at noon."


@pytest.fixture
def folder(save_tiny_t5, tmp_path, private_cache):
    return save_tiny_t5(tmp_path / "model")


def use(folder, engine="auto"):
    """A score that depends on the weights, and whether they had to be prepared."""
    notes = []
    score = Summarizer(folder, engine, on_note=notes.append).summarize(TEXT, raw=True, max_length=3).score
    return pytest.approx(score, abs=1e-4), any("preparing" in note for note in notes)


def test_a_model_is_prepared_once_even_if_its_files_are_touched(folder, private_cache):
    score, _ = use(folder, "torch")
    assert use(folder) == (score.expected, True)
    for path in [*folder.iterdir(), *private_cache.glob("*/*")]:
        path.touch()
    assert use(folder) == (score.expected, False)


def test_a_retrained_folder_is_not_served_stale_even_with_its_old_dates(folder, save_tiny_t5, private_cache):
    before, _ = use(folder)
    dates = {path: (path.stat().st_atime_ns, path.stat().st_mtime_ns) for path in folder.iterdir()}
    save_tiny_t5(folder, seed=1)
    for path, times in dates.items():
        os.utime(path, ns=times)
    after, _ = use(folder, "torch")
    assert before != after.expected
    assert use(folder) == (after.expected, True)
    assert len(list(private_cache.glob("*/"))) == 1


@pytest.mark.parametrize("damage", ["cut", "flipped", "deleted"])
def test_a_damaged_file_is_rebuilt(folder, private_cache, damage):
    score, _ = use(folder)
    for name in ("weights.bin", "decoder1.onnx", "manifest.json"):
        (path,) = private_cache.glob(f"*/{name}")
        content = path.read_bytes()
        path.unlink()
        if damage != "deleted":
            path.write_bytes(content[:50] if damage == "cut" else bytes([content[0] ^ 1]) + content[1:])
        assert use(folder) == (score.expected, True), name


def test_where_the_cache_cannot_be_written_auto_uses_torch_and_says_why(folder, private_cache):
    private_cache.write_text("a file, where the folder should be")
    notes = []
    assert Summarizer(folder, on_note=notes.append).model.engine.name == "torch"
    assert "cannot write" in notes[0]
    with pytest.raises(ModelError, match="BEAMCLI_CACHE"):
        Summarizer(folder, "onnx")


def test_two_first_runs_race_safely_after_one_was_killed(command, folder, private_cache):
    words = [
        *command,
        "summarize",
        "--raw",
        "--max-length",
        "3",
        "--model",
        str(folder),
        str(folder / "text.txt"),
    ]
    (folder / "text.txt").write_text(TEXT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(words, **pipes) as killed:
        while killed.poll() is None and not any(private_cache.glob("*/")):
            time.sleep(0.01)
        killed.kill()
    (entry,) = private_cache.glob("*/")
    (entry / "weights.bin").write_bytes(b"the first few bytes")
    racers = [subprocess.Popen(words, **pipes) for _ in range(2)]
    outputs, notes = zip(*(racer.communicate() for racer in racers), strict=True)
    assert [racer.returncode for racer in racers] == [0, 0]
    assert outputs[0] == outputs[1]
    assert sorted("1/2 reading" in note for note in notes) == [False, True]


def test_the_cache_command_shows_and_clears_only_our_own_files(cli, folder, private_cache):
    loaded = Summarizer(folder)
    shutil.copytree(folder, private_cache / "someone else's")
    assert f" MB  {folder}\n" in cli("cache").stdout
    assert "(deleted)" in cli("cache", "--clear").stdout
    assert cli("cache").stdout == f"{private_cache}\nno prepared models\n"
    assert (private_cache / "someone else's" / "config.json").exists()
    assert len(list(loaded.summarize_many([TEXT] * 3, raw=True, max_length=2))[2].token_ids) == 2


def test_a_prepared_model_needs_no_torch_no_network_and_no_telemetry(summarizer):
    program = """
import os, sys
def watch(event, arguments):
    assert not event.startswith("socket."), event
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ["ORT_DISABLE_TELEMETRY"])
sys.addaudithook(watch)
import beamcli
beamcli.Summarizer().summarize("The ferry leaves at noon.", raw=True, max_length=2)
print(sorted({"torch", "transformers", "onnx", "rich"} & set(sys.modules)))
assert sys.float_info.min / len("four") > 0, "the process's floating-point mode was changed"
"""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=environment)
    assert (done.stdout, done.stderr) == ("1\n[]\n", "")
