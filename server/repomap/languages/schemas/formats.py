"""What each schema language declares.

Patterns serve better than grammars here: SQL has a dialect for each database, and all of them declare names alike.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from repomap.languages.model import SymbolKind
from repomap.languages.schemas.http_rules import routes_of

TOP = "top"


class Rule(NamedTuple):
    """One form of declaration. Its pattern has the group `name`, and may have `owner` and `start`."""

    kind: SymbolKind | None  # None for a statement that only holds declarations, and is their owner
    pattern: str
    within: str = TOP  # the scopes in which it can stand
    scope: str = ""  # what its members stand in: at the depth of brackets where the pattern ends
    owner: str = ""  # goes before the group of that name
    end: str = ""  # in place of the format's
    routes: Callable[[str], str] | None = None  # reads them from the declaration's text


class Format(NamedTuple):
    not_code: str  # comments and strings
    end: str  # of a declaration, outside its brackets
    rules: tuple[Rule, ...]
    flags: re.RegexFlag = re.MULTILINE
    imports: str = ""


_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_BLOCK_COMMENT = r"/\*[\s\S]*?(?:\*/|\Z)"
_LINE_START = r"^[ \t]*+(?P<start>)"
_NAME = r"(?P<name>[^\W\d]\w*+)"

_SQL_PART = r'(?:[^\W\d][\w$\u0300-\u036f]*+|"[^"\n]++"|`[^`\n]++`|\[[^]\n]++\])'
_SQL_NAME = rf"(?:IF\s++(?:NOT\s++)?EXISTS\s++)?(?:{_SQL_PART}\.){{0,3}}+(?P<name>{_SQL_PART})"
_CREATE = (
    r"\bCREATE\s++(?:(?:OR\s++\w++|(?:DEFINER|ALGORITHM)\s*+=\s*+\S++|SQL\s++SECURITY\s++\w++|GLOBAL|LOCAL|TEMP\w*+"
    r"|UNLOGGED|FOREIGN|VIRTUAL|EXTERNAL|TRANSIENT|SECURE|MATERIALIZED|RECURSIVE|UNIQUE|\w*CLUSTERED|FULLTEXT|SPATIAL"
    r"|CONSTRAINT)\s++){0,6}"
)
_NO_COLUMN = (
    r"(?!(?:CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|EXCLUDE|LIKE|FULLTEXT|SPATIAL|PERIOD\s++FOR|PARTITION|GENERATED)\b"
    rf"|(?:KEY|INDEX)\b\s*+(?:{_SQL_PART}\s*+)?\(\s*+\D)"
)
_SQL_END = r";|\n(?=[ \t]*+(?:CREATE\b|ALTER\s++TABLE\b|GO$))"

FORMATS = {
    "sql": Format(
        # A function's body is left out, but not a DO block, in which migrations create things.
        rf"--.*|^#.*|{_BLOCK_COMMENT}|'(?:[^'\\]|\\'(?![,;)\s])|\\\\?)*+'?|(?<=\bAS\s)\s*+(\$\w*+\$)[\s\S]*?(?:\1|\Z)",
        _SQL_END,
        (
            Rule("struct", rf"{_CREATE}TABLE\s++{_SQL_NAME}\s*+\(", scope="table"),
            Rule("struct", rf"{_CREATE}(?:TABLE|VIEW)\s++{_SQL_NAME}"),
            Rule("function", rf"{_CREATE}(?:FUNCTION|PROC(?:EDURE)?|TRIGGER)\s++{_SQL_NAME}"),
            Rule("type", rf"{_CREATE}(?:TYPE|DOMAIN)\s++{_SQL_NAME}"),
            Rule("variable", rf"{_CREATE}(?:INDEX|SEQUENCE|POLICY)\s++(?:CONCURRENTLY\s++)?+(?!ON\b){_SQL_NAME}"),
            Rule("module", rf"{_CREATE}SCHEMA\s++{_SQL_NAME}"),
            Rule("struct", rf"\bALTER\s++TABLE\s++(?:IF\s++EXISTS\s++)?\S++\s++RENAME\s++TO\s++{_SQL_NAME}"),
            Rule(None, rf"\bALTER\s++TABLE\s++(?:IF\s++EXISTS\s++)?(?:ONLY\s++)?{_SQL_NAME}", scope="alter"),
            Rule("property", rf"(?<=[(,])\s*+(?P<start>){_NO_COLUMN}(?P<name>{_SQL_PART})", "table", end=","),
            Rule(
                "property",
                rf"\b(?:ADD\s++(?:COLUMN\s++|{_NO_COLUMN})|RENAME\s++(?:COLUMN\s++)?{_SQL_PART}\s++TO\s++){_SQL_NAME}",
                "alter",
                end=f",|{_SQL_END}",
            ),
        ),
        re.MULTILINE | re.IGNORECASE,
    ),
    "prisma": Format(
        rf"//.*|{_BLOCK_COMMENT}|{_STRING}",
        r"\n",
        (
            Rule("struct", rf"{_LINE_START}(?:model|view|type) ++{_NAME}\s*+\{{", scope="model"),
            Rule("enum", rf"{_LINE_START}enum ++{_NAME}\s*+\{{", scope="enum"),
            Rule("variable", rf"{_LINE_START}(?:datasource|generator) ++{_NAME}\s*+\{{"),
            Rule("property", rf"{_LINE_START}{_NAME}", "model"),
            Rule("constant", rf"{_LINE_START}{_NAME}", "enum"),
        ),
    ),
    "protobuf": Format(
        rf"//.*|{_BLOCK_COMMENT}|{_STRING}|'[^'\n]*+'?",
        r";|(?<=\})",
        (
            Rule("struct", rf"\bmessage\s++{_NAME}\s*+\{{", f"{TOP} message", "message"),
            Rule("enum", rf"\benum\s++{_NAME}\s*+\{{", f"{TOP} message", "enum"),
            Rule("interface", rf"\bservice\s++{_NAME}\s*+\{{", scope="service"),
            Rule(None, r"\b(?:oneof|extend)\s++[\w.]++(?P<name>)\s*+\{", f"{TOP} message", "message"),
            Rule("method", rf"\brpc\s++{_NAME}", "service", routes=routes_of),
            Rule(
                "property",
                rf"(?<=[;{{}}])\s*+(?P<start>)(?!option\b)[\w.][\w.<>, \t]{{0,200}}?[\s>]\s*+{_NAME}\s*+=\s*+\d",
                "message",
            ),
            Rule("constant", rf"(?<=[;{{}}])\s*+(?P<start>){_NAME}\s*+=", "enum"),
        ),
        imports=r"""^[ \t]*+import\s++(?:public\s++|weak\s++)?["']([^"'\n]++)""",
    ),
    "graphql": Format(
        rf'#.*|"""[\s\S]*?(?:"""|\Z)|{_STRING}',
        r"\n|,",
        (
            Rule("struct", rf"{_LINE_START}(?:type|input) ++{_NAME}(?:[^{{}}\n]|\n(?!\w)){{0,500}}+\{{", scope="type"),
            Rule("interface", rf"{_LINE_START}interface ++{_NAME}(?:[^{{}}\n]|\n(?!\w)){{0,500}}+\{{", scope="type"),
            Rule(
                "impl", rf"{_LINE_START}extend ++(?:type|input|interface) ++{_NAME}[^{{}}]{{0,500}}+\{{", scope="type"
            ),
            Rule("enum", rf"{_LINE_START}(?:extend ++)?enum ++{_NAME}[^{{}}]{{0,500}}+\{{", scope="enum"),
            Rule("type", rf"{_LINE_START}(?:scalar|union|type) ++{_NAME}", end=r"\n(?![ \t]*+[|=])"),
            Rule("macro", rf"{_LINE_START}directive ++@{_NAME}"),
            Rule("function", rf"{_LINE_START}(?:query|mutation|subscription|fragment) ++{_NAME}", end=r"(?<=\})"),
            Rule("method", rf"(?<![@\w]){_NAME}(?=[ \t]*+\()", "type"),
            Rule("property", rf"(?<![@\w]){_NAME}[ \t]*+:", "type"),
            Rule("constant", rf"(?<![@\w]){_NAME}", "enum"),
        ),
    ),
    "terraform": Format(
        # The labels of a block are strings too, but hold no bracket and no comment.
        rf'<<-?(\w++)\n[\s\S]*?(?:^[ \t]*+\1$|\Z)|(?P<code>"[\w-]*+")|(?:#|//).*|{_BLOCK_COMMENT}'
        r'|"(?:\$\{[^{}\n]*+\}|[^"\\\n]|\\.)*+"?',
        r"\n",
        (
            Rule("struct", rf'{_LINE_START}resource ++"?(?P<owner>[\w-]++)"? ++"?(?P<name>[\w-]++)"? *+\{{'),
            Rule("struct", rf'{_LINE_START}data ++"?(?P<owner>[\w-]++)"? ++"?(?P<name>[\w-]++)"? *+\{{', owner="data"),
            Rule("module", rf'{_LINE_START}module ++"?(?P<name>[\w-]++)"? *+\{{', owner="module"),
            Rule("variable", rf'{_LINE_START}variable ++"?(?P<name>[\w-]++)"? *+\{{', owner="var"),
            Rule("constant", rf'{_LINE_START}output ++"?(?P<name>[\w-]++)"? *+\{{', owner="output"),
            Rule(None, rf"{_LINE_START}(?P<name>local)s *+\{{", scope="locals"),
            Rule("constant", r"(?<![\w.-])(?P<name>[\w-]++) *+=(?![=>])", "locals"),
        ),
    ),
}
