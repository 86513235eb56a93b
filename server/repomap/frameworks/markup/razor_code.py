"""Turn a Razor page into the C# class that it stands for."""

import re

from repomap.frameworks.markup.brackets import end_of_brackets
from repomap.frameworks.markup.scripts import Script
from repomap.frameworks.markup.tags import OpenElements, is_void

PAGE = "RazorPage_"
_COMMENT = r"@\*(?s:.*?)(?:\*@|\Z)"
# Only its type tells whether a component's parameter is code. A chain of members hardly is text.
_PARAMETER = r'[A-Z]\w*+(?=="[A-Za-z_]\w*+(?:[?!]?\.\w++)++")'
_IN_MARKUP = re.compile(
    rf"{_COMMENT}|@@|\w@(?!\()|<(?P<closes>/?)(?P<tag>[A-Za-z][\w.:-]*+)|/?>|\""
    rf"""|(?<=\s)(?P<bound>@(?:on|bind|ref|key|attributes)[\w:-]*+|On[A-Z]\w*+|{_PARAMETER})=\"@?"""
    r"|(?P<transition>@)"
)
_IN_CODE = re.compile(
    rf"""{_COMMENT}|//.*|/\*(?s:.*?)(?:\*/|\Z)|\"\"\"(?s:.*?)(?:\"\"\"|\Z)|@\$?"(?:[^"]|"")*+"?|"(?:[^"\\\n]|\\.)*+"?"""
    r"|'(?:[^'\\\n]|\\.){1,8}'|[{}]|@|(?<![\w\])?])<(?=[A-Za-z])"
)
_IN_VALUE = re.compile(r'["(]')
_DIRECTIVE = re.compile(
    r"(?P<name>inject|model|inherits|implements|layout|page|namespace|attribute|typeparam|rendermode|addTagHelper"
    r"|removeTagHelper|tagHelperPrefix|preservewhitespace|using(?![ \t]*+\())[ \t]++(?P<rest>.*)"
)
_BLOCK = re.compile(r"(?:(?P<members>code|functions)\s*+)?\{")
_SECTION = re.compile(r"section\s++\w++")
_STATEMENT = re.compile(r"(?:if|foreach|for|while|switch|using|lock|try|do)\b")
_CONTINUATION = re.compile(r"\s*+(?:else|catch|finally)\b")
_NAME = re.compile(r"(?:await[ \t]++)?[A-Za-z_]\w*+")
_ACCESS = re.compile(r"[?!]?\.[A-Za-z_]\w*+|\??(?=[(\[])")
# These stand among the open elements: braces in code, and the two ways from markup into code.
_CODE, _BLOCK_OF_PAGE, _STATEMENT_OF_PAGE = "{", "@{", "@"


class RazorReader:
    """Markup and code nest in each other. The innermost open element says which of the two is being read."""

    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._members, self._body = Script(text), Script(text)
        self._out = self._body
        self._open = OpenElements[None]()
        self._tag, self._is_quoted = "", False  # of the opening tag that is being read
        self.tags: list[tuple[int, str]] = []
        self.directives: list[tuple[str, str]] = []
        while self._at < len(self._text):
            is_code = self._innermost() in (_CODE, _BLOCK_OF_PAGE, _STATEMENT_OF_PAGE)
            (self._read_code if is_code else self._read_markup)()

    def script(self, inherited: str) -> Script:
        """Return the class, with some more members."""
        whole = Script(self._text)
        whole.write(f"class {PAGE} {{\n{inherited}\nasync void Render_() {{\n")
        whole.extend(self._body)
        whole.write("\n}\n")
        whole.extend(self._members)
        whole.write("\n}\n")
        return whole

    def _innermost(self) -> str:
        return self._open.stack[-1][0] if self._open.stack else ""

    def _read_markup(self) -> None:
        token = _IN_MARKUP.search(self._text, self._at)
        self._at = token.end() if token else len(self._text)
        if token is None:
            return
        if token["transition"]:
            self._read_transition()
        elif token["bound"] and self._tag:
            self._read_value(is_code=not token["bound"].endswith((":event", ":format")))
        elif token[0] == '"' or token["bound"]:
            self._is_quoted = bool(self._tag) and not self._is_quoted
        elif self._is_quoted:
            return
        elif token["closes"]:
            self._close(token["tag"])
            self._at = self._text.find(">", self._at) + 1 or len(self._text)
        elif token["tag"]:
            self._tag = token["tag"]
            self._open.open(self._tag, None)
            self.tags.append((token.start("tag"), self._tag))
        elif token[0].endswith(">") and self._tag:
            if token[0] == "/>" or is_void(self._tag):
                self._close(self._tag)
            self._tag = ""

    def _close(self, tag: str) -> None:
        if self._open.close(tag) and tag == _BLOCK_OF_PAGE and self._out is self._members:
            self._out = self._body

    def _read_value(self, *, is_code: bool) -> None:
        start = end = self._at
        while (found := _IN_VALUE.search(self._text, end)) and found[0] == "(":
            end = end_of_brackets(self._text, found.start())
        self._at = found.end() if found else len(self._text)
        if found and is_code:
            self._out.copy(start, found.start(), "_ = ", ";\n")

    def _read_transition(self) -> None:
        text, start = self._text, self._at
        if directive := not self._open.stack and _DIRECTIVE.match(text, start):
            self._read_directive(directive)
        elif section := _SECTION.match(text, start):
            self._at = section.end()
        elif block := _BLOCK.match(text, start):  # without its braces, since what it declares outlives it
            self._at, self._out = block.end(), self._members if block["members"] else self._out
            self._open.open(_BLOCK_OF_PAGE, None)
        elif _STATEMENT.match(text, start):
            self._open.open(_STATEMENT_OF_PAGE, None)
        else:
            self._read_expression()

    def _read_directive(self, directive: re.Match[str]) -> None:
        self._at = directive.end()
        self.directives.append((directive["name"], directive["rest"].strip().rstrip(";")))
        field = {"inject": "", "model": " Model", "inherits": " base_", "implements": " interface_"}
        if directive["name"] in field:
            self._members.copy(*directive.span("rest"), after=f"{field[directive['name']]};\n")

    def _read_expression(self) -> None:
        text, start = self._text, self._at
        if text.startswith("(", start):
            self._at = end_of_brackets(text, start)
        elif name := _NAME.match(text, start):
            self._at = name.end()
            while access := _ACCESS.match(text, self._at):
                self._at = access.end() if "." in access[0] else end_of_brackets(text, access.end())
        if self._at > start:
            self._out.copy(start, self._at, "_ = ", ";\n")

    def _read_code(self) -> None:
        text, start = self._text, self._at
        token = _IN_CODE.search(text, start)
        self._out.copy(start, token.start() if token else len(text))
        self._at = token.end() if token else len(text)
        if token is None or token[0].startswith("@*"):
            return
        if token[0] == "<":
            self._at = token.start()
            self._read_markup()
        elif token[0] == "@":
            self._read_transition_in_code()
        elif token[0] == "{":
            self._out.write("{")
            self._open.open(_CODE, None)
        elif token[0] == "}":
            self._end_block()
        else:
            self._out.copy(*token.span())

    def _read_transition_in_code(self) -> None:
        text = self._text
        if text.startswith(":", self._at):  # the rest of the line is markup
            end = text.find("\n", self._at) + 1 or len(text)
            while self._at < end and (found := text.find("@", self._at, end)) >= 0:
                self._at = found + 1
                self._read_expression()
            self._at = max(self._at, end)
        elif text.startswith("<", self._at):  # markup as a value
            self._out.write("null")
        elif not _STATEMENT.match(text, self._at):
            self._read_expression()

    def _end_block(self) -> None:
        if self._innermost() != _CODE:
            self._close(self._innermost())
            return
        self._out.write("}")
        self._close(_CODE)
        if self._innermost() == _STATEMENT_OF_PAGE and not _CONTINUATION.match(self._text, self._at):
            self._close(_STATEMENT_OF_PAGE)
