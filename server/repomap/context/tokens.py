"""How many tokens a text costs, without a tokenizer. benchmarks/token_estimate.py measures the error."""

import re

_SIGN = r"[!-/:-@\[-`{-~]"

# In hundredths of a token, so that the costs of lines add up exactly. Fitted by least squares to the tokenizer of
# SmolLM2, whose small vocabulary makes it dearer than most.
_COSTS = (
    (re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])"), 104),  # a word, or a part of an identifier
    (re.compile(r"(?<=[a-z]{6})[a-z]"), 5),
    (re.compile(r"(?<=[a-z]{14})[a-z]"), 35),
    (re.compile(r"(?<=[A-Z]{2})[A-Z]"), 18),
    (re.compile(r"[b-df-hj-np-tv-xz]{3}"), 36),  # a sign of abbreviations, which vocabularies lack
    (re.compile(r"[0-9]"), 100),
    (re.compile(f"{_SIGN}+"), 112),
    (re.compile(f"{_SIGN}{{2}}(?={_SIGN})"), 16),
    (re.compile(r"[\x00-\x08\n-\x1f\x7f]"), 100),
    (re.compile(r" (?=[0-9])|[ \t]{2,}"), 10),
)
_EXTRA_BYTE = 100


def hundredths(text: str) -> int:
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return sum(cost * len(pattern.findall(text)) for pattern, cost in _COSTS) + _EXTRA_BYTE * extra_bytes


def estimate_tokens(text: str) -> int:
    return -(-hundredths(text) // 100)
