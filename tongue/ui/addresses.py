"""The address at which other devices reach Tongue."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

from tongue.core.errors import TongueError

LOOPBACK = ("localhost", "127.0.0.1", "::1")

_LONGEST = 200
"""Characters, so that a link's QR code stays easy to scan."""


def network_address() -> str:
    """This computer's first IPv4 address on a network. Phones cannot look up its bare name."""
    own = (ip_address(one.ip) for adapter in ifaddr.get_adapters() for one in adapter.ips if isinstance(one.ip, str))
    return str(next((address for address in own if not address.is_loopback and not address.is_link_local), "localhost"))


def class_address(page_url: str, listening_on: str | None) -> str:
    """The address at which the teacher has this page open; but for “localhost”, this computer's on the network if
    Tongue answers there."""
    here = urlsplit(page_url)
    host = here.netloc
    if here.hostname in LOOPBACK and listening_on not in LOOPBACK:
        host = f"{network_address()}:{here.port}" if here.port else network_address()
    return f"{here.scheme}://{host}{here.path.rpartition('/')[0]}"


def checked_address(typed: str) -> str:
    """What a teacher typed, as the start of a link."""
    address = typed.strip().rstrip("/")
    if len(address) > _LONGEST or not re.fullmatch(r"https?://[^\s/?#][^\s?#]*", address):
        raise TongueError("Type an address such as https://tongue.example.edu, with nothing after a ? or a #.")
    return address
