"""Cut out the function bodies that hold no definition or import. They are most of the code, and so of the parse."""

import re

_STRING = (
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|\Z)|"(?:[^"\\\n]++|\\.)*+"|'''
    r"""'''(?:[^'\\]++|\\.|'(?!''))*+(?:'''|\Z)|'(?:[^'\\\n]++|\\.)*+'"""
)
_COMMENT = r"#[^\n]*+"
_REST_OF_LINE = rf"""(?:[^\n"'#\\]++|{_STRING}|{_COMMENT}|\\.)*+\n"""
_BLANK_LINES = r"(?:[ \t]*+\n)*+"
_IN_BRACKETS = rf"""[^()"'#]++|{_STRING}|{_COMMENT}"""
_PARAMETERS = rf"\((?:{_IN_BRACKETS}|\((?:{_IN_BRACKETS}|\((?:{_IN_BRACKETS})*+\))*+\))*+\)"
_DEF = r"(?:async )?def "

_UP_TO_FUNCTION = re.compile(rf"(?:(?![ \t]*+{_DEF}){_REST_OF_LINE})*+", re.DOTALL)
_ONE_LINE = re.compile(rf"{_REST_OF_LINE}|[^\n]*+\n?", re.DOTALL)
_FUNCTION = re.compile(
    rf"(?P<indent>[ \t]*+){_DEF}\w++{_PARAMETERS}[^\n:#]*+:[ \t]*+(?:{_COMMENT})?\n"
    rf"(?:(?:[ \t]*+(?:{_COMMENT})?\n)*+(?P=indent)[ \t]++[rRuU]?(?={_STRING}){_REST_OF_LINE})?+"  # the docstring stays
    rf"(?P<body>(?:{_BLANK_LINES}(?P=indent)[ \t]++(?!{_DEF}|class ){_REST_OF_LINE})++)"
    rf"(?={_BLANK_LINES}(?!(?P=indent)[ \t])(?:[ \t]*+{_COMMENT}\n{_BLANK_LINES})*+(?!(?P=indent)[ \t])"
    rf"[ \t]*+(?P<next_definition>{_DEF}|class |@|\Z)?)",
    re.DOTALL,
)
_INDENT = re.compile(r"^[ \t]+(?=[^\s#])", re.MULTILINE)


def fold(text: str) -> str:
    """Return the text with each such body as blank lines and a last `0`, so that every line keeps its number."""
    pieces: list[str] = []
    copied = position = 0
    while position < len(text):
        position = _end(_UP_TO_FUNCTION, text, position)
        function = _FUNCTION.match(text, position)
        if function is None:
            position = _end(_ONE_LINE, text, position)
            continue
        body, position = function["body"], function.end()
        indent = _INDENT.search(body)
        # A line inside brackets may stand further left, and so look like the end of the body.
        if indent and "import" not in body and (function["next_definition"] is not None or _is_balanced(body)):
            pieces += (text[copied : function.start("body")], "\n" * (body.count("\n") - 1), indent[0], "0\n")
            copied = position
    return "".join(pieces) + text[copied:]


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _is_balanced(code: str) -> bool:
    return all(code.count(opening) == code.count(closing) for opening, closing in ("()", "[]", "{}"))
