"""Gather the entries of a crowded folder into groups that belong together."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from repomap.context.structure.results import BoxKind
from repomap.index.terms import parts

MOST_ENTRIES = 24
_MOST_DRAWN = 36
_MOST_SUBFOLDERS = 32  # their authors chose them, so they are kept longer
_FEWEST_GROUPS = 8
_FEW_LOOSE_FILES = 16  # beside subfolders, so few are clearer by their own names
_NAMED_MEMBERS = 2
_NEIGHBOURS_BY_NAME = 3


@dataclass(frozen=True, eq=False)
class FolderItem:
    kind: BoxKind
    path: str
    label: str
    test: bool
    members: Sequence["FolderItem"] = ()


Weights = Mapping[tuple[FolderItem, FolderItem], int]


def grouped(folder: str, entries: Sequence[FolderItem], weights: Weights) -> list[FolderItem]:
    """Return few enough entries to draw: first tests are gathered, then loose files, then subfolders as well."""
    if len(entries) <= MOST_ENTRIES:
        return list(entries)
    tests = [entry for entry in entries if entry.test]
    if 1 < len(tests) < len(entries):
        rest = [entry for entry in entries if not entry.test]
        return grouped(folder, [*rest, _group(folder, tests, f"{len(tests)} tests")], weights)
    kept = [entry for entry in entries if entry.kind != "file"]
    if len(kept) > _MOST_SUBFOLDERS:
        kept = [entry for entry in kept if entry.kind == "group"]
    pool = sorted(set(entries).difference(kept), key=lambda entry: entry.path)
    room = max(_FEWEST_GROUPS, MOST_ENTRIES - len(kept))
    return [
        *kept,
        *(
            pool
            if len(pool) <= max(room, min(_FEW_LOOSE_FILES, _MOST_DRAWN - len(kept)))
            else _groups(folder, pool, weights, room)
        ),
    ]


def _groups(folder: str, pool: list[FolderItem], weights: Weights, most: int) -> list[FolderItem]:
    communities, degrees = _communities(pool, weights)
    linked = sorted((each for each in communities if len(each) > 1), key=len, reverse=True)[: most - 1]
    if not linked or len(linked[0]) == len(pool):
        size = max(math.ceil(len(pool) / most), math.isqrt(len(pool)))
        ranges = [pool[start : start + size] for start in range(0, len(pool), size)]
        return [_group(folder, each, f"{each[0].label} … {each[-1].label}") for each in ranges]
    groups = [_group(folder, members, _label_of(members, degrees)) for members in linked]
    placed = set(itertools.chain(*linked))
    others = [entry for entry in pool if entry not in placed]
    return [*groups, *([_group(folder, others, f"{len(others)} others")] if len(others) > _NAMED_MEMBERS else others)]


def _communities(pool: list[FolderItem], weights: Weights) -> tuple[list[list[FolderItem]], Counter[FolderItem]]:
    """Return the Louvain communities by imports and shared first words, and how linked each entry is."""
    import networkx

    position = {entry: at for at, entry in enumerate(pool)}
    ties: Counter[tuple[int, ...]] = Counter()
    degrees: Counter[FolderItem] = Counter()
    for pair, weight in weights.items():
        if all(entry in position for entry in pair):
            ties[tuple(sorted(position[entry] for entry in pair))] += math.isqrt(weight)
            degrees.update(pair)
    by_word = defaultdict(list)
    for at, entry in enumerate(pool):
        by_word[next((word for word in parts(entry.label) if word != "test"), "")].append(at)
    for alike in by_word.values():
        for distance in range(1, _NEIGHBOURS_BY_NAME + 1):
            ties.update(dict.fromkeys(zip(alike, alike[distance:], strict=False), 3))
    graph = networkx.Graph()
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in sorted(ties.items()))
    found = networkx.community.louvain_communities(graph, seed=0)
    return [[pool[at] for at in community] for community in sorted(map(sorted, found))], degrees


def _label_of(members: Sequence[FolderItem], degrees: Counter[FolderItem]) -> str:
    central = sorted(members, key=lambda entry: (entry.label.startswith("__"), -degrees[entry]))[:_NAMED_MEMBERS]
    names = ", ".join(entry.label.rpartition(".")[0] or entry.label for entry in central)
    return f"{names} +{len(members) - len(central)}" if len(members) > len(central) else names


def _group(folder: str, members: Sequence[FolderItem], label: str) -> FolderItem:
    is_test = all(member.test for member in members)
    return members[0] if len(members) == 1 else FolderItem("group", folder, label, is_test, members)
