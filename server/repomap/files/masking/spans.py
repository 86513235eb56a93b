"""Where a credential lies in a text."""

from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    quote: str = ""  # put around the mask where bare asterisks would not parse, as in YAML
    continues: bool = False  # it is a further line of the credential before it
