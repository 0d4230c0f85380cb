"""A network between the browser and the app, on loopback, that can stall without closing anything."""

import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


@contextmanager
def relayed(address):
    """Gives the address to visit in its place, and an event that is set while data flows."""
    flowing = threading.Event()
    flowing.set()

    def carry(source, target):
        with suppress(OSError), source:
            while (data := source.recv(65_536)) and flowing.wait(120):
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)

    def accept():
        with suppress(OSError):
            while True:
                ends = listener.accept()[0], socket.create_connection(("127.0.0.1", urlsplit(address).port))
                for way in (ends, ends[::-1]):
                    threading.Thread(target=carry, args=way, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", flowing
