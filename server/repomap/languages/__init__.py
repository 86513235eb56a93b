"""Symbols, imports and import resolution for each language."""

from repomap.languages.catalog import DOCUMENT_LANGUAGES, LANGUAGES, PROGRAMMING_LANGUAGES, parser_fingerprint
from repomap.languages.detection import detect
from repomap.languages.parsing import messages, parse, uses_in
from repomap.languages.resolution import Resolver

__all__ = [
    "DOCUMENT_LANGUAGES",
    "LANGUAGES",
    "PROGRAMMING_LANGUAGES",
    "Resolver",
    "detect",
    "messages",
    "parse",
    "parser_fingerprint",
    "uses_in",
]
