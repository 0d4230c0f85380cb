"""Who a plain request comes from, and which address is printed for the class."""

from types import SimpleNamespace

import pytest
from starlette.requests import HTTPConnection

from tongue.core.errors import TongueError
from tongue.school import signin
from tongue.store import credentials
from tongue.ui.addresses import checked_address, class_address
from tongue.ui.shared.callers import COOKIE, viewer_of


def request(address="127.0.0.1", **headers):
    pairs = [(name.encode(), value.encode()) for name, value in ({"host": "localhost:8501"} | headers).items()]
    return HTTPConnection({"type": "websocket", "headers": pairs, "client": (address, 1)})


def test_a_request_is_checked_like_a_page(store, monkeypatch):
    monkeypatch.setattr("streamlit.get_option", lambda _: "127.0.0.1")
    credentials.set_password(store, "teacher", "the password")
    token = signin.sign_in(store, "the password", "a")
    assert viewer_of(store, request(origin="http://localhost:8501")).local
    strangers = [request(origin="http://localhost:9"), request(via="a proxy"), request(host="a"), request("192.0.2.1")]
    assert [viewer_of(store, stranger) for stranger in strangers] == [None] * 4
    signed_in = request("192.0.2.1", cookie=f"{COOKIE}={token}")
    assert (viewer_of(store, signed_in).role, viewer_of(store, signed_in).local) == ("teacher", False)
    assert viewer_of(store, signed_in, token="") is None
    assert viewer_of(store, request(cookie=f"{COOKIE}={token}", origin="null")) is None


@pytest.mark.parametrize(
    ("page", "listening_on", "printed"),
    [
        ("http://localhost:8501/settings", "127.0.0.1", "http://localhost:8501"),
        ("http://localhost:8501/settings", "0.0.0.0", "http://192.0.2.7:8501"),
        ("https://school.example/tongue/settings", "127.0.0.1", "https://school.example/tongue"),
    ],
)
def test_printed_links_name_a_host_on_which_tongue_listens(page, listening_on, printed, monkeypatch):
    own = [SimpleNamespace(ip=ip) for ip in ("127.0.0.1", ("fe80::1", 0, 2), "169.254.3.4", "192.0.2.7")]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [SimpleNamespace(ips=own)])
    assert class_address(page, listening_on) == printed


def test_a_typed_address_is_tidied_or_refused():
    assert checked_address(" https://school.example/tongue/ ") == "https://school.example/tongue"
    for typed in ("school.example", "https://", "https://a b", "https://a/?x", "https://" + "a" * 300):
        with pytest.raises(TongueError, match="Type an address"):
            checked_address(typed)
