import json
import os
import platform
import subprocess
import sys

import pytest

from beamcli import ModelError, OptionError, Summarizer
from beamcli.engines.machine import quotas


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model_type": "bert"}, "does not write text"),
        ({"model_type": "whisper"}, "does not write text"),
        ({"model_type": "home-made"}, "cannot load"),
        ("not an object", "no readable config.json"),
        ({"model_type": "t5"}, "cannot load"),
    ],
)
def test_a_folder_that_is_no_usable_model_is_refused(tmp_path, private_cache, config, message):
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match=message):
        Summarizer(tmp_path)


def test_a_folder_that_lacks_weights_is_refused_rather_than_filled_with_noise(
    save_tiny_t5, edit_config, tmp_path
):
    edit_config(save_tiny_t5(tmp_path), num_layers=3)
    with pytest.raises(ModelError, match="lacks weights"):
        Summarizer(tmp_path, "torch")


def test_a_folder_that_lacks_its_tokenizer_is_refused(save_tiny_t5, tmp_path):
    save_tiny_t5(tmp_path)
    (tmp_path / "spiece.model").unlink()
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(ModelError, match="tokenizer"):
        Summarizer(tmp_path, "torch")


def test_an_activation_that_has_no_graph_runs_on_torch_alone(save_tiny_t5, tmp_path, private_cache):
    folder = save_tiny_t5(tmp_path / "t5", dense_act_fn="mish")
    notes = []
    assert (Summarizer(folder, on_note=notes.append).model.engine.name, notes) == ("torch", [])
    with pytest.raises(ModelError, match="only T5 and BART"):
        Summarizer(folder, "onnx")


def test_a_config_may_leave_is_encoder_decoder_to_its_type(
    save_tiny_bart, edit_config, tmp_path, private_cache
):
    folder = edit_config(save_tiny_bart(tmp_path / "bart"), without={"is_encoder_decoder"})
    assert Summarizer(folder).model.engine.name == "onnx"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="switches off an x86 extension")
def test_without_avx512_sources_share_16_rows_a_pass(summarizer):
    program = "import beamcli; print(*map(beamcli.Summarizer().model.engine.free_rows, (1, 2, 4, 12)))"
    environment = os.environ | {"NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512F"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=environment)
    assert done.stdout == "16 8 4 4\n"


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
