"""The dashboard as a reader starts it: whom it lets in, and whom it contacts."""

import http.client
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.browser.driving import dashboard, find_browser
from tests.helpers import COMMAND, ROOT, lacking

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's loopback and tools")
LAX_SETTINGS = """
[server]
address = "127.0.0.2"
enableCORS = false
enableXsrfProtection = false
corsAllowedOrigins = ["https://other.example"]
"""
LAX_VARIABLES = {"STREAMLIT_SERVER_ADDRESS": "127.0.0.2", "STREAMLIT_SERVER_ENABLE_CORS": "false"}
LOOPBACK = ("127.0.0.1", "::1")
_UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "c2l4dGVlbiBsZXR0ZXJzLg==",
}


def reply(url, path, **headers):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse()


def opens_socket(url, **headers):
    return reply(url, "/_stcore/stream", **_UPGRADE, **headers).status == 101


@linux_only
@pytest.mark.parametrize("start", ["file", "link", "variables", "command"])
def test_the_readers_other_settings_let_nobody_in(tmp_path, monkeypatch, start):
    """127.0.0.2 stands for any address but its own."""
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(LAX_SETTINGS)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name, value in LAX_VARIABLES.items() if start in ("variables", "command") else ():
        monkeypatch.setenv(name, value)
    (tmp_path / "link.py").symlink_to(ROOT / "dashboard.py")
    script = tmp_path / "link.py" if start == "link" else ROOT / "dashboard.py"
    command = COMMAND if start == "command" else [sys.executable, "-m", "streamlit", "run", script]

    with dashboard(tmp_path, command) as (url, _), socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.2", urlsplit(url).port)) != 0
        assert opens_socket(url, Origin=url)
        for origin in ("https://other.example", "http://localhost:3000", "null"):
            assert not opens_socket(url, Origin=origin)
        assert not opens_socket(url, Origin="http://other.example", Host="other.example")
        assert reply(url, "/").headers["X-Frame-Options"] == "DENY"


def test_the_components_modules_are_served_by_name(url):
    statuses = {name: reply(url, f"/shortlist-modules/{name}.js").status for name in ("card", "x")}
    assert statuses == {"card": 200, "x": 404}


@linux_only
@pytest.mark.slow
def test_the_whole_journey_tries_no_outside_address(model_folder, tmp_path, monkeypatch):
    """In a network of its own, with only loopback, and traced, since some of it is native code."""
    isolated = ["unshare", "--map-root-user", "--net"]
    if not (find_browser() and all(map(shutil.which, ["unshare", "ip", "strace"]))):
        lacking("needs a browser, unshare, ip and strace")
    if subprocess.run([*isolated, "true"], capture_output=True).returncode:
        pytest.skip("needs leave to make a network namespace")
    # onnxruntime keeps quiet in CI.
    kept = {name: os.environ[name] for name in ("PATH", "SHORTLIST_HOME")}
    environment = kept | {"HOME": str(tmp_path), "HF_HUB_CACHE": str(model_folder.parents[2])}
    journey = [sys.executable, "-m", "tests.browser.journey", tmp_path, find_browser()]
    subprocess.run([*isolated, *journey], cwd=ROOT, env=environment, check=True)

    calls = "".join(path.read_text() for path in tmp_path.glob("*.trace"))
    addresses = set(re.findall(r'port=htons\((\d+)\)[^"]*"([^"]+)"', calls))
    assert [(port, host) for port, host in addresses if host not in LOOPBACK or port == "53"] == []
    assert addresses and not Path(tmp_path, ".cache", "Microsoft").exists()
