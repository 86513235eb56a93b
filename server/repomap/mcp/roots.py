"""Ask a client for its roots. Clients bend the protocol here, and none of that may block a tool."""

import asyncio
import contextlib
import dataclasses
from pathlib import Path
from typing import Any

from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver import Context, ListRoots
from mcp.types import ListRootsRequest, ListRootsResult, Root
from pydantic import FileUrl, RootModel, ValidationError

from mcp import MCPError

_REPLY_SECONDS = 5


async def client_roots(context: Context) -> ListRoots | ListRootsResult:
    """Return the client's roots or, in the protocol that has no requests from a server, the SDK's way to ask."""
    if not context.client_capabilities or context.client_capabilities.roots is None:
        return ListRootsResult(roots=[])
    if not context.session.can_send_request:
        return ListRoots()
    try:
        asking = context.session.send_request(ListRootsRequest(), RootModel[object])
        return _local_roots((await asyncio.wait_for(asking, _REPLY_SECONDS)).root)
    except (MCPError, ValidationError, TimeoutError):
        return ListRootsResult(roots=[])


async def with_local_roots(ctx: ServerRequestContext[Any], call_next: CallNext) -> HandlerResult:
    """Mend the roots that come inside a call, before the SDK refuses the whole call for them."""
    params = ctx.params or {}
    if isinstance(replies := params.get("inputResponses"), dict):  # roots are all that this server asks for
        mended = {key: _local_roots(each).model_dump(mode="json", exclude_none=True) for key, each in replies.items()}
        ctx = dataclasses.replace(ctx, params={**params, "inputResponses": mended})
    return await call_next(ctx)


def _local_roots(reply: object) -> ListRootsResult:
    """Return the roots that a reply gives as file URIs or as bare paths. Other schemes name nothing on this machine."""
    listed = reply.get("roots") if isinstance(reply, dict) else None
    roots = []
    for root in listed if isinstance(listed, list) else ():
        with contextlib.suppress(ValueError, TypeError, KeyError):
            path = Path(root["uri"])
            roots.append(Root(uri=FileUrl(path.as_uri() if path.is_absolute() else root["uri"])))
    return ListRootsResult(roots=roots)
