"""Find the value that belongs to a name such as `password`, in the many ways that files join the two."""

import re
from collections.abc import Iterator

from repomap.files.masking.dialects import Dialect
from repomap.files.masking.key_names import judge_name
from repomap.files.masking.shapes import Proof
from repomap.files.masking.spans import Span
from repomap.files.masking.value_reader import Key, ValueReader

_NAME = re.compile(r"[A-Za-z0-9_.-]{0,80}+")
_CONTEXT_CHARS = 120
_CLOSER = r"""(?:\\?["'`])?"""
_TYPE = r"""(?::[ \t]*+[\w&'<>|?. \[\]]{1,40}?|[ \t]++(?:string|\[\]byte)|\[\w*\]|[ \t]*+\{ get;[\w; ]{0,20}\})"""
_OPERATOR = r"(?::{1,2}=|=>|<-|(?:[?+]|\|\||\?\?)?=(?![=~])|:(?![:/]))"
_VALUE_WORD = r"(?:\w{1,20}:)?(?:[Vv]alue|[Dd]efault|(?:Parameter|default|current)Value)"
_NEXT_FIELD = r"""(?:[ \t]++#[^\n]{0,200}+)?(?:,\s{0,80}+|\s{1,80}+)["']?"""
_OTHER_FIELD = r"""(?!name|key)[\w:]{1,30}["']? ?[:=] ?(?:"[^"\n]{0,100}"|[\w.-]{1,40}+)"""
_ATTRIBUTES = r"""(?: [\w:]{1,40}=["'][^"'<>]{0,80}["']){0,4}"""
# What can follow the name. Each of these is read on by the method of the same name.
_JOINTS = {
    "assignment": rf"""{_CLOSER}\]?(?:{_TYPE}[ \t]*+=(?=\s*+[\w@#]*["'`(])|\**[ \t]*+{_OPERATOR}(?:\*\*(?= ))?)""",
    "pair": rf"""{_CLOSER}(?:{_NEXT_FIELD}{_OTHER_FIELD}){{0,3}}?{_NEXT_FIELD}{_VALUE_WORD}["']? ?(?:=>|[:=])""",
    "element": r"(?:</[\w-]+>\s{0,80}<(?:(?:param-)?value|string)>"
    rf"""|["']?{_ATTRIBUTES}>(?:\s{{0,80}}<value>)?)\s{{0,80}}(?:<!\[CDATA\[)?""",
    "argument": rf"""{_CLOSER}[ \t]*+,\s{{0,80}}+(?:(?:default|fallback)\w*[=:] ?|"(?=\\"))?(?=[\w\\]?["'])""",
    "fallback": rf"""{_CLOSER}[\])]?[ \t]*+(?:\|\||\?\?|\?:|or |\{{ ?(?=["'][^"'\n]{{0,200}}["'] ?\}})"""
    r"|\.(?:unwrap_or\w*|orElse)\((?:\|_?\| )?)",
    "comparison": rf"{_CLOSER}[\])]?[ \t]*+[=!]==?",
    "members": r'"?[ \t]*+(?=[({])',
    "section": r"\](?=\n)",
    "word": r"""["'`]?(?:[ \t]++(?:is|to|was|\|)(?= ))?(?:[ \t]|\n[ \t]*+- )""",
}
_JOINT = re.compile("|".join(rf"(?P<{name}>(?:{joint})[ \t]*+)" for name, joint in _JOINTS.items()))
_VALUE_BEFORE_NAME = re.compile(
    r"""\bvalue["']?[ \t]*+[:=][ \t]*+"""
    r"""(?=(?:"[^"\n]*+"|'[^'\n]*+'|[^\n]*+),?\s*+["']?(?:name|key)["']? ?[:=] ?["']?\Z)"""
)
_LAST_KEY = re.compile(r"""\b\w++["']?[ \t:=>]*+\Z""")
_SETTER = re.compile(r"(?:.*\.)?(?:(?:set|with)\w+|password|secret|api_?key)", re.IGNORECASE)
_CALL = re.compile(r"""(?P<callee>\w*)\(\s*+\\?["']\Z""")
_SETS_OR_DEFAULTS = re.compile(r"env|define|property|default|config|setting|^put$", re.IGNORECASE)
_PAIR_WITHOUT_CALL = re.compile(r"""(?:\bset :|buildConfigField\W+String\W+)\Z""")
_OPTION = re.compile(r"--?\w")
_DIRECTIVE = re.compile(
    r"\s*(?:ENV|ARG|(?i:setenv)|setx|set(?: -\w+)?|env|\w+_param|#\s*define|\(def"
    r"|.*\bconfig(?:ure)? set|.*login \S+)\s+"
    r"|.*(?<![\w:]):"  # Clojure's keywords
)
_RUNNING_TEXT = re.compile(r"[a-z]{1,11}+[,.]? [a-z]")
_SQL_ROLE = re.compile(r"\b(?:user|role|with|login)\b", re.IGNORECASE)
_NAMED_ELEMENT = re.compile(r"""(?:<(?:\w+:)?|\b(?:name|key)=["']|<(?:name|key|param-name)>)\Z""")


class KeyedValues:
    """Is asked about each place in one text, in order, where the name of a credential may stand."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self._text, self._dialect = text, dialect
        self._values = ValueReader(text, dialect)
        self._read_to = 0

    def around(self, at: int) -> list[Span]:
        """Return the credentials that belong to the name which holds the character at `at`."""
        text = self._text
        if at < self._read_to:
            return []
        self._read_to = end = _name_end(text, at)
        joint = _JOINT.match(text, end)
        may_follow_value = text.find("value", max(0, at - _CONTEXT_CHARS), at) >= 0
        if not (joint or may_follow_value):
            return []
        start = at - _name_end(text[max(0, at - 80) : at][::-1], 0)
        if not (name := judge_name(text[start:end])):
            return []
        dialect, before = self._dialect, text[max(0, start - _CONTEXT_CHARS) : start]
        is_in_code = dialect.syntax in ("code", "prose") and dialect.proof > Proof.LITERAL
        proof = max(dialect.proof, name.in_code if is_in_code else name.in_settings)
        key = Key(text[start:end], start, before.rpartition("\n")[2], proof, max(dialect.proof, name.of_members))
        spans = list(self._value_before(key) if may_follow_value else ())
        if joint:
            spans += getattr(self, f"_{joint.lastgroup}")(key, joint)
        return spans

    def _assignment(self, key: Key, joint: re.Match[str]) -> Iterator[Span]:
        """`password = "…"`, `password: …` and their like."""
        if key.before.endswith("${") and joint[0] in (":", ":=", "="):
            yield from self._values.default_of_variable(key, joint.end())
        elif not key.before.rstrip("\"'").endswith(("? ", "case ")):  # `shown ? "password" : "text"`
            yield from self._values.assigned(key, joint.end(), joint[0])

    def _pair(self, key: Key, joint: re.Match[str]) -> Iterator[Span]:
        """`name: DB_PASSWORD`, then `value: …`."""
        yield from self._values.assigned(self._as_entry(key, joint.end()), joint.end(), joint[0])

    def _value_before(self, key: Key) -> Iterator[Span]:
        if found := _VALUE_BEFORE_NAME.search(self._text, max(0, key.start - _CONTEXT_CHARS), key.start):
            yield from self._values.assigned(self._as_entry(key, found.end()), found.end(), ": ")

    def _as_entry(self, key: Key, value_start: int) -> Key:
        """Return the key as if it stood in the place of the word `value` on the value's line."""
        line = self._text[max(0, value_start - _CONTEXT_CHARS) : value_start].rpartition("\n")[2]
        return key._replace(before=_LAST_KEY.sub("", line))

    def _element(self, key: Key, joint: re.Match[str]) -> Iterator[Span]:
        """`<password>…</password>` and `<entry key="password">…</entry>`."""
        if _NAMED_ELEMENT.search(key.before):
            is_markup = self._dialect.syntax == "code"
            yield from self._values.element(key.needing(Proof.PASSWORD_LIKE) if is_markup else key, joint.end())

    def _argument(self, key: Key, joint: re.Match[str]) -> Iterator[Span]:
        """`define("DB_PASSWORD", "…")` and `["--password", "…"]`, but not `["password", "email"]`."""
        call = _CALL.search(self._text, max(0, key.start - 60), key.start)
        callee = call["callee"] if call else ""
        is_pair = _OPTION.match(key.name) or (callee and (key.name.isupper() or _SETS_OR_DEFAULTS.search(callee)))
        is_pair = is_pair or _PAIR_WITHOUT_CALL.search(key.before)
        if (joint[0][0] in "\"'\\" or is_pair) and not _OPTION.match(self._text, joint.end() + 1):
            yield from self._values.string(key.needing(Proof.NOT_A_NAME if is_pair else Proof.RANDOM), joint.end())

    def _fallback(self, key: Key, joint: re.Match[str]) -> Iterator[Span]:
        """`env.PASSWORD || "…"`."""
        is_variable = key.name.rpartition(".")[2].isupper() or "{" in joint[0]
        proof = Proof.NOT_A_NAME if is_variable else Proof.PASSWORD_LIKE
        yield from self._values.string(key.needing(proof), joint.end())

    def _comparison(self, key: Key, joint: re.Match[str]) -> Iterator[Span]:
        yield from self._values.string(key.needing(Proof.PASSWORD_LIKE), joint.end())

    def _members(self, key: Key, joint: re.Match[str]) -> Iterator[Span]:
        """`setPassword("…")`, `login("ann", "…")` and `variable "password" { default = "…" }`."""
        if self._text[joint.end()] == "(":
            if _SETTER.fullmatch(key.name):
                yield from self._values.string(key.needing(Proof.NOT_A_NAME), joint.end() + 1)
            yield from self._values.members(key._replace(proof_of_members=max(key.proof, Proof.RANDOM)), joint.end())
        elif joint[0].startswith('"') or self._dialect.proof == Proof.LITERAL:  # or else it is a block of code
            yield from self._values.members(key, joint.end())

    def _section(self, key: Key, joint: re.Match[str]) -> Iterator[Span]:
        """The entries below `[passwords]`."""
        if key.before == "[":
            yield from self._values.section(key, joint.end())

    def _word(self, key: Key, joint: re.Match[str]) -> Iterator[Span]:
        """`--password …`, `ENV PASSWORD …`, `requirepass …`, SQL's `PASSWORD '…'` and "the password is …"."""
        syntax, link, is_option = self._dialect.syntax, joint[0].strip(" \t\n-"), bool(_OPTION.match(key.name))
        if ("\n" in joint[0] and not is_option) or (syntax == "code" and link.startswith(("'", '"', "`"))):
            return
        if not is_option and _RUNNING_TEXT.match(self._text, joint.end()):  # "the password must be"
            return
        starts_line = not key.before.strip(" \t@") and syntax in ("config", "code")
        is_directive = not link and (is_option or starts_line or _DIRECTIVE.fullmatch(key.before))
        in_a_sentence = Proof.PASSWORD_LIKE if link.strip("\"'`") or is_option else Proof.RANDOM
        if self._text.startswith(("'", '"', "`"), joint.end()):
            is_sql = not link and key.name.upper() == "PASSWORD" and _SQL_ROLE.search(key.before)
            proof = Proof.PASSWORD_LIKE if key.proof < Proof.PASSWORD_LIKE else in_a_sentence
            yield from self._values.string(
                key.needing(Proof.NOT_A_NAME if is_directive or is_sql else proof), joint.end()
            )
        elif not self._text.startswith("-", joint.end()):
            proof = Proof.NOT_A_NAME if is_directive and syntax not in ("code", "prose") else in_a_sentence
            yield from self._values.word(key.needing(proof), joint.end(), is_scalar="\n" in joint[0])


def _name_end(text: str, start: int) -> int:
    found = _NAME.match(text, start)
    return found.end() if found else start
