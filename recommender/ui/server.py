"""Start the dashboard's server, and keep other computers and other web pages out of it."""

import os
import subprocess
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.web import cli

from recommender import settings
from recommender.ui import COMPONENT_FOLDER, MODULES

# They are set for the reader's other apps, and would override .streamlit/config.toml.
_UNSAFE_VARIABLES = (
    "STREAMLIT_SERVER_ADDRESS",
    "STREAMLIT_SERVER_ALLOWED_HOSTS",
    "STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS",
    "STREAMLIT_SERVER_ENABLE_AGENT_API",
    "STREAMLIT_SERVER_ENABLE_CORS",
    "STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION",
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS",
    "STREAMLIT_BROWSER_SERVER_ADDRESS",
)


def run(flags: list[str]) -> None:
    """Start the server from the `shortlist` command. Never returns."""
    _drop_unsafe_variables()
    cli.main(["run", str(_script()), *flags], prog_name="shortlist")


def draw_page() -> None:
    from recommender.ui.app import main  # slow to load, and `lifespan` has to come first

    main()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Check the server's settings before it answers its first request."""
    _restart_unless_protected()
    if not st.get_option("server.headless"):
        address = f"http://{st.get_option('browser.serverAddress')}:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    yield


def _restart_unless_protected() -> None:
    """Start again with Shortlist's own settings, if Streamlit has not taken them.

    It looks for them beside the script that it was given, which may be a link or a copy.
    """
    given = Path(sys.argv[0]).absolute()
    is_elsewhere = given.parent.resolve() != _script().parent.resolve()
    if not (_drop_unsafe_variables() or is_elsewhere):
        return
    command = [str(_script()) if _is_same_file(word, given) else word for word in sys.orig_argv]
    if str(_script()) not in command:
        sys.exit(f"Start Shortlist with: streamlit run {_script()}")
    command[0] = sys.executable
    if sys.platform == "win32":  # there, the words are joined without quotes
        command = [subprocess.list2cmdline([word]) for word in command]
    os.closerange(3, 1024)  # or the port that Streamlit has opened would stay open
    os.execv(sys.executable, command)


def _is_same_file(word: str, path: Path) -> bool:
    return word.endswith(".py") and Path(word).resolve() == path.resolve()


def _script() -> Path:
    return settings.bundle_folder() / "dashboard.py"


def _drop_unsafe_variables() -> bool:
    """Drop the variables that would open the server, and return whether any was set."""
    return any([os.environ.pop(name, "") for name in _UNSAFE_VARIABLES])  # noqa: C419


class _OwnPagesOnly:
    """Refuses requests from other web pages, and forbids those to frame the dashboard.

    Streamlit's own check admits any port of this computer, and asks an outside service for the
    computer's address before it refuses.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("X-Frame-Options", "DENY")
            await send(message)

        if scope["type"] == "lifespan" or _is_from_own_page(Headers(scope=scope)):
            await self._app(scope, receive, send_unframed)
        elif scope["type"] == "websocket":
            await WebSocketClose(code=1008)(scope, receive, send)
        else:
            await PlainTextResponse("Forbidden", 403)(scope, receive, send)


def _is_from_own_page(headers: Headers) -> bool:
    return "origin" not in headers or urlsplit(headers["origin"]).netloc == headers.get("host")


async def _module(request: Request) -> Response:
    """Serve one of the components' JavaScript modules."""
    files = {file.stem: file for file in COMPONENT_FOLDER.glob("*.js")}
    if not (file := files.get(request.path_params["name"])):
        return PlainTextResponse("Not found", 404)
    # Asked for anew with each page, so that an upgrade never meets an old module.
    return Response(
        file.read_bytes(), headers={"Cache-Control": "no-store"}, media_type="text/javascript"
    )


MIDDLEWARE = [Middleware(_OwnPagesOnly)]
ROUTES = [Route(f"/{{base:path}}{MODULES}/{{name}}.js", _module)]  # under any `baseUrlPath`
