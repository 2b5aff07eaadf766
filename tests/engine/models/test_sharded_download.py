"""SmolLM3's place in the offer, and the conversion of weights that come in shards."""

import json
import platform
import re
import shutil
import subprocess
import threading
from types import SimpleNamespace

import gguf
import psutil
import pytest

from engine.models.local import speed, weights
from engine.models.local.install import Installation, offer
from engine.support.folders import models_folder
from tests.support.app_server import wait_until
from tests.support.hub import QWEN, SMOL, WEIGHTS

SMOL3 = weights.find("smollm3-3b")
READY = f"{SMOL3.gguf.repo}/{SMOL3.gguf.file}"
FIRST, SECOND = (f"{SMOL3.convert.repo}/{name}" for name in SMOL3.convert.files[-2:])
TEMPLATE = "{{ messages[0].content }}"


def shard(name, rows):
    size = rows * 64 * 2
    header = json.dumps({name: {"dtype": "BF16", "shape": [rows, 64], "data_offsets": [0, size]}}).encode().ljust(256)
    return len(header).to_bytes(8, "little") + header + b"\x80\x3f" * (size // 2)  # Every weight is 1.


@pytest.fixture(autouse=True)
def memory(monkeypatch):
    size = SimpleNamespace(total=16 * 2**30)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: size)
    return size


@pytest.fixture
def originals(hub):
    counts = ["num_hidden_layers", "num_attention_heads", "num_key_value_heads", "bos_token_id", "eos_token_id"]
    sizes = ["max_position_embeddings", "hidden_size", "intermediate_size", "rope_theta"]
    config = {**dict.fromkeys(counts, 1), **dict.fromkeys(sizes, 64), "rms_norm_eps": 1e-6, "model_type": "smollm3"}
    added = [{"content": "<end>", "id": 1, "special": True}]
    tokenizer = {"added_tokens": added, "model": {"vocab": {"a": 0}, "merges": [["a", "a"]]}}
    contents = [json.dumps(config).encode(), json.dumps(tokenizer).encode(), TEMPLATE.encode()]
    contents += [shard("model.embed_tokens.weight", 1_000), shard("model.layers.0.mlp.up_proj.weight", 30_000)]
    hub.files = {f"{SMOL3.convert.repo}/{n}": c for n, c in zip(SMOL3.convert.files, contents, strict=True)}


def finished(offered):
    installation = Installation(offered)
    assert installation.wait(60)
    return installation


def test_the_offer_falls_from_qwen_to_smollm3_to_its_conversion_to_smollm2(hub, originals, memory):
    hub.files |= dict.fromkeys([QWEN, READY, SMOL], WEIGHTS)
    memory.total = 4 * 2**30
    assert offer(None).weights.id == "smollm2-1.7b"
    memory.total, offers = 16 * 2**30, []
    for refused in (QWEN, READY, SECOND, SMOL):
        offers.append(offer(None))
        del hub.files[refused]
    assert [(each.weights.id, each.needs_converting) for each in offers] == [
        ("qwen3-4b", False),
        ("smollm3-3b", False),
        ("smollm3-3b", True),
        ("smollm2-1.7b", False),
    ]
    assert re.fullmatch(r"About \d+ seconds? a step on this computer\.", offers[1].prospects)
    assert offers[2].prospects.startswith("Once it is prepared, it takes about ")


def test_a_conversion_needs_room_for_the_shards_and_the_result(hub, originals, monkeypatch):
    hub.files[SMOL] = WEIGHTS[:1000]
    disk, whole = SimpleNamespace(), offer(SMOL3)
    assert whole.size == sum(map(len, hub.files.values())) - 1000
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    disk.free = whole.room_needed
    assert offer(None) == whole
    disk.free -= whole.size_on_disk
    assert offer(None).weights.id == "smollm2-1.7b"
    assert ("The disk has only" in finished(whole).text, hub.ranges) == (True, [])


def test_shards_are_cancelled_resumed_and_converted(hub, originals):
    second, offered = hub.files[SECOND], offer(None)
    hub.files[SECOND] = bytes(len(second))
    assert "damaged" in finished(offered).text
    hub.files[SECOND] = second
    assert offered.already_fetched == offered.size - len(second)

    hub.half_way, hub.ranges = threading.Event(), []
    (leftover := offered.folder / "converted.gguf").write_bytes(b"Cut short")
    installation = Installation(offered)
    wait_until(lambda: installation.share > 0.4)
    installation.cancel()
    hub.half_way.set()
    assert installation.wait(30)
    assert (installation.state, leftover.exists()) == ("cancelled", False)

    installation = Installation(offered)
    wait_until(lambda: "Preparing" in installation.text)
    installation.cancel()
    assert installation.wait(30)
    assert (installation.state, SMOL3.installed) == ("cancelled", False)

    assert finished(offered).state == "done"
    assert [start > 0 for start in hub.ranges] == [False, True]
    model = gguf.GGUFReader(SMOL3.path)
    assert [tensor.name for tensor in model.tensors] == ["token_embd.weight", "blk.0.ffn_up.weight"]
    assert all(abs(gguf.dequantize(each.data, each.tensor_type) - 1).max() < 0.01 for each in model.tensors)
    described = ("general.architecture", "tokenizer.chat_template", "tokenizer.ggml.tokens")
    assert [model.fields[name].contents() for name in described] == ["smollm3", TEMPLATE, ["a", "<end>"]]
    assert SMOL3.path.stat().st_size == pytest.approx(offered.size_on_disk, rel=0.15)
    assert not offered.folder.exists()


def test_whoever_has_a_lesser_model_is_offered_only_better_ones(hub, originals, memory):
    assert weights.better_than_installed() == []
    models_folder().mkdir()
    weights.find("smollm2-1.7b").path.write_bytes(WEIGHTS)
    better = weights.better_than_installed()
    assert ([each.id for each in better], offer(None, better).weights) == (["qwen3-4b", "smollm3-3b"], SMOL3)
    memory.total = 4 * 2**30
    assert weights.better_than_installed() == []


def test_every_listed_model_has_a_size_in_its_title():
    assert [each.parameters for each in weights.catalogue()] == [4e9, 3e9, 1.7e9, 360e6]


@pytest.mark.parametrize(
    ("system", "cores", "probed", "said"),
    [
        ("Linux x86_64", 2, b"85e9 18.5e9", "About 10 seconds"),
        ("Linux x86_64", 8, b"85e9 18.5e9", "About 4 seconds"),
        ("Linux aarch64", 4, b"5e9 1.2e9", "About 1 minute"),
        ("Darwin arm64", 8, b"", "About 2 seconds"),
        ("Linux x86_64", 2, b"", ""),
    ],
)
def test_the_time_for_a_step_follows_the_computer(monkeypatch, system, cores, probed, said):
    monkeypatch.setattr(speed, "_rates", speed._rates.__wrapped__)
    monkeypatch.setattr(platform, "system", lambda: system.split()[0])
    monkeypatch.setattr(platform, "machine", lambda: system.split()[1])
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: cores)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=probed))
    assert speed.step_time(SMOL3, 1_870_000_000).removesuffix(" a step on this computer.") == said
