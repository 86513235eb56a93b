"""Join search to a workspace: its snapshot, its vectors, and what an answer says about their coverage."""

import contextlib
import dataclasses
import sqlite3
from collections.abc import Callable, Sequence

from repomap.api.embeddings import Embeddings, embedded_count
from repomap.api.monitor import EMPTY, StatusMonitor
from repomap.api.session import Session
from repomap.api.status import Activity
from repomap.base.checks import checked_count, checked_flag, checked_text, checked_texts
from repomap.base.debounce import Debouncer
from repomap.base.errors import InvalidRequestError
from repomap.base.limits import MAX_HINTS, MAX_HITS, MAX_QUESTION_CHARS
from repomap.base.settings import Endpoint
from repomap.context.results import ChatError, ChatModel
from repomap.graph.users import main_users
from repomap.history import CommitSearch
from repomap.index.lookup import indexed_file, skipped_entry
from repomap.index.snapshot import Snapshot
from repomap.resolve.current import is_quick_to_resolve
from repomap.search import glossary
from repomap.search.question import Question, read_question
from repomap.search.results import Answer, Coverage, Hit, SymbolHit
from repomap.search.scope import Scope, scope_of
from repomap.search.similar import search_like
from repomap.search.symbols import find_symbols, prepare
from repomap.search.where import Findings, search
from repomap.semantic import Progress, SemanticClient

Filter = str | Sequence[str] | None

_INDEXING_TIMEOUT_SECONDS = 3.0  # then a server answers from what it has indexed so far
_HITS_WITH_USERS = 3
_NEARLY_ALL = 0.98  # of the vectors: saving a file must not change what counts as absent
_QUIET_SECONDS = 0.5  # lets the first answer, or a burst of saves, go first
_NOT_SURE = "Not sure that these hits answer it."
_LATE_USERS = "The users of the hits are still being worked out."
_LATE_ROWS = "Translations are still being read."

_Find = Callable[[Snapshot, Scope, SemanticClient | None, Progress | None], Findings]


@dataclasses.dataclass(frozen=True, slots=True)
class SearchOptions:
    limit: int
    paths: tuple[str, ...]
    languages: tuple[str, ...]
    wait: bool
    words_only: bool

    @classmethod
    def checked(
        cls, limit: int, path: Filter, language: Filter, wait: bool = False, words_only: bool = False
    ) -> "SearchOptions":
        return cls(
            checked_count("limit", limit, MAX_HITS),
            checked_texts("path", path),
            checked_texts("language", language),
            checked_flag("wait", wait),
            checked_flag("words_only", words_only),
        )


def checked_question(query: object, hints: object = None) -> Question:
    checked_hints = checked_texts("hints", hints)
    if len(checked_hints) > MAX_HINTS:
        raise InvalidRequestError(f"`hints` has {len(checked_hints):,} items; the limit is {MAX_HINTS}.")
    return read_question(checked_text("query", query, MAX_QUESTION_CHARS), checked_hints)


class Search:
    def __init__(self, session: Session, embeddings: Embeddings, monitor: StatusMonitor) -> None:
        self._session = session
        self._embeddings = embeddings
        self._monitor = monitor
        self._warm_up = Debouncer(_QUIET_SECONDS, self._prepare, session.is_answering)
        self.history = CommitSearch(session.root, session.index.folder)

    def index_changed(self) -> None:
        self._warm_up.schedule()

    def close(self) -> None:
        self._warm_up.cancel()

    def where(self, question: Question, options: SearchOptions, *, is_task: bool = False) -> Answer:
        paths, languages = question.paths + options.paths, question.languages + options.languages
        options = dataclasses.replace(options, paths=paths, languages=languages)

        def find(snapshot: Snapshot, scope: Scope, client: SemanticClient | None, vectors: Progress | None) -> Findings:
            model = vectors.model if vectors and vectors.embedded >= _NEARLY_ALL * vectors.total > 0 else ""
            history = self.history.files_changed_for
            return search(snapshot, client, question, options.limit, scope, model, history=history, is_task=is_task)

        return dataclasses.replace(self._answer(find, options), hints=question.hints)

    def deepened(
        self,
        question: Question,
        options: SearchOptions,
        plain: Answer,
        chat: Endpoint | ChatModel | None,
        *,
        is_task: bool = False,
    ) -> Answer:
        """Return the answer with hints that the chat model writes; if it writes none, `plain` with the reason."""
        from repomap.context.chat import no_chat_model
        from repomap.context.hinting import description_of, hints_for

        reason = no_chat_model()
        if chat is not None:
            description = self._session.answer(description_of, timeout=_INDEXING_TIMEOUT_SECONDS)
            try:
                hints = (*question.hints, *hints_for(question.text, description, chat))
            except ChatError as error:
                reason = str(error)
            else:
                return self.where(dataclasses.replace(question, hints=hints), options, is_task=is_task)
        return dataclasses.replace(plain, notice=f"{plain.notice} Answered without hints. {reason}".lstrip())

    def similar(self, path: str, line: int, options: SearchOptions) -> Answer:
        def find(snapshot: Snapshot, scope: Scope, client: SemanticClient | None, _: Progress | None) -> Findings:
            at = checked_count("line", line, indexed_file(snapshot, path).lines)
            return search_like(snapshot, client, path, at, options.limit, scope)

        return self._answer(find, options)

    def symbols(self, query: str, options: SearchOptions, *, documents: bool) -> tuple[SymbolHit, ...]:
        def compute(snapshot: Snapshot) -> tuple[SymbolHit, ...]:
            hits = tuple(find_symbols(snapshot, query, options.limit, self._scope(snapshot, options)))
            if not documents:
                return hits
            from repomap.context.governing import with_document

            return tuple(with_document(snapshot, hit) for hit in hits)

        return self._session.answer(compute, _cited_by_symbols, _INDEXING_TIMEOUT_SECONDS)

    def _answer(self, find: _Find, options: SearchOptions) -> Answer:
        words_only = options.words_only or self._session.settings.words_only
        if options.wait:
            self._session.answer(lambda _: None if words_only else self._embeddings.sync(again=True), needs_edges=True)
            self.history.refresh(wait=True)
            self._monitor.wait_until_ready(words_only=words_only)

        def compute(snapshot: Snapshot) -> Answer:
            vectors = None if words_only else self._embeddings.prepare_for_question()
            activity = self._monitor.activity(vectors, words_only=words_only)
            scope = self._scope(snapshot, options)
            findings = find(snapshot, scope, None if words_only else self._embeddings.client, vectors)
            chunks, embeddable, _ = snapshot.stored.totals
            embedded = embedded_count(vectors, embeddable) if findings.used_meaning or not findings.hits else 0
            coverage = Coverage(len(snapshot.files), chunks, embedded, embeddable)
            wants_users = not findings.absence and any(hit.symbol for hit in findings.hits[:_HITS_WITH_USERS])
            has_users = wants_users and not snapshot.stored.is_partial and is_quick_to_resolve(snapshot)
            hits = tuple(
                _with_users(snapshot, hit) if rank < _HITS_WITH_USERS and has_users else hit
                for rank, hit in enumerate(findings.hits)
            )
            absence = _nothing_in_scope(snapshot, options) if scope.paths == frozenset() else findings.absence
            pending = [_LATE_ROWS] * snapshot.stored.lacks_late_rows + [_LATE_USERS] * (wants_users and not has_users)
            late = " ".join(pending) if activity.state != "indexing" else ""
            doubt = "" if findings.sure or absence else _NOT_SURE
            notices = (doubt, findings.remark, _notice(absence, activity, coverage, words_only), late)
            notice = " ".join(filter(None, notices))
            return Answer(not findings.absence, hits, coverage, activity.state, notice, sure=not (absence or doubt))

        return self._session.answer(compute, _cited_by_answer, _INDEXING_TIMEOUT_SECONDS)

    def _scope(self, snapshot: Snapshot, options: SearchOptions) -> Scope:
        inside = f"{self._session.root.as_posix()}/"
        paths = tuple(f"{path}/".removeprefix(inside)[:-1] for path in options.paths)
        return scope_of(snapshot, paths, options.languages)

    def _prepare(self) -> None:
        """Do ahead of time what the first keystroke in a symbol picker, question or report would wait for."""
        with contextlib.suppress(sqlite3.Error):  # the next question repairs a damaged index
            prepare(self._session.index.snapshot())
        glossary.prepare()
        self.history.refresh()


def _nothing_in_scope(snapshot: Snapshot, options: SearchOptions) -> str:
    skipped = filter(None, (skipped_entry(snapshot, path) for path in options.paths))
    causes = [f"{entry} is skipped ({snapshot.skipped[entry]})." for entry in skipped]
    return " ".join(["No indexed file passes the filters.", *causes])


def _with_users(snapshot: Snapshot, hit: Hit) -> Hit:
    return dataclasses.replace(hit, users=main_users(snapshot, hit.path, hit.symbol)) if hit.symbol else hit


def _cited_by_answer(answer: Answer) -> list[str]:
    return [path for hit in answer.hits for path in (hit.path, *(user.path for user in hit.users))]


def _cited_by_symbols(hits: Sequence[SymbolHit]) -> list[str]:
    return [hit.path for hit in hits] + [hit.document.path for hit in hits if hit.document]


def _notice(absence: str, activity: Activity, coverage: Coverage, words_only: bool) -> str:
    if activity.state == "indexing":
        partial = f"Still indexing: {coverage.files:,} files were searched."
    elif not coverage.files:
        return EMPTY
    elif words_only:
        partial = "Answered by words only."
    elif activity.state == "degraded":
        partial = f"Answered by words only. {activity.message}"
    elif coverage.embedded == coverage.embeddable or (activity.state == "ready" and absence):
        partial = ""
    elif coverage.embedded:
        partial = (
            f"Answered by words, and by meaning for {100 * coverage.embedded // coverage.embeddable}% of the index."
        )
    else:
        partial = "Answered by words only: the vectors are not ready yet."
    return f"{absence} {partial}".strip()
