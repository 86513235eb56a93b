"""Pieces of the sentences in notices and errors."""

from collections.abc import Sequence

_LONGEST_EXCERPT = 300


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def excerpt(line: str) -> str:
    return line.strip()[:_LONGEST_EXCERPT]
