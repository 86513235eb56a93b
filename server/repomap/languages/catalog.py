"""The languages: which files each one claims, and which folder reads them."""

import hashlib
import os
import sys
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

PARSER_VERSION = 15  # raise it whenever the same text would give another ParsedFile, or other uses


class Language(NamedTuple):
    folder: str
    extensions: str
    file_names: str = ""
    interpreters: str = ""
    resolver: str = ""  # another language's folder, if the two share one


CATALOG = {
    "python": Language("python", "py pyi pyw", "sconstruct sconscript", "python pypy uv"),
    "javascript": Language("javascript", "js jsx mjs cjs", "jakefile", "node nodejs"),
    "typescript": Language("javascript", "ts mts cts", "", "ts-node tsx deno bun"),
    "tsx": Language("javascript", "tsx"),
    "go": Language("go", "go"),
    "rust": Language("rust", "rs", "", "rust-script"),
    "java": Language("java", "java"),
    "kotlin": Language("kotlin", "kt kts", "", "kotlin", resolver="java"),
    "c": Language("c", "c h"),
    "cpp": Language("c", "cc cpp cxx c++ hh hpp hxx h++ ipp tpp inl cppm ixx cu cuh ino"),
    "csharp": Language("csharp", "cs csx"),
    "ruby": Language(
        "ruby", "rb rake gemspec ru", "rakefile gemfile guardfile vagrantfile podfile fastfile capfile", "ruby jruby"
    ),
    "php": Language("php", "php phtml", "", "php"),
    "swift": Language("swift", "swift", "", "swift"),
    "dart": Language("dart", "dart", "", "dart"),
    "scala": Language("scala", "scala sc sbt", "", "scala scala-cli", resolver="java"),
    "lua": Language("lua", "lua", "", "lua luajit"),
    "elixir": Language("elixir", "ex exs", "", "elixir"),
    "bash": Language(
        "bash", "sh bash zsh ksh", ".bashrc .bash_profile .profile .zshrc pkgbuild", "sh bash dash zsh ksh"
    ),
    "vue": Language("javascript", "vue"),
    "svelte": Language("javascript", "svelte"),
    "astro": Language("javascript", "astro"),
    "html": Language("javascript", ""),  # only a page that loads a module; see detection.py
    "sql": Language("schemas", "sql ddl pgsql psql"),
    "prisma": Language("schemas", "prisma"),
    "protobuf": Language("schemas", "proto"),
    "graphql": Language("schemas", "graphql graphqls gql"),
    "terraform": Language("schemas", "tf tofu"),
    "markdown": Language("documents", "md markdown mdx"),
    "rst": Language("documents", "rst"),
    "asciidoc": Language("documents", "adoc asciidoc"),
}
LANGUAGES = tuple(CATALOG)
# For a filter by language: the other names that people use, and the languages that one name also stands for.
ALIASES = {"c#": "csharp", "c++": "cpp", "golang": "go", "shell": "bash"} | {
    entry.extensions.split()[0]: name for name, entry in CATALOG.items() if entry.extensions
}
VARIANTS = {"typescript": ("tsx",)}
DOCUMENT_LANGUAGES = tuple(name for name, entry in CATALOG.items() if entry.folder == "documents")
SCHEMA_LANGUAGES = tuple(name for name, entry in CATALOG.items() if entry.folder == "schemas")
PROGRAMMING_LANGUAGES = tuple(name for name in CATALOG if name not in DOCUMENT_LANGUAGES + SCHEMA_LANGUAGES)


def syntax_module(language: str) -> ModuleType:
    return import_module(f"repomap.languages.{CATALOG[language].folder}.syntax")


def constructs_module(language: str) -> ModuleType:
    return import_module(f"repomap.languages.{CATALOG[language].folder}.constructs")


def resolver_module(language: str) -> ModuleType:
    entry = CATALOG[language]
    return import_module(f"repomap.languages.{entry.resolver or entry.folder}.resolver")


def parser_fingerprint() -> str:
    """Return a text that changes with PARSER_VERSION, and with the installed tree-sitter and grammars."""
    # A dist-info folder's name holds the version; importlib.metadata alone takes longer to import than this takes.
    installed: set[str] = set()
    for folder in filter(os.path.isabs, sys.path):
        try:
            names = os.listdir(folder)
        except OSError:
            continue
        installed.update(name for name in names if name.startswith("tree_sitter") and name.endswith("-info"))
    digest = hashlib.blake2b(" ".join(sorted(installed)).encode(), digest_size=8).hexdigest()
    return f"{PARSER_VERSION}-{digest}"
