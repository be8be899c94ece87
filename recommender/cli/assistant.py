"""The mcp command."""

from importlib.util import find_spec

from recommender.cli import options
from recommender.errors import ShortlistError


def mcp(profile: options.Profile = "") -> None:
    """Serve the library to your assistant, over MCP on standard input and output."""
    if not find_spec("mcp"):
        raise ShortlistError(
            "This command needs the extra “mcp”; in Shortlist's folder,"
            ' run its environment\'s pip install -e ".[mcp]".'
        )
    from recommender.assistant.server import server  # slow to load
    from recommender.assistant.tools import Tools

    tools = Tools(profile)
    tools.warm_up()
    server(tools).run()
