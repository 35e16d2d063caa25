import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from workstation.cli.main import main
from workstation.detection.finders import model_files
from workstation.workflows.errors import RefusedError
from workstation.workflows.samples import model_download

PALM, LANDMARK = model_files.SHA256
FILES = {PALM: b"palm" * 40_000, LANDMARK: b"joints" * 30_000}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.asked.append(name)
        fault, content = self.server.faults.get(name), FILES[name]
        if fault == "silent":
            self.server.finished.wait()
            return
        body = {"other": content[::-1], "cut": content[:999], "huge": content * 9, "unsized": content * 9}
        self.send_response(404 if fault == "missing" else 200)
        if fault != "unsized":
            self.send_header("Content-Length", len(content) * (9 if fault == "huge" else 1))
        self.end_headers()
        self.wfile.write(body.get(fault, content))


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.faults, server.finished = [], {}, threading.Event()
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(model_download, "ADDRESS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(model_download, "MAX_BYTES", 500_000)
        for name, content in FILES.items():
            monkeypatch.setitem(model_files.SHA256, name, hashlib.sha256(content).hexdigest())
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.finished.set()
        server.shutdown()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_both_files_arrive_with_progress(tmp_path):
    told = []
    assert model_download.get_model(tmp_path / "new", lambda *step: told.append(step)) == [PALM, LANDMARK]
    assert contents(tmp_path / "new") == FILES
    assert len(told) > 2
    assert told[-1] == (LANDMARK, 180_000, 180_000)


def test_only_a_damaged_file_is_fetched_again(server, tmp_path):
    (tmp_path / PALM).write_bytes(FILES[PALM])
    (tmp_path / LANDMARK).write_bytes(b"half")
    model_download.get_model(tmp_path)
    assert server.asked == [LANDMARK]
    assert contents(tmp_path) == FILES


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("missing", "404"),
        ("other", "SHA-256"),
        ("cut", "broke off"),
        ("huge", "too large"),
        ("unsized", "too large"),
    ],
)
def test_a_failure_names_its_cause_and_the_other_way(server, tmp_path, fault, cause):
    server.faults[LANDMARK] = fault
    with pytest.raises(RefusedError, match=f"{cause}.*CREASE_MODELS"):
        model_download.get_model(tmp_path)
    assert contents(tmp_path) == {PALM: FILES[PALM]}


def test_a_silent_server_is_given_up(server, tmp_path, monkeypatch):
    server.faults[PALM] = "silent"
    monkeypatch.setattr(model_download, "TIMEOUT_S", 0.05)
    with pytest.raises(RefusedError, match=r"timed out.*CREASE_MODELS"):
        model_download.get_model(tmp_path)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(RefusedError, match=r"Cannot write to .*models.*CREASE_MODELS"):
        model_download.get_model(tmp_path / "file" / "models")


def test_the_command_can_be_run_again_after_a_failure(server, tmp_path, monkeypatch):
    monkeypatch.setenv("CREASE_MODELS", str(tmp_path))
    for fault, status, words in [("missing", 2, "404"), (None, 0, "is now in"), (None, 0, "is already in")]:
        server.faults[PALM] = fault
        result = CliRunner().invoke(main, ["model", "get"])
        assert (result.exit_code, words in result.stderr) == (status, True), result.output
    assert contents(tmp_path) == FILES
