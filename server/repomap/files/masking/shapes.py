"""Tell a credential from the other things that stand where one could: references, names, labels and options."""

import re
from enum import IntEnum


class Proof(IntEnum):
    """How much a value must look like a credential to be masked. The weaker its surroundings, the more."""

    LITERAL = 0  # anything but a reference, an option or a sentence
    NOT_A_NAME = 1  # nor a spelling of its own key, as in `PASSWORD = "user_password"`
    PASSWORD_LIKE = 2  # `hunter2`
    RANDOM = 3  # `q8Zt3kLw`
    LONG_RANDOM = 4


JUDGED_CHARS = 300  # of a value; the rest is masked or kept with them

_LONG_CHARS = 12
_LEAST_RANDOM_LETTERS = 16  # fewer, without digits, cannot be told from a name
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PIECE = re.compile(r"[^-_./:,|\\\s]{8,}")
_TWO_NUMBERS = re.compile(r"\d[^\dA-Za-z]*+[A-Za-z]\D*+\d")
_SPOKEN_WORD = re.compile(r"[A-Z]?(?=[a-z]{0,2}[aeiouy])[a-z]{3,}")
_HEX_GROUPS = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{24}", re.IGNORECASE)
_PASSWORD_LIKE = re.compile(r"(?=.*[A-Za-z])(?=.*(?:\d|\w[!@#$%^&+]))[!-~]{6,}|[a-z-]{16,}")
_CREDENTIAL_WORD = re.compile(r"pass(?:w|phrase)|secret|token|credential|\bkey\b|api.?key", re.IGNORECASE)
_OPTIONS = (
    "true|false|yes|no|on|off|null|nil|none|undefined|empty|unset|auto|default|enabled|disabled|required|optional"
    "|always|never|read|write|inherit|include|omit|same-origin|str|string|text|int|integer|number|bool|boolean"
    "|object|array|hashed|encrypted|nullable|bearer|basic|prompt|redacted|masked|hidden|todo"
)
_PLACEHOLDER = r"[\W_]*|[xX]{3,}|.?|<[^<>]*>|\[[A-Z_ ]+\]|%\w+%|@[\w.]+@|__\w+__|(?i:your[-_ ][-_ a-z]*)"
_REFERENCE = (
    r"\$(?:[A-Z_][A-Z0-9_]*|\d|[a-z_][A-Za-z_.]*\d?|env:\w+)|\$\(.*|`.*`|(?:ENC|DPAPI)[\[(].*|%env\(.*|ref\+\S*"
    r"|(?:env|file|vault|arn|ssm|secret|classpath|keyring)[:(]\S*|[a-z][a-z0-9+.-]*://\S*"
    r"|(?=.*(?:PASS|PWD|SECRET|TOKEN|KEY|URL))[A-Z]+(?:_(?:[A-Z]+\d?|\d{1,3}))+"
)
_PLACE_IN_CODE = (
    r"[a-z_]+(?:\.[A-Za-z_]+)+:[A-Za-z_.]+|(?:[a-z_]+\.){2,}(?:[a-z_][A-Za-z_]*|[A-Z]\w*)"
    r"|[A-Za-z]+(?:(?:::|\\+)[A-Za-z]+){2,}|[\w\\]+Controller[@#]\w+"
)
_VALIDATION_RULE = r"[a-z_]+:[\d,]+|[a-z_]+(?::[\w,.]+)?(?:\|[a-z_]+(?::[\w,.]+)?)+"
_VERSION = r"[~^<>=v ]*\d+\.[\dx*]+(?:\.[\dx*]+(?:[-+(]\S+)?)?|[~^<>=]+ ?\d[\d. <>=|^~x]*|workspace:.*|latest"
_REGULAR_EXPRESSION = r".*(?:\[[^\[\]]*(?:0-9|a-z|A-Z|0-7|01)[^\[\]]*\]|\\[wd][+*{]).*"
_CONCATENATION = r"""["'`] ?(?:[+&,]|\.\.?|\|\||<<).*"""  # what lies between the quotes of "password='" + typed + "'"
_NO_CREDENTIAL = re.compile(
    f"(?i:{_OPTIONS}) ?|{_PLACEHOLDER}|{_REFERENCE}|{_PLACE_IN_CODE}|{_VALIDATION_RULE}|{_VERSION}"
    f"|{_REGULAR_EXPRESSION}|{_CONCATENATION}"
)
# Colours, checksums, amounts and mail addresses mix letters with digits or signs, as passwords do.
_LOOK_ALIKE = re.compile(
    r"#[0-9A-Fa-f]{6}|sha\d+[-:].*|[\d.]+(?:px|r?em|ms|[smhd]|/[a-z]+)|[a-z][\w.+-]*@[a-z-]+(?:\.[a-z]+)+"
)
_PATH = re.compile(
    r"(?:\.{0,2}/|~/|#/|[A-Z]:\\|\$\w+/|%\w+%\\)[-\w./\\:{}<>* ]*"
    r"|[-\w./]+\.(?:pem|key|crt|json|ya?ml|txt|env|p12|jks|html|[jt]sx?|py|php|png|svg)"
)
_INTERPOLATION = re.compile(
    r"[$#]\{[^{}]*+\}|\{\{[^{}]*+(?:\}\})?|\{%[^{}]*+\}|<[%?][^<>]*+>|%\(\w+\)s|\\\([\w.]+\)"
    r"|\{(?!(?:noop|PLAIN|S?SHA\d*|MD5)\})[\w.\[\]()'\"!:]*+\}"  # but not the scheme of a stored password
    r"|(?<![\w$])(?:%[sdvq]|\$[A-Z_][A-Z0-9_]*+|\$[a-z_][A-Za-z_]*+(?= |$))(?!\w)"
)
_SENTENCE_OR_COMMAND = re.compile(r".*[.:?…] ?|[A-Z][a-z']*(?:,? \w+){4}.*|.* (?:--?[a-z]|&&|\S+/|\w+\.\w+$).*", re.S)
_PHRASE = re.compile(r"[A-Z][a-z']*,? [a-z].*|.*[^\0-\x7f].*", re.DOTALL)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def is_credential(value: str, proof: Proof, key: str = "") -> bool:
    """Return whether `value`, which stands beside `key`, gives the proof that is asked for."""
    value = value[:JUDGED_CHARS]
    if proof >= Proof.PASSWORD_LIKE and (" " in value or (value.isalpha() and len(value) < _LEAST_RANDOM_LETTERS)):
        return False
    if proof >= Proof.RANDOM and not is_random(value):
        return False
    if _NO_CREDENTIAL.fullmatch(value) or (proof >= Proof.PASSWORD_LIKE and _LOOK_ALIKE.fullmatch(value)):
        return False
    if _PATH.fullmatch(value) or _INTERPOLATION.search(value):
        return is_random(_INTERPOLATION.sub(" ", value))
    if is_random(value):
        return proof < Proof.LONG_RANDOM or len(value) >= _LONG_CHARS
    if proof == Proof.PASSWORD_LIKE:
        return bool(_PASSWORD_LIKE.fullmatch(value)) and not _is_name(value, key)
    if " " in value.strip() and _is_for_people(value, proof):
        return False
    return proof == Proof.LITERAL or not _is_name(value, key)


def is_random(value: str) -> bool:
    """Return whether some part of `value` is no run of words."""
    return value.isascii() and (any(map(_is_random_piece, _PIECE.findall(value))) or bool(_HEX_GROUPS.search(value)))


def _is_random_piece(piece: str) -> bool:
    if _TWO_NUMBERS.search(piece):
        return True
    is_mixed = len(piece) >= _LEAST_RANDOM_LETTERS and piece.isalnum() and len(_WORD.findall(piece)) > 3
    return is_mixed and sum(map(len, _SPOKEN_WORD.findall(piece))) < 0.6 * len(piece)


def _is_for_people(value: str, proof: Proof) -> bool:
    """Return whether several words are a label, a message or a command, and not a passphrase."""
    if any(word[0].isalpha() and word[-1].isdigit() for word in value.split()):
        return False
    signs = bool(_PHRASE.fullmatch(value)), bool(_CREDENTIAL_WORD.search(value))
    return bool(_SENTENCE_OR_COMMAND.fullmatch(value)) or (all(signs) if proof == Proof.LITERAL else any(signs))


def _is_name(value: str, key: str) -> bool:
    """Return whether the value names a field, a header or a variable."""
    words, in_key = set(words_of(value)), set(words_of(key))
    if words <= in_key:
        return True
    if any(map(str.isdigit, words)) or not re.fullmatch(r"[\w.:-]+", value):
        return False
    if "secret" in words and "-" in value:  # as people fill in a secret that they must make up
        return False
    is_constant = value.isupper() and "_" in value
    return (
        is_constant
        or value.startswith(("X-", "x-"))
        or (len(words - in_key) == 1 and len(words) > 1 and bool(words & in_key))
    )
