"""The mcp command."""

from importlib.util import find_spec

from recommender.cli import options
from recommender.errors import ShortlistError


def mcp(profile: options.Profile = "") -> None:
    """Serve the library to your assistant, over MCP on standard input and output."""
    if not find_spec("mcp"):
        raise ShortlistError(
            'This command needs the extra “mcp”; run pip install -e ".[mcp]"'
            " in Shortlist's folder, or install its wheel with [mcp] after the name."
        )
    from recommender.assistant.server import server  # slow to load
    from recommender.assistant.tools import Tools

    tools = Tools(profile)
    tools.warm_up()
    server(tools).run()
