"""RepoMap, the whole API. Each method checks its arguments and has the session answer.

Modules that only some questions need are imported on first use, so that servers start fast.
"""

import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from repomap.api import context_answers, graph_answers
from repomap.api.embeddings import Embeddings
from repomap.api.graph_answers import Cursor
from repomap.api.monitor import StatusMonitor
from repomap.api.search import Filter, Search, SearchOptions, checked_question
from repomap.api.session import PathArgument, Session, checked_path
from repomap.api.status import Activity, Status
from repomap.base.checks import checked_choice, checked_count, checked_flag, checked_text, checked_texts
from repomap.base.errors import InvalidRequestError, RepoMapError
from repomap.base.limits import DEFAULT_DESCRIBED, MAX_DEPTH, MAX_DESCRIBED, MAX_DESCRIPTIONS_BYTES, MAX_HITS
from repomap.base.settings import Settings
from repomap.context.results import ChatModel, ContextSlice, Explanation, Map, Outline, Tier
from repomap.context.source import Source, source_of
from repomap.context.structure import Structure
from repomap.descriptions.results import Descriptions, SendingPlan, Undescribed
from repomap.graph.diagram import Diagram
from repomap.graph.entries import ENTRY_KINDS, Entries, list_entries
from repomap.graph.history import History
from repomap.graph.impact import Impact
from repomap.graph.inference import DEFAULT_SECONDS, MAX_SECONDS
from repomap.graph.listing import Graph, list_graph
from repomap.graph.paths import Chain
from repomap.graph.references import References
from repomap.graph.trace import Trace
from repomap.search.results import Answer, SymbolHit


class RepoMap:
    """An open workspace. Use it as a context manager; its methods may be called from several threads."""

    def __init__(
        self,
        root: PathArgument = ".",
        *,
        settings: Settings | None = None,
        watch: bool = False,
        on_progress: Callable[[Activity], None] | None = None,
    ) -> None:
        """Open the workspace at `root`.

        Each call first looks at every file. With `watch`, as a server wants it, a thread follows file events instead,
        and vectors are computed from the start. `on_progress` is told of work that a call has to wait for.
        """
        self.settings = settings or Settings.load()
        self._session = Session(root, self.settings, on_progress or (lambda activity: None))
        self.root: Path = self._session.root
        self._embeddings = Embeddings(self._session, finish=not watch)
        self._monitor = StatusMonitor(self._session, self._embeddings)
        self._search = Search(self._session, self._embeddings, self._monitor)
        if watch:
            self._session.watch(self._index_changed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for part in (self._session, self._search, self._monitor, self._embeddings):
            part.close()

    # The index

    def index(self, *, force: bool = False, wait: bool = True) -> Status:
        """Bring the index up to date, or with `force` build it anew; `wait` also waits for the vectors."""
        if checked_flag("force", force):
            self._session.rebuild()
        if wait or self._session.updater is None:
            self._session.answer(lambda _: self._embeddings.sync(again=True), needs_edges=wait)
            self._search.history.refresh(wait=wait)
        if wait:
            self._monitor.wait_until_ready()
        return self.status()

    def status(self) -> Status:
        """Return the state and what is indexed. Under `watch` it returns at once. It never starts the worker."""
        return self._monitor.status()

    def set_buffer(self, path: PathArgument, text: str | None) -> None:
        """Answer from `text`, which is never stored, in place of the file. None returns to the file."""
        if not isinstance(text, str | None):
            raise InvalidRequestError("`text` must be a string or None.")
        self._session.index.buffers.set(self._session.relative(path), text)

    def push(self) -> int:
        """Index, upload the vectors that the team's store lacks, and return how many those were."""
        if self.settings.team is None:
            raise RepoMapError('No team store is set. Add a [team] section with url = "…" to your settings.')
        status = self.index()
        if status.state != "ready" or self.settings.words_only:
            raise RepoMapError(f"There are no vectors to push. {status.message}")
        return self._embeddings.push()

    # Search

    def where(
        self,
        query: str,
        *,
        limit: int = 8,
        path: Filter = None,
        language: Filter = None,
        wait: bool = False,
        words_only: bool = False,
        hints: Filter = None,
        deep: bool = False,
        on_hits: Callable[[Answer], object] = lambda answer: None,
        chat: ChatModel | None = None,
    ) -> Answer:
        """Return where something is handled, given a question or a pasted report, trace or message.

        Until the vectors are there it answers by words, unless told to `wait`. `hints` are words that the code may
        use. With `deep` the chat model writes more of them, after `on_hits` has had the plain answer.
        `chat` is a model to use in place of the one in your settings.
        """
        question = checked_question(query, hints)
        options = SearchOptions.checked(limit, path, language, wait, words_only)
        is_deep = checked_flag("deep", deep)
        plain, model = self._search.where(question, options), chat or self.settings.chat
        if self.settings.auto_deep and model and plain.wants_hints and not is_deep:
            plain = dataclasses.replace(plain, deep_follows=True)
        on_hits(plain)
        return self._search.deepened(question, options, plain, model) if is_deep else plain

    def similar(
        self,
        file: PathArgument,
        line: int,
        *,
        limit: int = 8,
        path: Filter = None,
        language: Filter = None,
        wait: bool = False,
        words_only: bool = False,
    ) -> Answer:
        """Return code like the definition at `line` of `file`."""
        source = self._session.relative(file, "file")
        return self._search.similar(source, line, SearchOptions.checked(limit, path, language, wait, words_only))

    def symbols(
        self, query: str = "", *, limit: int = 50, path: Filter = None, language: Filter = None, documents: bool = True
    ) -> tuple[SymbolHit, ...]:
        """Return definitions by name, by an abbreviation such as `chkpass`, as `Class.member`, or by HTTP route.

        With `documents`, each comes with the document that governs it.
        """
        query, options = checked_text("query", query), SearchOptions.checked(limit, path, language)
        return self._search.symbols(query, options, documents=checked_flag("documents", documents))

    def explain(
        self,
        query: str,
        *,
        limit: int = 8,
        path: Filter = None,
        language: Filter = None,
        wait: bool = False,
        words_only: bool = False,
        hints: Filter = None,
        on_hits: Callable[[Answer], object] = lambda answer: None,
        on_text: Callable[[str], object] = lambda text: None,
        chat: ChatModel | None = None,
    ) -> Explanation:
        """Return the hits of a deep `where`, and what the chat model in your settings makes of them.

        `on_hits` gets the plain hits before the model is asked, and `on_text` each piece of the answer as it arrives.
        `chat` is a model to use in place of that one.
        """
        question = checked_question(query, hints)
        options = SearchOptions.checked(limit, path, language, wait, words_only)
        found = self._search.where(question, options, is_task=question.asks_for_change)
        on_hits(found)
        model = chat or self.settings.chat
        if model and question.words and not question.is_spelt_out:
            found = self._search.deepened(question, options, found, model, is_task=question.asks_for_change)
        return context_answers.explanation(self._session, model, question.text, found, on_text)

    # The graph

    def graph(self, *, unresolved: bool = False) -> Graph:
        """Return every file-to-file edge, and with `unresolved` the imports that lead nowhere."""
        unresolved = checked_flag("unresolved", unresolved)
        return self._session.graph_answer(
            lambda snapshot: list_graph(snapshot, unresolved=unresolved), graph_answers.cited_by_graph
        )

    def diagram(
        self, *, depth: int | None = None, focus: PathArgument | None = None, tests: bool = True, type_only: bool = True
    ) -> Diagram:
        """Return how folders depend on each other, as Mermaid and as data. `focus` opens one folder or file."""
        from repomap.graph.diagram.drawing import draw

        depth = _checked_depth(depth)
        subject = None if focus is None or focus == "" else self._session.relative(focus, "focus")
        tests, type_only = checked_flag("tests", tests), checked_flag("typeOnly", type_only)
        return self._session.graph_answer(
            lambda snapshot: draw(snapshot, depth, subject, tests=tests, type_only=type_only),
            graph_answers.cited_by_diagram,
        )

    def structure(self) -> Structure:
        """Return all code as a tree of folders, groups and files, with the imports between the files."""
        from repomap.context.structure.building import structure_of

        return self._session.graph_answer(
            lambda snapshot: snapshot.memo(structure_of, self.root.name),
            lambda structure: (box.path for box in structure.boxes),
        )

    def diagram_page(
        self,
        *,
        depth: int | None = None,
        focus: PathArgument | None = None,
        tests: bool = True,
        type_only: bool = True,
        links: str | None = None,
    ) -> str:
        """Return the diagram's viewer as one HTML page that needs no network. The arguments of `diagram` set its start.

        A link to a file is the URL `links` followed by its path; by default it leads to this machine's disk.
        """
        from repomap.context.page import page_of

        start = self.diagram(depth=depth, focus=focus, tests=tests, type_only=type_only)  # checks the arguments
        links = self.root.as_uri() if links is None else checked_text("links", links)
        return page_of(self.structure(), start, links, tests=tests, type_only=type_only)

    def impact(
        self,
        target: PathArgument | Cursor,
        *,
        depth: int | None = None,
        seconds: int = DEFAULT_SECONDS,
        tests: bool = False,
    ) -> Impact:
        """Return what depends on a file, a folder, a symbol or an ID such as ADR-0007, and the tests that it reaches.

        Without `depth` it goes as far as stays readable. jedi has `seconds` to confirm Python references. With `tests`
        it returns only the test files to run, however far away, and commands that run them.
        """
        depth, seconds, session = _checked_depth(depth), _checked_seconds(seconds), self._session
        if checked_flag("tests", tests):
            return session.graph_answer(
                lambda snapshot: graph_answers.tests_for(session, snapshot, target, depth),
                graph_answers.cited_by_impact,
            )
        return session.graph_answer(
            lambda snapshot: graph_answers.impact(session, snapshot, target, depth, seconds),
            graph_answers.cited_by_impact,
        )

    def impact_of_changes(
        self, since: str, *, depth: int | None = None, seconds: int = DEFAULT_SECONDS, tests: bool = False
    ) -> Impact:
        """Return the impact of all that differs from a git revision: committed or not, tracked or not, saved or not."""
        revision, depth, seconds = checked_text("diff", since), _checked_depth(depth), _checked_seconds(seconds)
        tests = checked_flag("tests", tests)
        return self._session.graph_answer(
            lambda snapshot: graph_answers.impact_of_changes(
                self._session, snapshot, revision, depth, seconds, tests=tests
            ),
            graph_answers.cited_by_impact,
        )

    def history(self, target: PathArgument | Cursor, *, limit: int = 20) -> History:
        """Return the latest commits that changed a file, folder or symbol, and the files that change with it."""
        limit = checked_count("limit", limit, MAX_HITS)
        return self._session.answer(
            lambda snapshot: graph_answers.history(self._session, snapshot, target, limit),
            graph_answers.cited_by_history,
            needs_edges=isinstance(target, Cursor),
        )

    def references(self, target: str | Cursor, *, seconds: int = DEFAULT_SECONDS) -> References:
        """Return every use of a symbol, each with how sure it is."""
        seconds = _checked_seconds(seconds)
        return self._session.graph_answer(
            lambda snapshot: graph_answers.references(self._session, snapshot, target, seconds),
            graph_answers.cited_by_references,
        )

    def path(self, from_: PathArgument, to: PathArgument) -> Chain:
        """Return the shortest chain of imports between two files, folders, or the files of two symbols."""
        names = checked_path("from", from_), checked_path("to", to)
        return self._session.graph_answer(
            lambda snapshot: graph_answers.chain(self._session, snapshot, names), graph_answers.cited_by_chain
        )

    def entries(self, query: str = "", *, kind: str | None = None) -> Entries:
        """Return the routes, commands, jobs, tasks, workflows and `main` functions that match `query`."""
        query = checked_text("query", query)
        if kind is not None:
            checked_choice("kind", kind, ENTRY_KINDS)
        return self._session.graph_answer(
            lambda snapshot: list_entries(snapshot, query, kind), graph_answers.cited_by_entries
        )

    def trace(
        self,
        from_: PathArgument | Cursor,
        to: PathArgument | None = None,
        *,
        callers: bool = False,
        depth: int | None = None,
    ) -> Trace:
        """Return the calls from a symbol, a request or an entry point as a tree, or the chains that lead to `to`."""
        start = from_ if isinstance(from_, Cursor) else checked_path("from", from_)
        names = start, None if to is None else checked_path("to", to)
        callers, depth = checked_flag("callers", callers), _checked_depth(depth)
        return self._session.graph_answer(
            lambda snapshot: graph_answers.calls(self._session, snapshot, *names, depth, callers=callers),
            graph_answers.cited_by_trace,
        )

    def trace_page(
        self,
        from_: PathArgument | Cursor,
        to: PathArgument | None = None,
        *,
        callers: bool = False,
        depth: int | None = None,
    ) -> str:
        """Return the picture of a `trace` as one HTML page that needs no network."""
        from repomap.context.page import trace_page_of

        return trace_page_of(self.trace(from_, to, callers=callers, depth=depth), self.root, callers=callers)

    # Orientation

    def map(self, output: PathArgument = "repo-map.md") -> Map:
        """Return the text for `output`, and whether that file holds it already. Nothing is written."""
        return context_answers.repo_map(self._session, checked_path("output", output))

    def outline(self, *, max_tokens: int = 1500, focus: PathArgument | Sequence[PathArgument] | None = None) -> Outline:
        """Return the most important files and their signatures, near the files, modules or symbols in `focus`."""
        from repomap.context.outline import LEAST_TOKENS, MOST_TOKENS, outline_of
        from repomap.context.targets import focus_named

        budget = checked_count("max_tokens", max_tokens, MOST_TOKENS, LEAST_TOKENS)
        given = () if focus is None else focus if isinstance(focus, list | tuple) else (focus,)
        names = [self._session.relative(name, "focus") for name in given if name != ""]
        return self._session.graph_answer(
            lambda snapshot: outline_of(snapshot, budget, focus_named(snapshot, names)), lambda both: both[1]
        )[0]

    def context(
        self,
        *,
        file: PathArgument | None = None,
        module: PathArgument | None = None,
        task: str | None = None,
        tier: Tier = "guardrails",
    ) -> ContextSlice:
        """Return what to know about one file, module or task, within the tier's ceiling of tokens."""
        from repomap.context.slices import CEILINGS

        checked_choice("tier", tier, CEILINGS)
        if sum(value is not None for value in (file, module, task)) != 1:
            raise InvalidRequestError("Give exactly one of `file`, `module` and `task`.")
        return context_answers.context_slice(self._session, file, module, task, tier)

    def source(self, target: PathArgument) -> Source:
        """Return the text of a symbol, a file, or FILE:FIRST-LAST. Only what is indexed can be read."""
        name = checked_path("target", target)
        return self._session.answer(
            lambda snapshot: source_of(snapshot, name, self._session.relative), lambda found: [found.path]
        )

    # Descriptions

    def describe(
        self,
        *,
        rows: str | None = None,
        check: bool = False,
        prune: bool = False,
        dry_run: bool = False,
        limit: int | None = None,
        path: Filter = None,
        on_plan: Callable[[SendingPlan], object] = lambda plan: None,
        on_written: Callable[[int, int], object] = lambda done, total: None,
        chat: ChatModel | None = None,
    ) -> Descriptions:
        """Have the chat model describe the next `limit` definitions and folders, and write the descriptions' file.

        `on_plan` is told what will be sent before any of it is, and may raise; `dry_run` stops there. No model is asked
        to import `rows` of PATH:LINE, a tab and a sentence, to `check` the file, or to `prune` what is gone.
        """
        from repomap.api import describing

        modes = rows is not None, checked_flag("check", check), checked_flag("prune", prune)
        if sum(modes) + checked_flag("dryRun", dry_run) > 1:
            raise InvalidRequestError("Give at most one of `rows`, `check`, `prune` and `dryRun`.")
        if any(modes) and (limit is not None or path):
            raise InvalidRequestError("`limit` and `path` only choose what the chat model describes.")
        if rows is not None:
            return describing.import_rows(self._session, checked_text("rows", rows, MAX_DESCRIPTIONS_BYTES))
        if check or prune:
            return (describing.check if check else describing.prune)(self._session)
        most = DEFAULT_DESCRIBED if limit is None else checked_count("limit", limit, MAX_DESCRIBED)
        model, paths = chat or self.settings.chat, checked_texts("path", path)
        return describing.write(
            self._session, model, most, paths, dry_run=dry_run, on_plan=on_plan, on_written=on_written
        )

    def undescribed(self, *, limit: int = 20, path: Filter = None) -> Undescribed:
        """Return the code of the next definitions and folders that lack a current description, for your own writer."""
        from repomap.api import describing

        return describing.wanted(
            self._session, checked_count("limit", limit, MAX_DESCRIBED), checked_texts("path", path)
        )

    def _index_changed(self) -> None:
        self._embeddings.sync()
        self._search.index_changed()


def _checked_depth(depth: int | None) -> int | None:
    return None if depth is None else checked_count("depth", depth, MAX_DEPTH)


def _checked_seconds(seconds: int) -> int:
    return checked_count("seconds", seconds, MAX_SECONDS, 0)
