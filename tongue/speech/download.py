"""Models that are downloaded once, checked, prepared, and from then on read from Tongue's cache."""

import hashlib
import http.client
import os
import ssl
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import truststore
from filelock import FileLock

from tongue.core.errors import TongueError
from tongue.core.paths import downloads
from tongue.core.signals import Progress, silently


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
        """The prepared file. No connection is made if it is `ready`."""
        if self.ready():
            return self.path
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            if not self.ready():
                partial = self.path.with_suffix(".partial")
                try:
                    self._receive(partial, progress)
                    progress(0, f"Preparing the {self.title} (first time only)")
                    size = partial.write_bytes(self.prepare(partial))
                    partial.replace(self.path)
                    self.path.with_suffix(".size").write_bytes(b"%d" % size)
                finally:
                    partial.unlink(missing_ok=True)
        return self.path

    def _receive(self, target: Path, progress: Progress) -> None:
        doing = f"Downloading the {self.title} from Hugging Face ({self.megabytes} MB, first time only)"
        failed = NotDownloaded(f"The {self.title} could not be downloaded: connect to the internet once and try again.")
        if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
            raise failed
        progress(0, doing)
        url = f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co').rstrip('/')}/{self.address}"
        patience = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "60"))
        certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # the system's, which include a school's own
        digest = hashlib.sha256()
        try:
            with (
                urllib.request.urlopen(url, timeout=patience, context=certificates) as reply,
                target.open("wb") as file,
            ):
                while block := reply.read(2**20):
                    file.write(block)
                    digest.update(block)
                    progress(min(1, file.tell() / (self.megabytes * 1e6)), doing)
        except (urllib.error.URLError, http.client.HTTPException, ConnectionError, TimeoutError, ssl.SSLError) as error:
            raise failed from error
        if digest.hexdigest() != self.sha256:
            raise failed
