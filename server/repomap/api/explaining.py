"""Questions answered in words."""

import dataclasses
from collections.abc import Callable

from repomap.api.searching import Filter, Searching
from repomap.base.checks import checked_text
from repomap.context.results import Explanation
from repomap.search.results import Answer


class Explaining(Searching):
    def explain(
        self,
        query: str,
        *,
        limit: int = 8,
        path: Filter = None,
        language: Filter = None,
        wait: bool = False,
        on_hits: Callable[[Answer], object] = lambda answer: None,
        on_text: Callable[[str], object] = lambda text: None,
    ) -> Explanation:
        """The hits of `where`, and what the chat model in your settings makes of them.

        `on_hits` gets the hits before the model is asked, and `on_text` each piece of the answer as it arrives.
        """
        from repomap.context.excerpts import excerpts_of
        from repomap.context.explanation import explanation_of

        found = self.where(query, limit=limit, path=path, language=language, wait=wait)
        on_hits(found)
        paths = [hit.path for hit in found.hits] if self.settings.chat else []
        excerpts = self._answer(lambda view: excerpts_of(view, found.hits), lambda _: paths, 0) if paths else []
        result = explanation_of(checked_text("query", query), found, excerpts, self.settings.chat, on_text)
        if not result.citations:
            return result
        # A model can take a minute, in which a file may change.
        current = self._answer(lambda view: excerpts_of(view, found.hits), lambda _: paths, 0)
        intact = {(excerpt.hit.path, excerpt.start_line) for excerpt in current if excerpt in excerpts}
        citations = tuple(citation for citation in result.citations if (citation.path, citation.start_line) in intact)
        if citations == result.citations:
            return result
        notice = f"{result.notice} Cited code changed while the model answered; ask again.".strip()
        return dataclasses.replace(result, citations=citations, notice=notice)
