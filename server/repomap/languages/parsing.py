"""The way in to parsing. It imports tree-sitter, and each grammar, only when they are first needed."""

import dataclasses
from collections.abc import Set

from repomap.languages.catalog import (
    CATALOG,
    DOCUMENT_LANGUAGES,
    PROGRAMMING_LANGUAGES,
    SCHEMA_LANGUAGES,
    syntax_module,
)
from repomap.languages.messages import Message, messages_in_code
from repomap.languages.model import ParsedFile, Reference
from repomap.languages.rules import rules_of
from repomap.languages.testing import with_test_marks
from repomap.languages.translations import is_catalogue, translations_in


def parse(language: str, text: str) -> ParsedFile:
    """The symbols and imports of `text`, whose only line ending is "\\n". Bad input gives a `problem`, not an error."""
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


def references(language: str, text: str, names: Set[str] | None = None) -> list[Reference]:
    """The identifiers in the code of `text`, in order: those in `names`, or all."""
    if language not in PROGRAMMING_LANGUAGES:
        return []
    if names is not None and not any(name in text for name in names):
        return []

    from repomap.languages.reader import read_references

    try:
        return read_references(syntax_module(language).GRAMMARS[language], text, names)
    except Exception:  # as in parse, which reports the problem
        return []
