"""What `describe` says before it sends code, and when it is done."""

import re
from collections.abc import Sequence

from repomap.base.settings import Endpoint
from repomap.context.describing.showing import Piece
from repomap.context.results import ChatModel
from repomap.descriptions.results import Descriptions, SendingPlan
from repomap.graph.wording import counted
from repomap.semantic.remote import Remote

_THIS_MACHINE = re.compile(r"https?://(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?(?:/|$)")


def plan_for(chat: Endpoint | ChatModel, pieces: Sequence[Piece], requests: int, left: int) -> SendingPlan:
    destination, is_local = "the editor's language model", False
    if isinstance(chat, Endpoint):
        destination = f"{chat.model} at {(address := Remote(chat, 'chat').address)}"
        is_local = bool(_THIS_MACHINE.match(address))
    subjects, characters = len({piece.subject.key for piece in pieces}), sum(len(piece.text) for piece in pieces)
    summary = (
        f"{characters:,} characters of code, on {subjects:,} definitions, files and folders, go to {destination} in "
        f"{counted(requests, 'request')}, with credentials masked."
    ) + f" {left:,} more wait for a later run." * bool(left)
    summary = summary if pieces else "Nothing lacks a description, so no code is sent."
    return SendingPlan(destination, is_local, subjects, characters, requests, left, summary)


def summary_of(result: Descriptions) -> str:
    clauses = (
        (result.written, f"Wrote {counted(result.written, 'sentence')}."),
        (result.bad_rows, f"Left out {counted(len(result.bad_rows), 'bad row')}."),
        (result.unanswered, f"The chat model passed over {counted(result.unanswered, 'excerpt')}."),
        (result.pruned, f"Removed {counted(result.pruned, 'sentence')}."),
        (True, f"{result.path} holds {counted(result.sentences, 'model-written sentence')}."),
        (result.stale, f"Stale: {len(result.stale):,}, which `repomap describe` writes again."),
        (result.gone, f"About code that is gone: {len(result.gone):,}, which `repomap describe --prune` removes."),
        (result.damaged_rows, f"Damaged rows: {len(result.damaged_rows):,}, which `repomap describe --check` names."),
    )
    return " ".join(clause for applies, clause in clauses if applies)
