"""A short answer from a chat model that sees only the hits."""

import contextlib
import dataclasses
from collections.abc import Callable, Sequence

from repomap.base.settings import Endpoint
from repomap.context.chat import no_chat_model, stream_reply
from repomap.context.excerpts import Excerpt, messages_for
from repomap.context.grounding import Grounding
from repomap.context.results import ChatError, ChatModel, Explanation
from repomap.search.results import Answer

_LONGEST_ANSWER = 2_000  # characters; small models can loop


def explanation_of(
    question: str,
    found: Answer,
    excerpts: Sequence[Excerpt],
    chat: Endpoint | ChatModel | None,
    on_text: Callable[[str], object],
) -> Explanation:
    bare = Explanation(**{field.name: getattr(found, field.name) for field in dataclasses.fields(found)})
    if chat is None:
        return dataclasses.replace(bare, reason=no_chat_model())
    if not found.found or not excerpts:
        return dataclasses.replace(bare, reason="Nothing was found, so the chat model was not asked.")

    grounding, reason = Grounding(excerpts), ""
    with contextlib.closing(stream_reply(chat, messages_for(question, excerpts))) as pieces:
        try:
            for text in map(grounding.feed, pieces):
                if text:
                    on_text(text)
                if len(grounding.text) > _LONGEST_ANSWER:
                    reason = "The chat model went on for too long, and was cut off."
                if grounding.is_over or reason:
                    break
        except ChatError as error:
            reason = str(error)
    if text := grounding.finish():
        on_text(text)
    return dataclasses.replace(
        bare,
        answer=grounding.text,
        citations=tuple(grounding.citations),
        reason=reason or ("" if grounding.text else "The chat model gave an empty answer."),
        dropped_citations=grounding.dropped,
    )
