"""Read the value at a place in a text, and say which parts of it are credentials."""

import bisect
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from repomap.files.masking import literals
from repomap.files.masking.dialects import Dialect
from repomap.files.masking.shapes import JUDGED_CHARS, Proof, is_credential
from repomap.files.masking.spans import Span

_LONGEST_WRAPPED_CHARS = 8_000
_STRING_PREFIX = re.compile(r"""\s{0,80}+(?:[bfruFRBUL@N]{1,2}#*|u8|~[sS]|\$(?='))?(?=\\?["'`])""")
_WRAPPER = re.compile(
    r"(?:\\\n|\s{0,80}+(?:\(|ConvertTo-SecureString (?:-String )?|(?:new |[\w.:]{0,40}?)"
    r"(?:Secret\w*|\[\]byte|bytes|str|String(?:::from)?|Some|Buffer\.from|decode|[hH]ash\w*|Hash::make|bcrypt"
    r"|make_password|sensitive)\((?<!get\w{6}\())){1,3}"
)
_END_OF_A_STRING = re.compile(r"""["'`](?:[\s,;)]|[+.][ $a-z])""")
_DOCSTRING = re.compile(r"""\n\s{0,80}+r?(?:"{3}|'{3})""")
_QUOTE = re.compile(r"""["'`]""")
_JOINED = re.compile(r"[ \t]*+[+.]?[ \t\\]*+\n?[ \t]*+[+.]?[ \t]*+")
_FALLBACK = re.compile(
    r"[^\n;]{0,160}?(?:\|\||\?\?|\?:|\bor |\bdefault(?: ?[=:(]| )"
    r"""|(?i:env|environ\.get|ENV\.fetch)\(\s{0,80}+["']\w+["'],)"""
)
_ALTERNATIVE = re.compile(r"[^\n;]{0,160}?(?:\belse| :) ")
_EARLIER_TARGET = re.compile(r"\s*[\w.]+, ")  # `user, password = "…", "…"`
_EARLIER_VALUE = re.compile(r"[^\n,(]{1,160}+, ")
_BRACKETED_STRING = re.compile(r"(?:\[\[|%[qQ]?[({])(?P<body>[^\])},\"'\n]{1,200}+)(?:\]\]|[)}])")
_CALLEE = re.compile(r"(?:new |&)?[\w.:\[\]!]{0,80}?(?=[(\[{](?![\]{]))")
_OWN_VALUE = re.compile(r"""(?i)\b(?:value|default|plain(?:text)?)["']?\s*+(?:=>|[:=])?\s*+\Z""")
_ENTRY_START = re.compile(
    r"""[ \t]*+(?P<comment>[#;]++[ \t]*+)?(?:[-*+][ \t]++)?(?:export |set |ENV |ARG |\*\*)?(?:["'](?://\S*:)?)?"""
)
_YAML_PROPERTIES = re.compile(r"(?:(?:&[\w-]++|!!\w++)[ \t]++){0,2}")
_YAML_REFERENCE = re.compile(r"[*&][\w-]++(?=\s|\Z)|![\w!]++[ \t]++[^\s#]")
_REST_OF_LINE = re.compile(r"\S(?:\\\n|[ \t]*+(?!(?<=\s)#)\S)*+")
_FURTHER_LINE = re.compile(r"\n[ \t]++[^\s#:-][^\n:]*+(?!:)")
_LINE_END = re.compile(r"[ \t]*+(?:#[^\n]*+)?(?:\n|\Z)")
_WORD = re.compile(
    r"""(?:\$\{[^{}\n]*+\}|\{\{|(?<![\w/])<[^<>/\n]*+>|\\ (?=\w)|[^\s"'`\\;,)\]}<&${]++|[${]"""
    r"""|[;,)\]}<&](?=[\w!@#$%^&*(])(?![\w ]{1,30}=))++"""
)
_QUERY_VALUE = re.compile(r"""[^\s"'`\\&#<>)]++""")
_CONNECTION_VALUE = re.compile(r"""[^\n"'`\\;<]++""")
_BRACED_VALUE = re.compile(r"\{([^{}\n]{1,200}+)\}")  # as ODBC quotes it
_NUMBER = re.compile(r"\d{4,}+(?![\w.-])")
_ELEMENT_TEXT = re.compile(r"(?<=CDATA\[)(?:[^\]]|\](?!\]>))++|(?:[^<\s]|\s++(?!<))++(?=\s*+(?:</|<?\Z))")
_VARIABLE_DEFAULT = re.compile(r"\$\{[\w.-]++:?[-=:](?P<default>[^{}]++)\}")
_UP_TO_BRACE = re.compile(r"""-?["']?(?P<default>(?![?+])[^{}\n"']{1,400}+)["']?\}""")
_EXPRESSION = re.compile(
    r"[A-Za-z_$][\w.:>$-]*+[(\[].*[)\]][,;]?|[A-Za-z_]++(?:\.[A-Za-z_]\w*+)++[(\[].*"
    r"|(?:self|this|process|os|var|local|data|settings)\..*"
)
_SECTION_END = re.compile(r"\n\[|\Z")


class Key(NamedTuple):
    name: str
    start: int
    before: str  # on its line
    proof: Proof  # that its value needs
    proof_of_members: Proof

    def needing(self, proof: Proof) -> "Key":
        return self._replace(proof=max(self.proof, proof))


class ValueReader:
    """Reads forward only. No value is judged by more than its start, and none is read twice, so time is linear."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self._text, self._syntax = text, dialect.syntax
        self._masked_to = 0
        self._members_read_to = 0
        self._long_text_read_to = 0

    def assigned(self, key: Key, at: int, operator: str) -> Iterator[Span]:
        """Yield the credentials in whatever follows an `=` or a `:`."""
        text = self._text
        if self._syntax == "yaml":
            at = _end_of(_YAML_PROPERTIES, text, at)
        is_at_line_end = bool(_LINE_END.match(text, at, at + JUDGED_CHARS))
        if operator == " = " and _EARLIER_TARGET.fullmatch(key.before):
            at = _end_of(_EARLIER_VALUE, text, at)
        if _END_OF_A_STRING.match(text, at) and (key.before + operator).count(text[at]) % 2:  # "password=" + typed
            return
        if self._syntax == "code" and operator.strip() == ":" and _DOCSTRING.match(text, at):  # `class ApiKey:`
            return
        start = _end_of(_WRAPPER, text, at)
        if (self._syntax in ("code", "json") or not is_at_line_end) and self._string_at(start):
            yield from self.string(key, start)
            if alternative := _ALTERNATIVE.match(text, at):
                yield from self.string(key.needing(Proof.PASSWORD_LIKE), alternative.end())
        elif self._syntax == "code" and (bracketed := _BRACKETED_STRING.match(text, at)):
            yield from self._judged(key, Span(*bracketed.span("body")))
        elif heredoc := literals.HEREDOC.match(text, at):
            if at >= self._long_text_read_to:
                yield from self._long_text(key, literals.heredoc_body(text, heredoc))
        elif self._syntax != "code" and (block := literals.BLOCK_SCALAR.match(text, at, at + JUDGED_CHARS)):
            if at >= self._long_text_read_to:
                end = literals.block_end(text, block.end() - 1, len(key.before.rstrip("\"'")))
                yield from self._long_text(key, Span(min(block.end(), end), end))
        elif is_at_line_end:
            if self._syntax not in ("code", "json", "shell") and _ENTRY_START.fullmatch(key.before):
                yield from self._indented_members(key, at)
        else:
            yield from self._expression(key, at)
            yield from self._bare(key, at, operator)

    def string(self, key: Key, at: int) -> Iterator[Span]:
        """Yield a string that is a credential, and the strings that are joined to it."""
        string = self._string_at(at)
        if not string or not (spans := list(self._judged(key, Span(*string.span("body"))))):
            return
        if string["close"] or spans[0] != Span(*string.span("body")):
            yield from spans
        elif self._syntax == "code" and _QUOTE.search(string["body"]) and len(string[0]) < JUDGED_CHARS - 1:
            return  # the quote stands inside another string, which has ended since
        else:  # it is long, goes on in the next line, or is still being typed
            string = literals.STRING.match(self._text, string.start()) or string
            end = string.end("body")
            if not string["close"] and self._syntax not in ("code", "prose"):
                end = max(end, self._text.find(string["open"], end, end + _LONGEST_WRAPPED_CHARS))
            yield from self._masked(Span(string.start("body"), end))
        while string["close"] and self._syntax == "code":
            joined = _end_of(_JOINED, self._text, string.end())
            string = literals.STRING.match(self._text, joined)
            if not (string and string["close"] and is_credential(string["body"], key.proof)):
                return
            yield from self._masked(Span(*string.span("body")))

    def word(self, key: Key, at: int, *, is_scalar: bool = False) -> Iterator[Span]:
        yield from self._unquoted(key, at, _WORD, "'" if is_scalar and self._syntax == "yaml" else "")

    def element(self, key: Key, at: int) -> Iterator[Span]:
        yield from self._unquoted(key, at, _ELEMENT_TEXT, is_markup=True)

    def default_of_variable(self, key: Key, at: int) -> Iterator[Span]:
        if found := _UP_TO_BRACE.match(self._text, at):
            yield from self._judged(key, Span(*found.span("default")))

    def members(self, key: Key, at: int) -> Iterator[Span]:
        """Yield the credentials among the strings in the brackets that open at `at`."""
        if at < self._members_read_to:
            return
        strings, self._members_read_to = literals.strings_in_brackets(self._text, at)
        for string in strings:
            is_own = _OWN_VALUE.search(self._text, max(0, string.start() - 24), string.start())
            if is_credential(string["body"], key.proof if is_own else key.proof_of_members, key.name):
                yield Span(*string.span("body"))

    def section(self, key: Key, at: int) -> Iterator[Span]:
        if at >= self._members_read_to and (end := _SECTION_END.search(self._text, at)):
            yield from self._scalars(key, at, end.start())

    def _indented_members(self, key: Key, at: int) -> Iterator[Span]:
        if at >= self._members_read_to:
            yield from self._scalars(key, at, literals.block_end(self._text, at, len(key.before.rstrip("\"'"))))

    def _scalars(self, key: Key, start: int, end: int) -> Iterator[Span]:
        self._members_read_to = end
        for name, span in literals.scalars_in(self._text, start, end):
            is_alone = not self._text[start : span.start].strip(" \t\n\"'") if span.start - start < 80 else False
            proof = key.proof if is_alone or _OWN_VALUE.fullmatch(name) else key.proof_of_members
            if is_credential(self._text[span.start : span.end], proof, key.name):
                yield span if self._syntax == "yaml" else span._replace(quote='"' * (self._syntax == "json"))

    def _long_text(self, key: Key, span: Span) -> Iterator[Span]:
        self._long_text_read_to = span.end
        value = self._text[span.start : span.end].strip()
        is_many_lines = "\n" in value and key.proof == Proof.LITERAL
        if is_many_lines or is_credential("".join(map(str.strip, value.split("\n"))), key.proof, key.name):
            yield from self._masked(span)

    def _expression(self, key: Key, at: int) -> Iterator[Span]:
        """Yield the credentials in a call or a collection, and the default of a value that is looked up."""
        if fallback := _FALLBACK.match(self._text, at):
            is_own = "," not in fallback[0][:-1] or "(" in fallback[0].partition(",")[0]
            yield from self.string(key.needing(Proof.NOT_A_NAME if is_own else Proof.RANDOM), fallback.end())
        if (callee := _CALLEE.match(self._text, at)) and (self._syntax == "code" or not callee[0]):
            yield from self.members(key, callee.end())

    def _bare(self, key: Key, at: int, operator: str) -> Iterator[Span]:
        """Yield a value without quotes. Where it ends depends on what holds it: a URL, a line, a sentence."""
        text, syntax = self._text, self._syntax
        is_quoted_key = operator[0] in "\"'"
        starts_string = key.before.endswith(("'", '"')) and not is_quoted_key
        entry = None if starts_string else _ENTRY_START.fullmatch(key.before)
        is_in_list = key.before.rstrip().endswith(";") and syntax != "shell" and not entry  # `Server=db;Password=…`
        if is_in_list and (braced := _BRACED_VALUE.match(text, at)):
            yield from self._judged(key.needing(Proof.PASSWORD_LIKE), Span(*braced.span(1)))
        elif text.startswith(("{", "["), at) and (syntax != "config" or text.startswith("{{", at)):
            return
        elif operator == "=" and key.before.endswith(("?", "&", "&amp;")):
            yield from self._unquoted(key.needing(Proof.NOT_A_NAME), at, _QUERY_VALUE)
        elif operator == "=" and (is_in_list or (starts_string and syntax != "code")):
            yield from self._unquoted(key, at, _CONNECTION_VALUE)
        elif syntax == "json" and (entry or is_quoted_key):
            yield from self._unquoted(key, at, _NUMBER, '"')
        elif syntax == "yaml" and ":" in operator and _YAML_REFERENCE.match(text, at):
            return
        elif syntax in ("yaml", "config") and entry and not entry["comment"]:
            is_scalar = syntax == "yaml" and operator.rstrip(" \t").endswith(":") and operator[-1] != ":"
            for span in self._unquoted(key, at, _REST_OF_LINE, "'" * is_scalar):
                yield from self._with_further_lines(key, span) if span.quote else [span]
        elif syntax == "yaml" and ": " in operator and key.before.rstrip(" \"'").endswith(("{", ",")):
            yield from self._unquoted(key, at, _WORD, "'" * ("{" in key.before))
        else:
            is_sure = self._is_variable(key, operator) or (entry and self._is_setting(at, operator))
            yield from self._unquoted(key if is_sure else key.needing(Proof.PASSWORD_LIKE), at, _WORD)

    def _is_variable(self, key: Key, operator: str) -> bool:
        """Return whether this is `PASSWORD=…` as a shell or libpq reads it, and not a function's argument."""
        return operator == "=" and (self._syntax != "code" or key.name.isupper() or "user=" in key.before)

    def _is_setting(self, at: int, operator: str) -> bool:
        """Return whether a key that starts its line is followed by one word, and that is no expression."""
        if self._syntax == "code" or (self._syntax == "prose" and ":" not in operator):
            return False
        limit = at + JUDGED_CHARS
        return bool(_LINE_END.match(self._text, _end_of(_WORD, self._text, at, limit), limit))

    def _with_further_lines(self, key: Key, scalar: Span) -> Iterator[Span]:
        """Yield a plain scalar of YAML with the indented lines that go on with it."""
        if _FURTHER_LINE.match(self._text, scalar.end):
            scalar = scalar._replace(end=literals.block_end(self._text, scalar.end, len(key.before)))
        yield from self._masked(scalar)

    def _unquoted(
        self, key: Key, at: int, pattern: re.Pattern[str], quote: str = "", *, is_markup: bool = False
    ) -> Iterator[Span]:
        found = pattern.match(self._text, at, at + JUDGED_CHARS) if at >= self._masked_to else None
        if not found or self._is_computed(found[0], is_scalar=bool(quote)):
            return
        if found[0].isdigit() and not _is_numeric_secret(key, found[0]):
            return
        for span in self._judged(key, Span(*found.span(), quote)):
            if self._syntax != "code" or is_markup or self._is_in_comment_or_string(at):
                is_cut = span.end >= at + JUDGED_CHARS - 1
                yield from self._masked(span._replace(end=_end_of(pattern, self._text, at)) if is_cut else span)

    def _is_computed(self, value: str, *, is_scalar: bool) -> bool:
        if self._syntax == "shell" and value.startswith("$"):
            return not _VARIABLE_DEFAULT.fullmatch(value)
        return not is_scalar and bool(_EXPRESSION.fullmatch(value))

    def _judged(self, key: Key, span: Span) -> Iterator[Span]:
        if default := _VARIABLE_DEFAULT.fullmatch(self._text, span.start, span.end):
            span = Span(*default.span("default"))
        if is_credential(self._text[span.start : span.end], key.proof, key.name):
            yield span

    def _masked(self, span: Span) -> Iterator[Span]:
        self._masked_to = max(self._masked_to, span.end)
        yield span

    def _string_at(self, at: int) -> re.Match[str] | None:
        prefix = _STRING_PREFIX.match(self._text, at) if at >= self._masked_to else None
        return prefix and literals.STRING.match(self._text, prefix.end(), prefix.end() + JUDGED_CHARS)

    def _is_in_comment_or_string(self, at: int) -> bool:
        stretches = self._comments_and_strings
        following = bisect.bisect(stretches, (at, 0))
        return following > 0 and at < stretches[following - 1][1]

    @cached_property
    def _comments_and_strings(self) -> list[tuple[int, int]]:
        return literals.comments_and_strings(self._text)


def _is_numeric_secret(key: Key, digits: str) -> bool:
    """Return whether a number can be the credential, and not a count or a switch."""
    return key.proof <= Proof.NOT_A_NAME and len(digits) >= 4


def _end_of(pattern: re.Pattern[str], text: str, start: int, limit: int | None = None) -> int:
    found = pattern.match(text, start, limit or len(text))
    return found.end() if found else start
