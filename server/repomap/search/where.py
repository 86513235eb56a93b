"""From a question to its hits: gather the evidence, measure the candidates, rank them."""

from dataclasses import dataclass

from repomap.index.snapshot import Snapshot
from repomap.search.absence import absence, doubts, has_fitted_cosines
from repomap.search.evidence import FilesChangedFor, Meaning, gather
from repomap.search.hits import hits_for
from repomap.search.measures import Measures
from repomap.search.pins import with_pins
from repomap.search.question import Question, read_question
from repomap.search.ranking import rank
from repomap.search.results import Hit
from repomap.search.scope import Scope
from repomap.search.sureness import is_sure


@dataclass(frozen=True)
class Findings:
    hits: tuple[Hit, ...]
    used_meaning: bool
    absence: str = ""  # why the hits are only leads
    remark: str = ""  # what else the reader should know about them
    sure: bool = True  # one of the first hits is very likely right


def search(
    snapshot: Snapshot,
    meaning: Meaning | None,
    text: str | Question,
    limit: int,
    scope: Scope,
    model: str = "",
    *,
    history: FilesChangedFor | None = None,
    is_task: bool = False,
) -> Findings:
    """Return the best places for a question; without `meaning`, by words alone.

    `model` names the model once the vectors are there, to judge absence by. A task may name what does not exist yet.
    """
    question = read_question(text) if isinstance(text, str) else text
    evidence = gather(snapshot, question, scope, limit, meaning, history)
    measures = Measures(evidence)
    measures.mark_close()
    ranked = rank(measures)
    if question.is_quotation:
        ranked = [candidate for candidate in ranked if candidate.literal or "route" in candidate.exact]
    ranked = with_pins(snapshot, evidence, scope, ranked)
    hits = hits_for(snapshot, ranked, evidence.vocabulary, limit)
    used_meaning = bool(evidence.neighbour_cosines)

    if ranked and ranked[0].place:
        return Findings(hits, used_meaning)
    if evidence.missing:
        nowhere = f'"{evidence.missing[0]}" occurs nowhere.'
        if is_task and hits:
            return Findings(hits, used_meaning, remark=nowhere, sure=False)
        unread = " Skipped files were not searched; `repomap status` names them." * bool(snapshot.skipped)
        return Findings(hits, used_meaning, f"Not found in the index: {nowhere}{unread}")
    bags, paste = evidence.vocabulary.bags, question.paste
    is_foreign = paste and paste.frames and not evidence.frames and not paste.is_prose
    remark = "No file that the text names is in the index." if is_foreign else ""
    if not hits or (is_task and not (bags.words or bags.hints or used_meaning)):
        return Findings(hits, used_meaning, f"Not found in the index: nothing matches. {remark}".strip())
    has_cosines = has_fitted_cosines(measures, model)
    doubted = {} if paste else doubts(measures, has_cosines=has_cosines)
    absent = "" if is_task or paste else absence(measures, doubted, has_cosines=has_cosines)
    return Findings(hits, used_meaning, absent, remark, is_sure(measures, ranked, doubted, has_cosines=has_cosines))
