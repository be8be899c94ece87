"""The tools on the official SDK, each marked as reading or writing."""

from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from inspect import getdoc
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from recommender.assistant.replies import CAUTION
from recommender.assistant.tools import Tools
from recommender.errors import described

_INSTRUCTIONS = (
    "Shortlist ranks the research papers in one reader's own library. Start with get_inbox for what"
    f" is new, or with recommend_papers. Rate or save only what the reader agrees to. {CAUTION}"
)
_READS = ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=False)
_ADDS = ToolAnnotations(
    read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


def server(tools: Tools) -> MCPServer:
    own = version("reading-list-recommender")
    result = MCPServer("shortlist", instructions=_INSTRUCTIONS, version=own, log_level="WARNING")
    reading: list[Callable[..., Any]] = [
        tools.recommend_papers,
        tools.search_papers,
        tools.get_papers,
        tools.get_inbox,
        tools.get_reading_list,
        tools.get_library,
    ]
    adding: list[Callable[..., Any]] = [tools.rate_papers, tools.save_papers]
    for tool in reading + adding:
        hints = _READS if tool in reading else _ADDS
        result.add_tool(_telling_faults(tool), description=getdoc(tool), annotations=hints)
    return result


def _telling_faults(tool: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a tool, since only the text of a ToolError reaches the assistant."""

    @wraps(tool)
    def run(**arguments: Any) -> Any:
        try:
            return tool(**arguments)
        except Exception as error:
            raise ToolError(described(error)) from None

    return run
