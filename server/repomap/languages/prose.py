"""Turn a comment or a docstring into one line of plain words."""

import re

_MAX_CHARS = 400
_OPENING_MARK = re.compile(r"/\*[*!]*<?|//[/!]*<?|--\[=*\[|-{2,}|#+:?|\*+(?!/)|=begin|=end")
_CLOSING_MARKS = ("*/", "]]")
_XML_REFERENCE = re.compile(r'<(?:see|paramref|typeparamref) \w+="([^"]*)" ?/>|\{@\w+ +#?([^{}]*)\}')
_XML_TAG = re.compile(r"</?(?:summary|para|p|c|code|b|i|em|see|a|inheritdoc)(?: [^<>]*)?/?>")
_BRIEF = re.compile(r"[@\\](?:brief|file(?:overview)?|desc(?:ription)?|summary|class)\b ?")
_FIELD = re.compile(
    r"[@\\]\w|:(?:param|return|rtype|raise|type|copyright|license)|<(?:param|returns|remarks|typeparam)"
)
_DIRECTIVE = re.compile(
    r"!|-\*-|vim?:|go:\w|\+build|<reference|(?:frozen_string_literal|encoding|coding|typed|type|noqa|mypy|ruff|fmt|"
    r"pylint|pyright|flake8|rubocop|swiftlint|nolint|luacheck|stylua|MARK|swift-tools-version)\b ?[:=]|"
    r"(?:eslint|prettier|biome|clang)-|@ts-|shellcheck |#?(?:end)?region\b"
)
_LEADING_ASIDES = re.compile(r"\A(?:\s*+(?:!!! |\?\?\?\+? |\.\. [\w:-]+::).*(?:\n[ \t]*\S.*)*)+")  # MkDocs and Sphinx
_LICENCE = re.compile(
    r"copyright|©|spdx-|all rights reserved|licen[sc]ed under|\blicen[sc]e\b.{0,40}\b(?:file|mit|apache|bsd|gpl)\b|"
    r"\b(?:mit|apache|bsd|public|under the)\b.{0,40}\blicen[sc]e\b|permission is hereby granted|@license",
    re.IGNORECASE,
)


def comment_paragraph(comment: str) -> str:
    if is_licence(comment):
        return ""
    lines = (_without_marks(line) for line in comment[: _MAX_CHARS * 10].split("\n"))
    text = "\n".join(line for line in lines if not _DIRECTIVE.match(line))
    if "<" in text or "{@" in text:
        text = _XML_REFERENCE.sub(lambda match: match[1] or match[2] or "", text.partition("</summary>")[0])
        text = _XML_TAG.sub("", text)
    return first_paragraph(text)


def first_paragraph(text: str) -> str:
    words: list[str] = []
    for line in _LEADING_ASIDES.sub("", text[: _MAX_CHARS * 10]).split("\n"):
        line = line.strip()
        if brief := _BRIEF.match(line):
            line = line[brief.end() :]
        if _FIELD.match(line):
            break
        if line.strip("=-~*#/^_+ "):
            words += line.split()
        elif words:
            break
    return shorten(" ".join(words), _MAX_CHARS)


def is_licence(text: str) -> bool:
    return _LICENCE.search(text, 0, 600) is not None


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def _without_marks(line: str) -> str:
    line = line.strip()
    if line.endswith(_CLOSING_MARKS):
        line = line[:-2].rstrip("*- ")
    mark = _OPENING_MARK.match(line)
    return line[mark.end() :].strip() if mark else line
