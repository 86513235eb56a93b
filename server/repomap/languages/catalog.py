"""The languages: which files each one claims, and which folder reads them."""

import hashlib
import os
import sys
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

PARSER_VERSION = 15  # raise it whenever the same text would give another ParsedFile, or other uses


class Entry(NamedTuple):
    folder: str
    extensions: str
    file_names: str = ""
    interpreters: str = ""
    resolver: str = ""  # another language's folder, if the two share one


CATALOG = {
    "python": Entry("python", "py pyi pyw", "sconstruct sconscript", "python pypy uv"),
    "javascript": Entry("javascript", "js jsx mjs cjs", "jakefile", "node nodejs"),
    "typescript": Entry("javascript", "ts mts cts", "", "ts-node tsx deno bun"),
    "tsx": Entry("javascript", "tsx"),
    "go": Entry("go", "go"),
    "rust": Entry("rust", "rs", "", "rust-script"),
    "java": Entry("java", "java"),
    "kotlin": Entry("kotlin", "kt kts", "", "kotlin", resolver="java"),
    "c": Entry("c", "c h"),
    "cpp": Entry("c", "cc cpp cxx c++ hh hpp hxx h++ ipp tpp inl cppm ixx cu cuh ino"),
    "csharp": Entry("csharp", "cs csx"),
    "ruby": Entry(
        "ruby", "rb rake gemspec ru", "rakefile gemfile guardfile vagrantfile podfile fastfile capfile", "ruby jruby"
    ),
    "php": Entry("php", "php phtml", "", "php"),
    "swift": Entry("swift", "swift", "", "swift"),
    "dart": Entry("dart", "dart", "", "dart"),
    "scala": Entry("scala", "scala sc sbt", "", "scala scala-cli", resolver="java"),
    "lua": Entry("lua", "lua", "", "lua luajit"),
    "elixir": Entry("elixir", "ex exs", "", "elixir"),
    "bash": Entry("bash", "sh bash zsh ksh", ".bashrc .bash_profile .profile .zshrc pkgbuild", "sh bash dash zsh ksh"),
    "vue": Entry("javascript", "vue"),
    "svelte": Entry("javascript", "svelte"),
    "astro": Entry("javascript", "astro"),
    "html": Entry("javascript", ""),  # only a page that loads a module; see detection.py
    "sql": Entry("schemas", "sql ddl pgsql psql"),
    "prisma": Entry("schemas", "prisma"),
    "protobuf": Entry("schemas", "proto"),
    "graphql": Entry("schemas", "graphql graphqls gql"),
    "terraform": Entry("schemas", "tf tofu"),
    "markdown": Entry("documents", "md markdown mdx"),
    "rst": Entry("documents", "rst"),
    "asciidoc": Entry("documents", "adoc asciidoc"),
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
