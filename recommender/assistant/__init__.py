"""The library as tools for the reader's own assistant, over MCP. It needs the extra `mcp`."""
