"""Measure the candidates of labelled questions and of bug reports, for fit.py.

Reports that are close in time are posed at one earlier commit. Its index is kept, at up to 150 MB, so that a changed
feature is measured again in minutes.
"""

import argparse
import functools
import itertools
import random
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import examples
import questions
import reports
from repomap import Settings
from repomap.descriptions.importing import read_rows
from repomap.descriptions.nearest import rows_of
from repomap.descriptions.rows import render
from repomap.files.git import Git
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.history import store
from repomap.index.snapshot import Snapshot
from repomap.index.stored import Stored
from repomap.index.workspace_index import WorkspaceIndex
from repomap.search.evidence import gather
from repomap.search.measures import Measures
from repomap.search.question import read_question
from repomap.search.scope import Scope
from vectors import ExactVectors

_REPORTS_PER_INDEX = 8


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


def described_index(corpus: questions.Corpus, rows: Path, work: Path) -> Path:
    """Return the index of a copy of the corpus into which `rows` are imported as descriptions."""
    file, copy = work / "indexes" / f"{corpus.root.name}.described.sqlite", work / "described" / corpus.root.name
    if not file.exists():
        shutil.copytree(corpus.root, copy, dirs_exist_ok=True)
        described, _ = read_rows(snapshot_of(plain_index(corpus, work)), rows.read_text(encoding="utf-8"), str)
        (copy / DESCRIPTIONS_FILE).write_text(render(described, ()), encoding="utf-8")
        kept_index(copy, file, work)
    return file


def plain_index(corpus: questions.Corpus, work: Path) -> Path:
    file = work / "indexes" / f"{corpus.root.name}.sqlite"
    return file if file.exists() else kept_index(corpus.root, file, work)


def of_questions(
    corpus: questions.Corpus, source: str, file: Path, vectors: ExactVectors | None
) -> Iterator[examples.Example]:
    if vectors:
        vectors.load(file)
    snapshot = snapshot_of(file)
    prefix = examples.DESCRIBED if rows_of(snapshot) else ""
    chance = random.Random(0)
    for question in corpus.questions:
        ranges = question.targets if question.suite == "lines" else ()
        modes = {"meaning": (), "words": ()} if vectors else {"words": ()}
        if question.hints and vectors:  # a small model's are mostly wrong, and must not lead the ranking astray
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
                source=source,
                suite=question.suite,
                category=question.category,
                mode=prefix + mode,
                text=question.text,
                is_held_out=corpus.is_held_out,
            )


def posed_reports(file: Path, clones: Path, work: Path) -> list[list[reports.Report]]:
    """Return the file's reports, in groups that are posed at one commit."""
    posed = work / "posed" / file.name
    if not posed.exists():
        posed.parent.mkdir(parents=True, exist_ok=True)
        cloned = [report for report in reports.load(file) if reports.clone_of(report.github, clones).exists()]
        posed.write_text("".join(map(reports.as_row, reports.sharing_commits(cloned, clones, _REPORTS_PER_INDEX))))
    return [list(group) for _, group in itertools.groupby(reports.load(posed), lambda report: report.commit)]


def of_reports(
    group: Sequence[reports.Report], clones: Path, work: Path, vectors: ExactVectors | None
) -> Iterator[examples.Example]:
    first = group[0]
    file, commits = work / "indexes" / f"{first.commit}.sqlite", work / "indexes" / f"{first.commit}.history"
    if not file.exists():
        kept_index(reports.check_out(first, clones, work), file, work)
    if not commits.exists():
        latest = work / f"{first.folder}.history"
        store.update(latest, Git(reports.clone_of(first.github, clones)), first.commit)
        shutil.copyfile(latest, commits)
    history = functools.partial(store.files_of_similar_commits, commits, first.commit)
    snapshot = snapshot_of(file)
    if vectors:
        vectors.load(file)
    for report, meaning in itertools.product(group, dict.fromkeys((None, vectors))):
        yield examples.example_of(
            Measures(gather(snapshot, read_question(report.text), Scope(), reports.HITS, meaning, history)),
            report.files,
            report.functions,
            project=report.folder,
            source=report.suite,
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
    parser.add_argument("--words-only", action="store_true", help="embed nothing: quicker, but not enough for --write")
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    vectors = None if arguments.words_only else ExactVectors(work / "cache")
    for folder in arguments.set:
        for corpus in questions.read_set(folder, arguments.corpora):
            rows = folder / "descriptions" / f"{corpus.root.name}.tsv"
            for file in (plain_index(corpus, work), *([described_index(corpus, rows, work)] if rows.exists() else [])):
                found = of_questions(corpus, folder.resolve().name, file, vectors)
                examples.save(work / "examples" / f"{file.stem}.pickle", list(found))
    for file in arguments.reports:
        for group in posed_reports(file, arguments.clones, work):
            found = of_reports(group, arguments.clones, work, vectors)
            examples.save(work / "examples" / f"{group[0].commit}.pickle", list(found))


if __name__ == "__main__":
    main()
