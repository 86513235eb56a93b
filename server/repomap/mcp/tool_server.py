"""The SDK's server, with what all our tools share: null arguments, readable errors, cancellation and a size limit."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations
from pydantic import ValidationError

from repomap.base.cancellation import run_cancellable
from repomap.base.errors import RepoMapError

P = ParamSpec("P")

# About 10,000 tokens of code. Clients cut or refuse a long answer without saying what is missing.
MAX_ANSWER_CHARS = 32_000


class ToolServer(MCPServer):
    def read_only_tool(self, answer: Callable[P, str]) -> None:
        self._offer(answer, ToolAnnotations(read_only_hint=True, open_world_hint=False))

    def writing_tool(self, answer: Callable[P, str]) -> None:
        """Offer a tool that may replace what it wrote before, and that changes nothing when it is repeated."""
        self._offer(answer, ToolAnnotations(read_only_hint=False, idempotent_hint=True, open_world_hint=False))

    def _offer(self, answer: Callable[P, str], hints: ToolAnnotations) -> None:
        """Offer `answer` as a tool, which runs on a thread."""

        @functools.wraps(answer)
        async def run(*args: P.args, **kwargs: P.kwargs) -> str:
            return _within_limit(await run_cancellable(functools.partial(answer, *args, **kwargs)))

        self.add_tool(run, annotations=hints, structured_output=False)

    async def list_tools(self) -> list[Tool]:
        """Return the tools without the titles and empty defaults of their schemas, which cost tokens on every turn."""

        def lean(schema: dict[str, Any]) -> dict[str, Any]:
            return {key: value for key, value in schema.items() if key != "title" and value not in ("", [], ())}

        tools = await super().list_tools()
        for tool in tools:
            properties = {name: lean(each) for name, each in tool.input_schema["properties"].items()}
            tool.input_schema = lean(tool.input_schema) | {"properties": properties}
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        # Models in strict mode send null for each argument that they leave out.
        given = {key: value for key, value in arguments.items() if value is not None}
        try:
            return await super().call_tool(name, given, *args, **kwargs)
        except ToolError as error:
            cause: BaseException | None = error
            while isinstance(cause, ToolError):
                cause = cause.__cause__
            if isinstance(cause, RepoMapError):  # the SDK hides the text of other exceptions than its own
                raise ToolError(str(cause)) from None
            if isinstance(cause, ValidationError):
                raise ToolError(" ".join(f"`{each['loc'][0]}`: {each['msg']}." for each in cause.errors())) from None
            raise


def _within_limit(text: str) -> str:
    if len(text) <= MAX_ANSWER_CHARS:
        return text
    kept = text[: text.rfind("\n", 0, MAX_ANSWER_CHARS - 100) + 1]  # whole lines only
    return f"{kept}{text.count(chr(10), len(kept)) + 1:,} more lines are cut. Ask for less."
