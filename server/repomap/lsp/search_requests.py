"""The requests that search, and how the answers of several workspace folders become one."""

from typing import Any

from lsprotocol.types import SymbolKind

from repomap.api.facade import RepoMap
from repomap.base.errors import InvalidRequestError
from repomap.lsp.params import Params
from repomap.search.results import Answer, SymbolHit

Json = dict[str, Any]

DEFAULT_HITS = 8
SYMBOLS = 30
_SENTENCE_WORDS = 3
_STATES_BY_URGENCY = ("indexing", "embedding", "degraded", "ready", "failed")
_SUMMED = ("cacheBytes", "files", "symbols", "chunks", "embeddable", "embedded", "computed", "masked")
_SUMMED_TABLES = ("filesByExtension", "symbolsByKind", "skipped", "ids")
_SYMBOL_KINDS = {
    "impl": SymbolKind.Object,
    "macro": SymbolKind.Function,
    "section": SymbolKind.String,
    "test": SymbolKind.Function,
    "type": SymbolKind.TypeParameter,
} | {kind.name.lower(): kind for kind in SymbolKind}


def where(repo: RepoMap, params: Params) -> Answer:
    options = params.options("limit", "path", "language", "wait", "wordsOnly", "hints", "deep")
    return repo.where(params.required("query"), chat=params.chat, **options)


def similar(repo: RepoMap, params: Params) -> Answer:
    if (position := params.position) is None:
        raise InvalidRequestError("`position` is required.")
    return repo.similar(
        params.required_file(), position[0], **params.options("limit", "path", "language", "wait", "wordsOnly")
    )


def workspace_symbols(repo: RepoMap, params: Params) -> list[Json]:
    query = params.required("query")
    options = params.options("path", "language")
    if not (isinstance(query, str) and _reads_as_sentence(query)):
        return [_symbol(hit) for hit in repo.symbols(query, limit=SYMBOLS, documents=False, **options)]
    answer = repo.where(query, **options)
    lead = "" if answer.sure else "(not sure; lead) " if answer.found else "(not found; nearest lead) "
    # Pickers such as Helix's filter the reply by what was typed, so each name has to hold the question.
    return [
        {
            "name": f"{lead}{hit.symbol or hit.path} · {query}",
            "kind": int(_SYMBOL_KINDS.get(hit.kind, SymbolKind.File)),
            "containerName": hit.why,
            "location": hit.location,
            "score": hit.score,
        }
        for hit in answer.hits
    ]


def merge_symbols(replies: list[list[Json]], params: Params) -> list[Json]:
    symbols = sorted((symbol for reply in replies for symbol in reply), key=lambda symbol: -symbol.pop("score"))
    return symbols[:SYMBOLS]


def merge_answers(answers: list[Json], params: Params) -> Json:
    if len(answers) == 1:
        return answers[0]
    counted = [answer for answer in answers if answer["found"]] or answers
    counted.sort(key=lambda answer: -max((hit["score"] for hit in answer["hits"]), default=0))
    hits = sorted((hit for answer in counted for hit in answer["hits"]), key=lambda hit: -hit["score"])
    distinct = {  # folders can be nested
        (hit["location"]["uri"], hit["location"]["range"]["start"]["line"]): hit for hit in hits
    }
    return {
        "found": counted[0]["found"],
        "sure": counted[0]["sure"],
        "deepFollows": counted[0]["deepFollows"],
        "hits": list(distinct.values())[: int(params.values.get("limit", DEFAULT_HITS))],
        "coverage": {key: sum(answer["coverage"][key] for answer in answers) for key in answers[0]["coverage"]},
        "state": min((answer["state"] for answer in answers), key=_STATES_BY_URGENCY.index),
        "notice": next((answer["notice"] for answer in counted if answer["notice"]), ""),
        "hints": list(dict.fromkeys(hint for answer in counted for hint in answer["hints"])),
    }


def merge_statuses(statuses: list[Json], refusals: list[str]) -> Json:
    """Return the least finished folder's status, with all counts summed. One that failed does not fail the rest."""
    if not statuses:
        return {"state": "failed", "message": " ".join(refusals), "notices": [], "folders": []}
    merged = dict(min(statuses, key=lambda status: _STATES_BY_URGENCY.index(status["state"])))
    merged |= {key: sum(status[key] for status in statuses) for key in _SUMMED}
    for key in _SUMMED_TABLES:
        names = dict.fromkeys(name for status in statuses for name in status[key])
        merged[key] = {name: sum(status[key].get(name, 0) for status in statuses) for name in names}
    if merged["embeddable"]:
        merged["embeddedShare"] = round(merged["embedded"] / merged["embeddable"], 4)
    failures = [status["message"] for status in statuses if status["state"] == "failed" != merged["state"]]
    notices = [*refusals, *failures, *(notice for status in statuses for notice in status["notices"])]
    return merged | {"notices": list(dict.fromkeys(notices)), "folders": statuses}


def _reads_as_sentence(query: str) -> bool:
    words = query.split()
    return len(words) >= _SENTENCE_WORDS or (len(words) > 1 and query.rstrip().endswith("?"))


def _symbol(hit: SymbolHit) -> Json:
    return {
        "name": hit.name,
        "kind": int(_SYMBOL_KINDS[hit.kind]),
        "containerName": hit.qualified_name.removesuffix(hit.name).rstrip("."),
        "location": hit.location,
        "score": hit.score,
    }
