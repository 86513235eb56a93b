"""Find the credentials in a text in one pass."""

from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick, Implementation

from repomap.files.masking import formats, key_names, private_keys, structures
from repomap.files.masking.dialects import Dialect
from repomap.files.masking.keyed_values import KeyedValues
from repomap.files.masking.spans import Span

# One pass finds the words at which a credential can start, and the patterns are tried only there.
_ANCHORS = (*key_names.ANCHORS, *private_keys.ANCHORS, *formats.ANCHORS)
_FINDER = AhoCorasick(_ANCHORS, implementation=Implementation.DFA)


def credentials_in(text: str, dialect: Dialect) -> Iterator[Span]:
    """Yield the credentials in no order. They may overlap."""
    yield from structures.credentials_in(text, dialect)
    keyed_values = KeyedValues(text, dialect)
    lower = text.encode(errors="replace").lower().decode()  # str.lower() can change the length
    read_to: dict[str, int] = {}  # no stretch is read twice for one anchor, which keeps the time linear
    for number, start, _ in _FINDER.find_matches_as_indexes(lower, overlapping=True):
        anchor = _ANCHORS[number]
        if number < len(key_names.ANCHORS):
            yield from keyed_values.around(start)
        elif start >= read_to.get(anchor, 0):
            is_key = anchor in private_keys.ANCHORS
            for span in private_keys.key_at(text, start) if is_key else formats.credential_at(text, start, anchor):
                read_to[anchor] = span.end
                yield span
