import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tongue.speech.download import Download, NotDownloaded

PUBLISHED = b"weights" * 1000
MODEL = Download(
    "model", "a/b/resolve/c/d", hashlib.sha256(PUBLISHED).hexdigest(), 1, "m.onnx", lambda p: p.read_bytes().upper()
)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for Hugging Face on loopback."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200)
            self.send_header("Content-Length", str(len(PUBLISHED)))
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.body = [], PUBLISHED
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("TONGUE_MODELS", str(tmp_path / "models"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_model_is_fetched_once_and_only_the_prepared_copy_is_kept(hub):
    assert MODEL.fetch().read_bytes() == MODEL.fetch().read_bytes() == PUBLISHED.upper()
    assert hub.asked == ["/a/b/resolve/c/d"]
    assert [path.name for path in MODEL.path.parent.iterdir() if path.stat().st_size > 100] == ["m.onnx"]


def test_a_prepared_copy_that_is_cut_short_is_fetched_again(hub):
    MODEL.fetch().write_bytes(b"WEI")
    assert not MODEL.ready()
    assert MODEL.fetch().read_bytes() == PUBLISHED.upper()


@pytest.mark.parametrize("body", [PUBLISHED[:100], PUBLISHED[::-1]], ids=["cut short", "another file"])
def test_a_bad_download_is_not_kept(hub, body):
    hub.body = body
    with pytest.raises(NotDownloaded, match="could not be downloaded"):
        MODEL.fetch()
    assert not MODEL.path.exists()
    hub.body = PUBLISHED
    assert MODEL.fetch().read_bytes() == PUBLISHED.upper()
