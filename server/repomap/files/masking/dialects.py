"""How a file writes its values, and how likely those are to be credentials."""

import re
from typing import Literal, NamedTuple

from repomap.files.copies import original_name
from repomap.files.masking.shapes import Proof
from repomap.files.roles import is_translation, role_of

# In "code" a word without quotes is an expression. In "json", which takes in TOML, it is a number or a constant.
Syntax = Literal["code", "shell", "yaml", "json", "table", "config", "prose"]


class Dialect(NamedTuple):
    syntax: Syntax
    proof: Proof  # the least that any value needs
    is_about_secrets: bool = False  # like `secrets.py`, where what looks like a password is a credential under any name


PROSE = Dialect("prose", Proof.NOT_A_NAME)

_EXTENSIONS: dict[Syntax, str] = {
    "code": "py pyi pyw pyx pxd ipynb js jsx mjs cjs ts tsx mts cts vue svelte astro go rs java kt kts scala sc sbt "
    "groovy gradle cs csx fs fsx vb swift m mm c h cc cppm ixx cpp cxx c++ hh hpp hxx h++ inl ipp tpp cu cuh "
    "ino rb rake gemspec ru php phtml lua ex exs erl hrl dart zig hs ml mli clj cljs edn pl pm r jl nim cr "
    "elm sol el vim ps1 psm1 psd1 sql psql pgsql ddl prisma proto graphql graphqls gql thrift tf tofu hcl "
    "bicep nix cue jsonnet libsonnet dhall pkl bzl star cmake rego css scss less scm",
    "shell": "sh bash zsh ksh fish bats bat cmd mk dockerfile service",
    "yaml": "yml yaml",
    "json": "json jsonc json5 jsonl ndjson toml har lock",
    "table": "csv tsv",
    "prose": "md mdx markdown rst adoc asciidoc org txt tex log patch diff html htm po pot",
}
_BY_EXTENSION = {extension: syntax for syntax, listed in _EXTENSIONS.items() for extension in listed.split()}
_CODE_NAME = re.compile(r"(?:gem|rake|vagrant|jenkins|pod|fast|brew|tilt|cap|guard)file|build(?:\.bazel)?")
_SHELL_NAME = re.compile(r"(?:docker|container|make|gnumake|just|proc)file(?:[.-].*)?|\.(?:\w*sh\w*|z?profile)|crontab")
_PROSE_NAME = re.compile(r"readme|changelog|changes|news|license|notice|authors|todo|notes")
_SHELL_SHEBANG = re.compile(r"#!.{0,80}?\b(?:ba|z|k|da|fi)?sh\b")
_TEMPLATE_SUFFIX = re.compile(r"(?<=\w)\.(?:j2|jinja2?|erb|eex|tm?pl|template|example|sample|dist|in)$")
_PAGE = re.compile(r".*\.(?:html?|heex|hbs|twig|cshtml|razor|jsp|svg)")
_SETTINGS_MODULE = re.compile(
    r"(?:^|[/_.-])(?:settings|config|configuration|conf|environments?|env|secrets?|credentials?)[/_.-]"
    r"|\.(?:tf|tofu|hcl|bicep|nix|gradle|kts)$"
)
_ABOUT_SECRETS = re.compile(r"(?:.*[_.-])?(?:secrets?|credentials|creds|api_?keys|passwords)\.\w+")
_FOLDER_OF_SECRETS = re.compile(r"(?:^|/)\.?(?:secrets?|credentials|envs)(?:/|$)")


def is_program(name: str) -> bool:
    """Return whether the name is that of source code or a script."""
    return _BY_EXTENSION.get(name.lower().rpartition(".")[2]) in ("code", "shell") and "." in name[1:]


def dialect_of(path: str, text: str) -> Dialect:
    folder, slash, name = path.lower().rpartition("/")
    name = _TEMPLATE_SUFFIX.sub("", original_name(name))
    syntax = _syntax_of(name, text)
    if is_translation(path):  # "password": "Passwort"
        return Dialect(syntax, Proof.PASSWORD_LIKE)
    if _PAGE.fullmatch(name):
        return Dialect("prose", Proof.PASSWORD_LIKE)
    if syntax != "code":
        is_about_secrets = bool(_ABOUT_SECRETS.fullmatch(name) or _FOLDER_OF_SECRETS.search(folder))
        return PROSE if syntax == "prose" else Dialect(syntax, Proof.LITERAL, is_about_secrets)
    if role_of(path, has_grammar=True) == "test":
        return Dialect(syntax, Proof.NOT_A_NAME if _SETTINGS_MODULE.search(name) else Proof.PASSWORD_LIKE)
    proof = Proof.LITERAL if _SETTINGS_MODULE.search(folder + slash + name) else Proof.NOT_A_NAME
    return Dialect(syntax, proof, bool(_ABOUT_SECRETS.fullmatch(name)))


def _syntax_of(name: str, text: str) -> Syntax:
    if "." in name and (syntax := _BY_EXTENSION.get(name.rpartition(".")[2])):
        return syntax
    if _SHELL_NAME.fullmatch(name) or _SHELL_SHEBANG.match(text):
        return "shell"
    if _CODE_NAME.fullmatch(name) or text.startswith(("#!", "<?php")):
        return "code"
    return "prose" if _PROSE_NAME.fullmatch(name) else "config"
