"""Models that are downloaded once, checked, prepared, and from then on read from Tongue's cache.

The hub's own client is not used, because it begins again from nothing each time that it is started.
"""

import hashlib
import http.client
import os
import re
import ssl
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit

import truststore
from filelock import FileLock

from tongue.core.errors import TongueError
from tongue.core.paths import downloads
from tongue.core.signals import Progress, silently
from tongue.io.saving import saving

_HUB = "https://huggingface.co"
_NETWORK_ERRORS = URLError, http.client.HTTPException, ConnectionError, TimeoutError, ssl.SSLError
_CUT_OFF = "the transfer was cut off. Try again, and it will go on from where it stopped"


class NotDownloaded(TongueError):
    """A model that is not in place, and could not be fetched."""


@dataclass(frozen=True)
class Download:
    """One file of one revision on Hugging Face, and what is made of it."""

    title: str
    """What a message calls it."""
    address: str
    """owner/model/resolve/revision/file"""
    sha256: str
    megabytes: int
    name: str
    """Of the prepared file. A change in `prepare` needs a new name."""
    prepare: Callable[[Path], bytes]

    @property
    def path(self) -> Path:
        return downloads() / self.name

    def ready(self) -> bool:
        """Whether the prepared file is in place, and as long as when it was written."""
        try:
            return self.path.with_suffix(".size").read_bytes() == b"%d" % self.path.stat().st_size
        except OSError:
            return False

    def fetch(self, progress: Progress = silently) -> Path:
        """The prepared file. No connection is made if it is `ready`, and what has arrived is kept until it is."""
        if self.ready():
            return self.path
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            if not self.ready():
                partial = self.path.with_suffix(f".{self.sha256[:8]}.partial")
                self._receive(partial, progress)
                progress(0, f"Preparing the {self.title} (first time only)")
                with saving(self.path) as draft:
                    size = draft.write_bytes(self.prepare(partial))
                self.path.with_suffix(".size").write_bytes(b"%d" % size)
                partial.unlink()
        return self.path

    def _receive(self, partial: Path, progress: Progress) -> None:
        """Complete the published file, asking again for as long as each try gets further."""
        if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
            raise self._failure("HF_HUB_OFFLINE is set")
        partial.touch()
        while True:
            before = partial.stat().st_size
            try:
                self._append_rest(partial, progress)
                break
            except _NETWORK_ERRORS as error:
                if isinstance(error, HTTPError) and error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                    break  # all of it is here already
                if partial.stat().st_size <= before:
                    raise self._failure(_cause_of(error)) from error
        with partial.open("rb") as file:
            is_whole = hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
        if not is_whole:
            partial.unlink()
            raise self._failure(f"what arrived is not the published file. Try again, and then {_ask_to_allow()}")

    def _append_rest(self, partial: Path, progress: Progress) -> None:
        doing = f"Downloading the {self.title} from Hugging Face ({self.megabytes} MB, first time only)"
        progress(0, doing)
        received = partial.stat().st_size
        rest = {"Range": f"bytes={received}-"} if received else {}
        request = urllib.request.Request(f"{_endpoint()}/{self.address}", headers=rest)
        patience = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "60"))
        certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # the system's, which include a school's own
        with urllib.request.urlopen(request, timeout=patience, context=certificates) as reply:
            if reply.headers.get_content_type() == "text/html":
                raise self._failure(f"a web filter or a sign-in page answered. Sign in, or {_ask_to_allow()}")
            with partial.open("ab" if reply.status == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
                while block := reply.read(2**18):
                    file.write(block)
                    progress(min(1, file.tell() / (self.megabytes * 1e6)), doing)
            if reply.length:
                raise http.client.IncompleteRead(b"", reply.length)

    def _failure(self, cause: str) -> NotDownloaded:
        return NotDownloaded(f"The {self.title} could not be downloaded: {cause}.")


def _endpoint() -> str:
    return os.environ.get("HF_ENDPOINT", _HUB).rstrip("/")


def _ask_to_allow() -> str:
    """The hub sends large files from many hosts under hf.co."""
    hosts = "huggingface.co and *.hf.co" if _endpoint() == _HUB else urlsplit(_endpoint()).hostname
    return f"ask whoever runs the network to allow {hosts}"


def _cause_of(error: Exception) -> str:
    if isinstance(error, HTTPError):
        return _refusal(error.code)
    if not isinstance(error, URLError):  # which is raised only until the request has been sent
        return _CUT_OFF
    if from_proxy := re.search(r"Tunnel connection failed: (\d+)", str(error.reason)):
        return _refusal(int(from_proxy[1]))
    if isinstance(error.reason, ssl.SSLCertVerificationError):
        return "the server's certificate is not trusted. If the school inspects web traffic, have its own installed"
    return f"the server cannot be reached. Connect to the internet once, or {_ask_to_allow()}"


def _refusal(status: int) -> str:
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return "the network's proxy wants a password (407). Set HTTPS_PROXY to http://name:password@proxy:port"
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return "the server has had too many requests from this network (429). Try again in some minutes"
    if status == HTTPStatus.NOT_FOUND:
        return "the server does not have it (404). Update Tongue"
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return f"the server or a proxy has a fault ({status}). Try again later, and then {_ask_to_allow()}"
    return f"the request was refused ({status}), so {_ask_to_allow()}"
