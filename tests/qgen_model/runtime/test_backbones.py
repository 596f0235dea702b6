"""Getting a model, from a stand-in for the hub on loopback."""

import errno
import hashlib
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner
from huggingface_hub import close_session, constants, file_download

from app.cli import qgen
from qgen_model.core import places
from qgen_model.core.errors import ModelError, QgenError
from qgen_model.core.progress import ignore
from qgen_model.core.recipe import RECIPES
from qgen_model.models.adding import add_t5
from qgen_model.models.catalog import describe_model, find_model, list_models, prepare_model
from qgen_model.models.reading import load_reader
from qgen_model.models.recipes import load_recipe
from qgen_model.runtime import backbones
from qgen_model.runtime.prepared import find_prepared
from tests.qgen_model.tiny_backbones import (
    use_sentencepiece,
    write_distilbert,
    write_first_t5,
    write_reader,
)

REPOSITORY = "tests/tiny"
TINY = backbones.Backbone(repository=REPOSITORY, revision="main")
WEIGHTS = "model.safetensors"
CHUNK = 4096
COMMIT = "c" * 40


class Hub(ThreadingHTTPServer):
    """Serves a folder. The weights can break off at `cut_at`, or come with a byte changed."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.files = {path.name: path.read_bytes() for path in folder.iterdir()}
        self.downloads = []
        self.cut_at = None
        self.busy = dict.fromkeys(["HEAD", "GET"], 0)
        self.damaged = self.ignores_range = False
        self.before_download = lambda: None


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.reply()

    def do_GET(self):
        self.server.before_download()
        self.wfile.write(self.reply())

    def reply(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        if name not in hub.files:
            self.send_error(404)
            return b""
        if hub.busy[self.command]:
            hub.busy[self.command] -= 1
            self.send_error(503)
            return b""
        data = hub.files[name]
        start = int(self.headers.get("Range", "0").strip("bytes=-")) * (not hub.ignores_range)
        git_hash = hashlib.sha1(b"blob %d\0" % len(data) + data)
        self.send_response(206 if start else 200)
        self.send_header(
            "ETag", (hashlib.sha256(data) if name == WEIGHTS else git_hash).hexdigest()
        )
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        if self.command == "GET":
            hub.downloads.append((name, start))
        if name != WEIGHTS:
            return data[start:]
        return (data[:-1] + b"!" if hub.damaged else data)[start : hub.cut_at]

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = Hub(write_distilbert(tmp_path / "hub"))
    address = f"http://127.0.0.1:{server.server_port}"
    settings = {
        "HF_HUB_CACHE": str(tmp_path / "hub-cache"),
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
        "HF_HUB_OFFLINE": "",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setenv("HF_ENDPOINT", address)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("QGEN_CACHE", str(tmp_path / "cache"))
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", CHUNK)
    monkeypatch.setattr(file_download.time, "sleep", lambda seconds: None)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def model(hub, home):
    return write_reader(home / "models" / "tiny", REPOSITORY)


@pytest.fixture
def pinned(hub, tmp_path, monkeypatch):
    """The tiny backbone is listed as the shipped ones are."""
    lines = [
        f'"{name}" = {{ size = {len(data)}, sha256 = "{hashlib.sha256(data).hexdigest()}" }}'
        for name, data in hub.files.items()
    ]
    monkeypatch.setattr(backbones, "PINS", tmp_path / "pins.toml")
    backbones.PINS.write_text("\n".join([f'["{REPOSITORY}@main"]', *lines]))


class Cancelled(Exception):
    pass


def cancel_at(words):
    def progress(share, message):
        if words in message:
            raise Cancelled

    return progress


def fetched():
    return {path.name: path.read_bytes() for path in TINY.fetch().iterdir()}


def failure(action, *arguments):
    with pytest.raises(ModelError) as caught:
        action(*arguments)
    return caught.value


def test_a_backbone_is_downloaded_once(hub):
    assert fetched() == fetched() == hub.files
    assert sorted(hub.downloads) == sorted((name, 0) for name in hub.files)


@pytest.mark.parametrize("ignores_range", [False, True])
def test_a_cut_download_goes_on_where_it_stopped(hub, ignores_range):
    hub.cut_at = 5 * CHUNK
    assert failure(fetched).code == "download_failed"
    assert not (TINY.folder / WEIGHTS).exists()

    hub.cut_at, hub.ignores_range, hub.downloads = None, ignores_range, []
    assert fetched() == hub.files
    assert hub.downloads == [(WEIGHTS, 0 if ignores_range else 5 * CHUNK)]


def test_a_file_with_the_wrong_checksum_is_not_kept(hub):
    hub.damaged = True
    assert failure(fetched).code == "download_damaged"
    assert not list(places.cache().rglob(f"{WEIGHTS}*"))
    hub.damaged = False
    assert fetched() == hub.files


def test_a_pinned_checksum_outranks_that_of_the_hub(hub, pinned):
    hub.files["config.json"] = hub.files["config.json"].replace(b"32", b"64")
    assert failure(fetched).code == "download_damaged"


def test_every_shipped_backbone_is_pinned(hub):
    recipes = [load_recipe(path) for path in RECIPES.rglob("*.toml")]
    named = {recipe.backbone for recipe in recipes if getattr(recipe, "backbone", None)}
    assert named
    assert [each for each in named if each.missing_bytes() < 1e7] == []
    assert find_model("reader").download_bytes > 1e8


def test_without_a_network_the_error_says_so(hub, model, pinned):
    hub.shutdown()
    hub.server_close()
    error = failure(prepare_model, "tiny")
    assert error.code == "download_failed"
    assert "Check the network" in error.message
    assert not find_model("tiny").ready


def test_getting_a_model_reports_progress_and_makes_it_ready(hub, model, pinned):
    before, shares = find_model("tiny"), []
    assert (before.ready, before.download_bytes) == (False, sum(map(len, hub.files.values())))
    assert failure(load_reader, model).code == "model_not_ready"

    prepare_model("tiny", lambda share, message: shares.append(round(share, 9)))
    assert shares == sorted(shares) and shares[0] == 0 and 0.9 < shares[-1] <= 1
    after = find_model("tiny")
    assert (after.ready, after.download_bytes) == (True, 0)
    assert after.size_bytes > before.size_bytes + 50_000
    assert load_reader(model).answer("The mill.", "What?").text


@pytest.mark.parametrize("stage", ["Downloading", "Verifying", "Converting"])
def test_a_cancelled_model_is_not_ready_and_can_be_got_again(model, stage):
    with pytest.raises(Cancelled):
        prepare_model(model, cancel_at(stage))
    assert failure(load_reader, model).code == "model_not_ready"
    prepare_model(model)
    assert describe_model(model).ready


@pytest.mark.parametrize("harm", ["killed", "cut", "deleted"])
def test_a_half_made_folder_is_never_loaded_and_is_made_again(model, harm):
    prepare_model(model)
    prepared = find_prepared(model)
    answer = load_reader(model).answer("The mill made paper.", "What?")
    if harm == "killed":
        prepared.rename(prepared.with_suffix(".draft"))
    else:
        (prepared / "reader.tflite").unlink()
    if harm == "cut":
        (prepared / "reader.tflite").write_bytes(b"TFL3")
    assert failure(load_reader, model).code == "model_not_ready"
    prepare_model(model)
    assert load_reader(model).answer("The mill made paper.", "What?") == answer
    assert [path for path in prepared.parent.iterdir() if path.is_dir()] == [prepared]


@pytest.mark.slow
def test_two_processes_that_get_one_model_download_it_once(hub, model):
    command = [sys.executable, "-m", "app", "models", "get", "tiny"]
    started, waiting = threading.Event(), threading.Event()
    hub.before_download = lambda: (started.set(), waiting.wait(120))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as other:
        assert started.wait(120)
        prepare_model(model, lambda share, message: "Waiting" in message and waiting.set())
        assert other.communicate(timeout=120)[0] == "tiny is ready.\n"
    assert waiting.is_set()
    assert sorted(hub.downloads) == sorted((name, 0) for name in hub.files)
    assert load_reader(model).answer("The mill.", "What?").text


def test_a_cache_that_cannot_be_written_is_named(home, tmp_path, monkeypatch):
    model = write_reader(home / "models" / "tiny", write_distilbert(tmp_path / "local"))
    monkeypatch.setenv("QGEN_CACHE", os.devnull)
    assert "QGEN_CACHE" in failure(prepare_model, model).message


def test_a_damaged_backbone_is_named(model):
    (TINY.fetch() / WEIGHTS).write_bytes(b"not weights")
    assert "Delete that folder" in failure(prepare_model, model).message


def test_the_catalog_takes_no_paths_and_survives_a_damaged_folder(model):
    broken = write_reader(model.with_name("broken"), REPOSITORY)
    (broken / "card.json").write_text("{")
    write_reader(model.with_name("reader"), REPOSITORY)
    folders = {each.name: each.folder for each in list_models()}
    assert folders["tiny"] == model and "broken" not in folders
    assert folders["reader"].parent != model.parent
    assert failure(find_model, "broken").code == "damaged_model"
    for name in (str(model), "../models/tiny", ""):
        assert failure(find_model, name).code == "unknown_model"


def test_the_commands_list_and_get(model):
    def run(*arguments):
        return CliRunner().invoke(qgen, ["models", *arguments])

    def row():
        return next(line for line in run("list").stdout.splitlines() if line.startswith("tiny "))

    assert "not prepared" in row()
    assert run("get", str(model)).exit_code == 0
    assert " ready " in row()
    refused = run("get", "tinny")
    assert refused.exit_code == 1 and "The models are" in refused.stderr


def test_a_busy_hub_is_asked_again_and_is_blamed_if_it_stays_busy(hub):
    hub.busy = {"HEAD": 2, "GET": 6}
    message = failure(TINY.fetch).message
    assert "the hub is busy or down (status 503)" in message and "disk" not in message
    hub.busy["GET"] = 5
    assert fetched() == hub.files


@pytest.mark.parametrize("is_pinned", [True, False])
def test_a_copy_in_the_hubs_cache_serves_offline_from_another_file_system(
    hub, is_pinned, request, monkeypatch
):
    if is_pinned:
        request.getfixturevalue("pinned")
    cached = Path(constants.HF_HUB_CACHE) / "models--tests--tiny"
    (snapshot := cached / "snapshots" / ("a" * 40)).mkdir(parents=True)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(snapshot.name)
    for name, data in hub.files.items():
        (snapshot / name).write_bytes(data)

    def across(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(Path, "hardlink_to", across)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert fetched() == hub.files and not hub.downloads


@pytest.mark.parametrize("scheme", ["socks5", "socks4"])
def test_a_socks_proxy_that_fails_gives_a_message(hub, monkeypatch, scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{closed.getsockname()[1]}")
        close_session()
        try:
            assert failure(TINY.fetch).code == "download_failed"
        finally:
            close_session()


def test_anyones_t5_comes_in_shards_with_sentencepiece_and_stays_at_its_commit(hub, home, tmp_path):
    use_sentencepiece(folder := write_first_t5(tmp_path / "t5", shards=3))
    wanted = {path.name: path.read_bytes() for path in folder.iterdir()}
    hub.files, shares = wanted | {"pytorch_model.bin": b"a pickle"}, []
    add_t5("theirs", REPOSITORY, "refs/pr/1", "highlight", lambda share, _: shares.append(share))
    model = find_model("theirs")
    assert model.ready and model.backbone.revision == COMMIT
    assert {path.name: path.read_bytes() for path in model.backbone.folder.iterdir()} == wanted
    assert sorted(hub.downloads) == sorted((name, 0) for name in wanted)
    assert shares == pytest.approx(sorted(shares))

    hub.files = {}
    assert add_t5("again", REPOSITORY, COMMIT, "prepend", ignore).is_dir()


@pytest.mark.parametrize(
    ("gone", "input_format", "said"),
    [
        (WEIGHTS, "highlight", "refs/pr/NUMBER"),
        ("tokenizer.json", "highlight", "neither tokenizer.json nor spiece.model"),
        ("config.json", "highlight", "no such model at main"),
        ("", "\u00a7 {answer} {context}", "cannot spell \u00a7"),
    ],
)
def test_a_t5_that_cannot_be_used_is_refused_before_its_weights_come(
    hub, home, tmp_path, gone, input_format, said
):
    files = write_first_t5(tmp_path / "t5").iterdir()
    hub.files = {path.name: path.read_bytes() for path in files if path.name != gone}
    hub.files["pytorch_model.bin"] = b"a pickle"
    with pytest.raises(QgenError, match=said):
        add_t5("theirs", REPOSITORY, "main", input_format, ignore)
    assert {name for name, _ in hub.downloads} <= {"config.json", "tokenizer.json"}
    assert not list(home.glob("models/*"))
