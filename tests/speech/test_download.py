import hashlib
import threading
import urllib.request
from dataclasses import replace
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
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.resumes else 0
            status = server.status or (416 if start == len(PUBLISHED) else 206 if start else 200)
            self.send_response(status)
            self.send_header("Content-Length", str(len(PUBLISHED) - start))
            self.send_header("Content-Type", server.kind)
            self.end_headers()
            if status < 300:
                server.sent += self.wfile.write(server.body[start:][: server.at_once])

        def do_CONNECT(self):
            self.send_error(server.status)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.sent, server.body, server.at_once = [], 0, PUBLISHED, None
        server.status, server.kind, server.resumes = None, "application/octet-stream", True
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


@pytest.mark.parametrize("resumes", [True, False])
def test_a_transfer_that_was_cut_goes_on_where_it_stopped_if_the_server_can(hub, resumes):
    hub.body, hub.resumes = PUBLISHED[:3000], resumes
    with pytest.raises(NotDownloaded, match="the transfer was cut off"):
        MODEL.fetch()
    hub.body, hub.sent, hub.at_once = PUBLISHED, 0, 900 if resumes else None
    assert MODEL.fetch().read_bytes() == PUBLISHED.upper()
    assert hub.sent == len(PUBLISHED) - (3000 if resumes else 0)


def test_a_download_outlasts_a_failure_to_prepare_it(hub):
    with pytest.raises(ZeroDivisionError):
        replace(MODEL, prepare=lambda _: 1 / 0).fetch()
    assert (MODEL.fetch().read_bytes(), hub.sent) == (PUBLISHED.upper(), len(PUBLISHED))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 403}, r"refused \(403\), so ask whoever runs the network to allow 127.0.0.1"),
        ({"status": 407}, "proxy wants a password"),
        ({"status": 429}, "too many requests"),
        ({"status": 503}, r"has a fault \(503\)"),
        ({"kind": "text/html; charset=utf-8"}, "a web filter or a sign-in page"),
        ({"body": PUBLISHED[::-1]}, "not the published file"),
    ],
)
def test_a_refusal_is_called_by_its_cause(hub, answer, cause):
    vars(hub).update(answer)
    with pytest.raises(NotDownloaded, match=cause) as refused:
        MODEL.fetch()
    assert "internet" not in str(refused.value) and len(hub.asked) == 1


@pytest.mark.parametrize(("status", "cause"), [(407, "proxy wants a password"), (403, "allow 127.0.0.1")])
def test_a_proxys_refusal_of_a_secure_connection_is_called_by_its_cause(hub, monkeypatch, status, cause):
    """The stand-in is the proxy too."""
    hub.status, address = status, f"127.0.0.1:{hub.server_port}"
    monkeypatch.setenv("HF_ENDPOINT", f"https://{address}")
    monkeypatch.setattr(urllib.request, "getproxies", lambda: {"https": f"http://{address}"})
    monkeypatch.setattr(urllib.request, "proxy_bypass", lambda _: False)
    with pytest.raises(NotDownloaded, match=cause):
        MODEL.fetch()


def test_with_no_connection_the_hosts_to_allow_are_named(hub, monkeypatch):
    def unreachable(*_, **__):
        raise urllib.error.URLError("Name or service not known")

    monkeypatch.setattr(urllib.request, "urlopen", unreachable)
    monkeypatch.delenv("HF_ENDPOINT")
    with pytest.raises(NotDownloaded, match=r"Connect to the internet .* huggingface\.co and \*\.hf\.co"):
        MODEL.fetch()
