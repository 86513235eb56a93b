"""The way in to parsing. It imports tree-sitter, and each grammar, only when they are first needed."""

import dataclasses

from repomap.languages.catalog import (
    CATALOG,
    DOCUMENT_LANGUAGES,
    PROGRAMMING_LANGUAGES,
    SCHEMA_LANGUAGES,
    constructs_module,
    syntax_module,
)
from repomap.languages.messages import Message, messages_in_code
from repomap.languages.model import ParsedFile
from repomap.languages.neutral.nodes import NOTHING, Node
from repomap.languages.rules import rules_of
from repomap.languages.testing import with_test_marks
from repomap.languages.translations import is_catalogue, translations_in
from repomap.languages.uses.facts import FileUses, no_uses


def parse(language: str, text: str) -> ParsedFile:
    """Return the symbols and imports of `text`, whose lines end in "\\n". Bad input gives a `problem`, not an error."""
    if language not in CATALOG:
        return ParsedFile(problem=f"{language} is not a known language")
    if language in DOCUMENT_LANGUAGES:
        from repomap.languages.documents.sections import read_document

        return read_document(language, text)

    from repomap.languages.reader import read_code
    from repomap.languages.trees import CutShortError

    try:
        if language in SCHEMA_LANGUAGES:
            from repomap.languages.schemas.reader import read_schema

            return read_schema(language, text)
        parsed = read_code(syntax_module(language).GRAMMARS[language], text)
        return dataclasses.replace(parsed, symbols=with_test_marks(parsed.symbols, text, rules_of(language)))
    except CutShortError as error:
        return ParsedFile(problem=str(error))
    except Exception as error:  # a tree of a shape that no hook foresaw must cost one file, not the index
        return ParsedFile(problem=f"parsing failed ({error!r})")


def messages(path: str, language: str, text: str) -> list[Message]:
    """Return what a file says to people: the entries of a translation catalogue, or the texts in its code."""
    if is_catalogue(path) and (entries := translations_in(path, text)):
        return entries
    if language in DOCUMENT_LANGUAGES:
        return []
    if language not in PROGRAMMING_LANGUAGES:
        return messages_in_code(text, "", has_lifetimes=False)
    grammar = syntax_module(language).GRAMMARS[language]
    return messages_in_code(text, grammar.line_comment.decode(), grammar.has_lifetimes)


def neutral_tree(language: str, text: str) -> Node:
    """Return the code as a neutral tree. Bad input gives an empty one; `parse` reports the problem."""
    if language not in PROGRAMMING_LANGUAGES:
        return NOTHING

    from repomap.languages.neutral.lowering import lower
    from repomap.languages.trees import CutShortError

    try:
        return lower(syntax_module(language).GRAMMARS[language], text)
    except CutShortError:
        return NOTHING


def uses_in(language: str, text: str) -> FileUses:
    """Return what the code in `text` uses and declares. Bad input gives none; `parse` reports the problem."""
    if language not in PROGRAMMING_LANGUAGES:
        return no_uses()

    from repomap.languages.reader import read_uses

    grammar, syntax = syntax_module(language).GRAMMARS[language], constructs_module(language).SYNTAX
    try:
        return read_uses(grammar, syntax, rules_of(language), text)
    except Exception:  # as in `parse`
        return no_uses()
