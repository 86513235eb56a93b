"""What the rest of repomap needs to know about a language. Each folder's `rules` module fills this in."""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from repomap.languages.catalog import CATALOG
from repomap.languages.model import Symbol

_PRIVATE = re.compile(r"\b(?:private|fileprivate)\b")


def modifiers(symbol: Symbol) -> str:
    """Return the part of a signature that stands before the name."""
    return symbol.signature.partition(symbol.name)[0]


def unless_marked_private(symbol: Symbol, parent: Symbol | None) -> bool:
    return not _PRIVATE.search(modifiers(symbol))


def if_marked_public(symbol: Symbol, parent: Symbol | None) -> bool:
    is_in_interface = parent is not None and parent.kind == "interface"
    return unless_marked_private(symbol, parent) if is_in_interface else _is_marked_public(symbol)


def _is_marked_public(symbol: Symbol) -> bool:
    return "public" in modifiers(symbol) or "protected" in modifiers(symbol)


def _is_static_or_private(symbol: Symbol) -> bool:
    return not {"static", "private"}.isdisjoint(modifiers(symbol).split())


def _never(symbol: Symbol) -> bool:
    return False


@dataclass(frozen=True)
class Rules:
    family: str = ""  # languages of one family can use each other's names; "" for documents and plain text

    # Where a name is looked for, besides the file and its imports.
    shared_namespace: bool = False  # in every file, by its qualified name
    global_functions: bool = False  # the same, but only functions and constants
    package_is_folder: bool = False  # in the other files of the folder
    implicit_receiver: bool = False  # among the members of the enclosing type
    own_module_names: Set[str] = frozenset()  # prefixes of paths that may lead to the file itself
    offers_only_exports: bool = False  # an importer sees a file's top and its re-exports, but not its imports
    declares_all_names: bool = False  # so a name that is found nowhere is a library's, or in a generated file
    is_file_private: Callable[[Symbol], bool] = _never

    # Types and their members.
    open_types: bool = False  # another file can add members to a type
    loose_members: bool = False  # an object may have members that its type's declarations do not show
    indirect_members: bool = False  # a member may stand for another definition, as an entry of an object literal does
    structural_interfaces: bool = False  # a type implements each interface whose methods it has
    overloads: bool = False  # the number of arguments chooses among methods of one name
    separate_namespaces: bool = False  # a function, a field and a type can share a name
    is_extension: Callable[[Symbol], bool] = _never  # declared outside the type on which it is called
    locals_escape: bool = False  # what a function defines is commonly handed out as an object's members
    named_constructors: bool = False  # calls spell the constructor's name, not only the type's
    has_secondary_constructors: bool = False  # a call of the type runs only the one that has the type's name
    constructor_call: str = ""  # the method of a type that makes an instance
    is_never_overriding: Callable[[Symbol], bool] = _is_static_or_private

    # Files.
    package_files: tuple[str, ...] = ()  # names of the files that stand for their folder
    package_initializer: str = ""  # the name of the file that runs before any other below its folder
    declaration_files: tuple[str, ...] = ()  # endings of the files that declare what others define
    imports_run_code: bool = True  # so that an import matters even if no name of it is used
    nested_imports_wait: bool = False  # an import inside a function happens only when that runs
    modules_are_files: bool = False  # so that the uses of a module are the edges to its file
    package_doc_openings: tuple[str, ...] = ()  # if any, a file's header comment describes its package
    has_jedi: bool = False

    # Visibility. A name that starts with "_" or "#" is private in every language.
    is_public: Callable[[Symbol, Symbol | None], bool] = unless_marked_private  # given the symbol and its parent
    export_keyword: str = ""  # in a file that uses it, a top-level definition without it is private
    visibility_labels: bool = False  # a line that says `private` holds for the members below it

    # Tests. A pattern for a mark is searched in the comments and attributes before a definition's name.
    test_name: re.Pattern[str] | None = re.compile(r"[Tt]est(?![a-z])")  # of a function, in a file of tests
    test_mark: re.Pattern[str] | None = None
    test_code_mark: re.Pattern[str] | None = None  # of a definition that only tests use, with all inside it
    test_modules: Set[str] = frozenset()  # by name, the inner modules that hold a file's own tests


_TEXT = Rules(test_name=None)


@cache
def rules_of(language: str) -> Rules:
    """Return the rules of a language in the catalog, or those of plain text for any other name."""
    if language not in CATALOG or CATALOG[language].folder == "documents":
        return _TEXT
    rules: Rules = import_module(f"repomap.languages.{CATALOG[language].folder}.rules").RULES
    return rules
