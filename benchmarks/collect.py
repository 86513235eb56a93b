"""Measure the candidates of labelled questions and of bug reports, for fit.py.

The index at each report's commit is kept, at up to 150 MB each, so that a changed feature is measured again in minutes.
"""

import argparse
import functools
import random
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import examples
import questions
import reports
from repomap import Settings
from repomap.files.git import Git
from repomap.history import store
from repomap.index.snapshot import Snapshot
from repomap.index.stored import Stored
from repomap.index.workspace_index import WorkspaceIndex
from repomap.search.evidence import gather
from repomap.search.measures import Measures
from repomap.search.question import read_question
from repomap.search.scope import Scope
from vectors import ExactVectors


def kept_index(root: Path, file: Path, work: Path) -> Path:
    """Return `file`, after making it a copy of the index of `root`."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with closing(WorkspaceIndex(root, Settings(cache_dir=work / "cache"))) as index:
        index.sync()
    with closing(sqlite3.connect(index.file)) as source, closing(sqlite3.connect(file)) as copy:
        source.backup(copy)
    return file


def snapshot_of(file: Path) -> Snapshot:
    return Snapshot(Stored(file), {})


def of_questions(corpus: questions.Corpus, work: Path, vectors: ExactVectors) -> Iterator[examples.Example]:
    file = work / "indexes" / f"{corpus.root.name}.sqlite"
    vectors.load(file if file.exists() else kept_index(corpus.root, file, work))
    snapshot = snapshot_of(file)
    chance = random.Random(0)
    for question in corpus.questions:
        ranges = question.targets if question.suite == "lines" else ()
        modes = {"meaning": (), "words": ()}
        if question.hints:  # a small model's are mostly wrong, and must not lead the ranking astray
            right, wrong = question.hints[0].split(), chance.choice(corpus.questions).hints[0].split()
            modes |= {"hints": question.hints, "poor hints": (*chance.sample(right, chance.randrange(3)), *wrong[:5])}
        for mode, hints in modes.items():
            read = read_question(question.text, hints)
            evidence = gather(snapshot, read, Scope(), questions.DEPTH, None if mode == "words" else vectors, None)
            yield examples.example_of(
                Measures(evidence),
                [target.path for target in question.targets],
                ranges,
                project=corpus.root.name,
                suite=question.suite,
                category=question.category,
                mode=mode,
                text=question.text,
                is_held_out=corpus.is_held_out,
            )


def of_report(
    report: reports.Report, clones: Path, work: Path, vectors: ExactVectors | None
) -> Iterator[examples.Example]:
    file, commits = work / "indexes" / f"{report.id}.sqlite", work / "indexes" / f"{report.id}.history"
    if not file.exists():
        kept_index(reports.check_out(report, clones, work), file, work)
    if not commits.exists():
        latest = work / f"{report.folder}.history"
        store.update(latest, Git(clones / report.folder / "repo"), report.commit)
        shutil.copyfile(latest, commits)
    history = functools.partial(store.files_of_similar_commits, commits, report.commit)
    snapshot, question = snapshot_of(file), read_question(report.text)
    if vectors:
        vectors.load(file)
    for meaning in dict.fromkeys((None, vectors)):
        yield examples.example_of(
            Measures(gather(snapshot, question, Scope(), reports.HITS, meaning, history)),
            report.files,
            report.functions,
            project=report.folder,
            suite=report.suite,
            category="one file changed" if len(report.files) == 1 else "several files changed",
            mode="meaning" if meaning else "words",
            text=report.id,
            is_held_out=False,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="for checkouts, indexes, vectors and the result")
    parser.add_argument("--corpora", type=Path, help="the folder that checkout.py filled")
    parser.add_argument("--set", type=Path, action="append", default=[], help="holds corpora.tsv and questions/")
    parser.add_argument("--clones", type=Path, help="holds a git clone of each report's project at OWNER+NAME/repo")
    parser.add_argument("--reports", type=Path, action="append", default=[], help="a .jsonl file of reports")
    parser.add_argument("--embed", nargs="*", default=[], metavar="OWNER/NAME", help="ask these by meaning too")
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    vectors = ExactVectors(work / "cache")
    for folder in arguments.set:
        for corpus in questions.read_set(folder, arguments.corpora):
            examples.save(work / "examples" / f"{corpus.root.name}.pickle", list(of_questions(corpus, work, vectors)))
    for report in (report for file in arguments.reports for report in reports.load(file)):
        found = of_report(report, arguments.clones, work, vectors if report.github in arguments.embed else None)
        examples.save(work / "examples" / f"{report.id}.pickle", list(found))


if __name__ == "__main__":
    main()
