"""The error of the token estimate, and whether ceilings hold: python benchmarks/token_estimate.py CORPORA [NAMES]"""

import argparse
import json
import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from repomap import RepoMap
from repomap.base.wire import to_wire
from repomap.context.slices import CEILINGS
from repomap.context.tokens import estimate_tokens

TOKENIZERS = ("HuggingFaceTB/SmolLM2-135M-Instruct", "cl100k_base", "o200k_base")
_SAMPLE_LINES = 40
_SHORTEST_SAMPLE = 300


def counter(name: str) -> Callable[[str], int]:
    """Return a counter of tokens for a model on the Hugging Face hub, or an encoding of tiktoken."""
    if "/" in name:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_pretrained(name)
        return lambda text: len(tokenizer.encode(text, add_special_tokens=False))
    import tiktoken

    encoding = tiktoken.get_encoding(name)
    return lambda text: len(encoding.encode_ordinary(text))


def samples(repo: RepoMap, count: int) -> Iterator[tuple[str, str, int | None]]:
    """Texts, each with its kind, and its ceiling if it has one."""
    chance = random.Random(0)
    code = sorted(
        {
            edge.to
            for edge in repo.graph().edges
            if edge.kind != "link" and repo.symbols(path=edge.to, limit=1, documents=False)
        }
    )
    prose = sorted(str(path) for pattern in ("*.md", "*.rst") for path in repo.root.rglob(pattern))
    code, prose = (chance.sample(paths, min(count, len(paths))) for paths in (code, prose))
    for kind, paths in (("code", code), ("prose", prose)):
        for path in paths:
            lines = (repo.root / path).read_text(encoding="utf-8", errors="replace").split("\n")
            text = "\n".join(lines[chance.randrange(max(1, len(lines) - _SAMPLE_LINES)) :][:_SAMPLE_LINES])
            if len(text) >= _SHORTEST_SAMPLE:
                yield kind, text, None
    for path in code:
        for tier, ceiling in CEILINGS.items():
            result = repo.context(file=path, tier=tier)
            yield "slices, Markdown", result.markdown, ceiling
            yield "slices, JSON", json.dumps(to_wire(result, repo.root), indent=2), ceiling
    for budget in (300, 1500, 5000):
        yield "outlines", repo.outline(max_tokens=budget).text, budget


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of projects")
    parser.add_argument("names", nargs="*", help="the projects to use; default: all")
    parser.add_argument("--files", type=int, default=10, help="files of each kind from each project")
    parser.add_argument("--tokenizer", action="append", help=f"default: {', '.join(TOKENIZERS)}")
    args = parser.parse_intermixed_args()

    by_kind = defaultdict(list)
    for name in args.names or sorted(path.name for path in args.corpora.iterdir() if path.is_dir()):
        with RepoMap(args.corpora / name) as repo:
            for kind, text, ceiling in samples(repo, args.files):
                by_kind[kind].append((text, ceiling))

    print("tokenizer", "texts", "n", "error: 5th percentile", "median", "95th", "over the ceiling", sep="\t")
    for name in args.tokenizer or TOKENIZERS:
        count = counter(name)
        for kind, texts in sorted(by_kind.items()):
            real = [count(text) for text, _ in texts]
            errors = [estimate_tokens(text) / tokens - 1 for (text, _), tokens in zip(texts, real, strict=True)]
            cuts = statistics.quantiles(errors, n=20)
            over = sum(tokens > ceiling for (_, ceiling), tokens in zip(texts, real, strict=True) if ceiling)
            print(
                name,
                kind,
                len(texts),
                *(f"{cuts[at]:+.0%}" for at in (0, 9, 18)),
                over if texts[0][1] else "",
                sep="\t",
            )


if __name__ == "__main__":
    main()
