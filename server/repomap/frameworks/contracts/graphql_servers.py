"""The resolvers of a GraphQL schema's root fields, each named as in `Query.field`."""

import re
from collections.abc import Iterator

from repomap.frameworks.contracts.code import SCRIPTS, Code, Span
from repomap.frameworks.contracts.handlers import lines_serving, marked_functions, member_handler, methods_at, rpc
from repomap.frameworks.contracts.origins import Expression, followed
from repomap.frameworks.contracts.spelling import camel_case
from repomap.frameworks.contracts.technology import Technology, marks_for
from repomap.frameworks.model import Defined, EntryPoint, Project

GRAPHQL = "graphql"
Found = Iterator[tuple[str, str, Defined]]  # the root type, the field and its resolver

_ROOT = "(Query|Mutation|Subscription)"
_MAP = re.compile(rf"\b{_ROOT}(?:Resolvers\b[^=;(){{}}\n]*=|\s*[:=])\s*(?=[{{a-zA-Z])|(?<=[{{,\s]){_ROOT}(?=\s*[,}}])")
_TYPED_FIELD = re.compile(rf"""{_ROOT}Resolvers(?:<\w+>)?\[["'](\w+)["']\]\s*=\s*""")
_BUILDER = re.compile(r"""\b(query|mutation|subscription)Field\(\s*["'](\w+)["']""")  # Pothos, Nexus
_BUILDERS = re.compile(r"\.(query|mutation|subscription)(?:Fields\(|Type\(\{\s*fields:)\s*\(?\w*\)?\s*=>\s*\(\{")
_ANNOTATION = re.compile(rf"@(?:Dgs)?{_ROOT}(?:Mapping)?\b(\()?")  # NestJS, TypeGraphQL, Spring, DGS
_GIVEN_NAME = re.compile(r"""^\(\s*["'](\w+)["']|\b(?:name|field|value)\s*[:=]\s*["'](\w+)["']""")
_GQLGEN = re.compile(r"(query|mutation|subscription)Resolver\.(\w+)")
_ARIADNE = re.compile(r"""@\w*?(query|mutation|subscription)\w*\.(?:field|source)\(\s*["'](\w+)""")
_STRAWBERRY = re.compile(r"@strawberry(?:_django)?\.(field|mutation|subscription)\b(\()?")
_ROOT_IN_NAME = re.compile(r"(Quer|Mutation|Subscription)(?:y|ies|s)?(?:Root|Type)?$")
_PYTHON_FIELD = re.compile(
    r"^[ \t]+(\w+)(?::[^=\n]+)? = ([\w.]*(?:Field|List|field|mutation|String|Int|Boolean))\(", re.M
)
_RUBY_FIELD = re.compile(r"field :(\w+)(?:[^\n]*,\s*\n)*?[^\n]*?(?:\b(?:mutation|resolver): ([\w:]+)|$)", re.M)
_RUST_OBJECT = re.compile(r"#\[(?:\w+::)?(?:Object|Subscription|graphql_object)\b[^\n]*\s*impl(?:<[^>]*>)? (\w+)")
_MOST_LEVELS = 4


def _handlers(project: Project, code: Code) -> Iterator[EntryPoint]:
    for reader in _READERS["script" if code.language in SCRIPTS else code.language]:
        for root, field, resolver in reader(project, code):
            yield rpc(f"{root.capitalize()}.{field}", resolver, GRAPHQL)


def _maps(project: Project, code: Code) -> Found:
    for match in code.matches(_MAP):
        name = re.compile(r"[\w.]+(?=\s*[,;}\n])").match(code.masked, match.end())
        end = name.end() if name else code.closing(match.end()) + 1
        span = Span(*match.span()) if match[2] else Span(match.end(), end)
        if not match[2] or re.search(r"(?i)resolvers", code.text):
            yield from _fields(project, match[1] or match[2], Expression(code, span), _MOST_LEVELS)
    for match in code.matches(_TYPED_FIELD):
        line = code.line_at(match.start())
        symbol = next((each for each in project.symbols(code.path) if each.name_line == line), None)
        lines = lines_serving(code, code.expression_at(match.end()), f"{match[1]}.{match[2]}")
        yield match[1], match[2], Defined(code.path, symbol) if symbol and symbol.kind == "function" else lines


def _fields(project: Project, root: str, given: Expression, levels: int) -> Found:
    fields = followed(project, given)
    code = fields.code
    for key, value, whole in code.members(fields.opening) if fields.opening is not None and levels else ():
        if not key:
            yield from _fields(project, root, Expression(code, value), levels - 1)
            continue
        resolver = member_handler(project, code, key, value, whole, f"{root}.{key}")
        # The members of a type, or the policies of a client's cache, run nothing.
        runs = re.search(r"\(|=>", followed(project, Expression(code, value)).text) or resolver.symbol.signature
        if runs and "typePolicies" not in code.text and not re.search(r"\btype \w+ = \{\s*$", _before(fields)):
            yield root, key, resolver


def _before(fields: Expression) -> str:
    return fields.code.masked[max(0, fields.span.start - 60) : fields.span.start + 1]


def _builders(project: Project, code: Code) -> Found:
    for match in code.matches(_BUILDER):
        span = Span(match.start(), code.closing(code.masked.index("(", match.start())) + 1)
        yield match[1], match[2], lines_serving(code, span, f"{match[1].capitalize()}.{match[2]}")
    for match in code.matches(_BUILDERS):
        span = Span(match.end() - 1, code.closing(match.end() - 1) + 1)
        yield from _fields(project, match[1].capitalize(), Expression(code, span), _MOST_LEVELS)


def _given_name(code: Code, mark: re.Match[str]) -> str:
    """Return the name in an annotation's arguments, whose bracket is its second group."""
    given = mark[2] and _GIVEN_NAME.search(code.text[mark.start(2) : code.closing(mark.start(2))])
    return given[1] or given[2] if given else ""


def _annotated(project: Project, code: Code) -> Found:
    for mark, resolver in marked_functions(project, code, _ANNOTATION):
        is_plain = mark[0].rstrip("(") == f"@{mark[1]}"  # also a parameter of a controller, or a repository's SQL
        is_on_line = not code.masked[code.start_of(code.line_at(mark.start())) : mark.start()].strip()
        if not is_plain or (is_on_line and code.language in SCRIPTS and "graphql" in code.text):
            yield mark[1], _given_name(code, mark) or resolver.symbol.name, resolver


def _gqlgen(project: Project, code: Code) -> Found:
    for symbol in project.symbols(code.path):
        if (match := _GQLGEN.fullmatch(symbol.qualified_name)) and symbol.name[0].isupper() and symbol.kind == "method":
            yield match[1], camel_case(match[2]), Defined(code.path, symbol)


def _root_of(type_name: str) -> str:
    found = _ROOT_IN_NAME.search(type_name)
    return found[1].replace("Quer", "Query") if found else ""


def _root_at(project: Project, code: Code, offset: int) -> str:
    line = code.line_at(offset)
    around = (each for each in project.symbols(code.path) if each.start_line <= line <= each.end_line)
    return _root_of(["", *(each.name for each in around if each.kind == "class")][-1])


def _python(project: Project, code: Code) -> Found:
    for mark, resolver in marked_functions(project, code, _ARIADNE):
        yield mark[1], mark[2], resolver
    for mark, resolver in marked_functions(project, code, _STRAWBERRY):
        if root := _root_at(project, code, mark.start()) or mark[1].replace("field", ""):
            yield root, _given_name(code, mark) or camel_case(resolver.symbol.name), resolver
    for match in _PYTHON_FIELD.finditer(code.masked):
        if root := _root_at(project, code, match.start(1)):
            field = camel_case(match[1])
            own = (
                each for each in methods_at(project, code, match.start(1)) if each.symbol.name == f"resolve_{match[1]}"
            )
            span = Span(match.start(1), code.closing(match.end() - 1) + 1)
            mutation = match[2].removesuffix(".Field").rpartition(".")[2] if root == "Mutation" else ""
            found = next(own, None) or _method_of(project, code, mutation, ("mutate", "perform_mutation"))
            yield root, field, found or lines_serving(code, span, f"{root}.{field}")


def _ruby(project: Project, code: Code) -> Found:
    for match in code.matches(_RUBY_FIELD):
        if root := _root_at(project, code, match.start()):
            field = camel_case(match[1])
            own = (each for each in methods_at(project, code, match.start()) if each.symbol.name == match[1])
            resolver = _method_of(project, code, (match[2] or "").rpartition(":")[2], ("resolve",)) or next(own, None)
            yield root, field, resolver or lines_serving(code, Span(*match.span()), f"{root}.{field}")


def _method_of(project: Project, code: Code, class_name: str, names: tuple[str, ...]) -> Defined | None:
    """Return the first of some methods, if only one class of a name has it."""
    paths = {path for path, _, kind in project.definitions_named(class_name) if kind == "class"} if class_name else ()
    found = [
        Defined(path, symbol)
        for path in paths
        if project.files[path].language == code.language
        for symbol in project.symbols(path)
        if symbol.name in names and f".{symbol.qualified_name}".endswith(f".{class_name}.{symbol.name}")
    ]
    return found[0] if len(found) == 1 else None


def _rust(project: Project, code: Code) -> Found:
    for match in code.matches(_RUST_OBJECT):
        for resolver in methods_at(project, code, match.start(1)) if (root := _root_of(match[1])) else ():
            yield root, camel_case(resolver.symbol.name), resolver


_READERS = {
    "script": (_maps, _builders, _annotated),
    "java": (_annotated,),
    "kotlin": (_annotated,),
    "go": (_gqlgen,),
    "python": (_python,),
    "ruby": (_ruby,),
    "rust": (_rust,),
}
GRAPHQL_SERVERS = Technology(
    marks_for(
        SCRIPTS, "Query:", "Mutation", "Subscription", "Query =", "esolver", "queryField", "mutationField", "builder."
    )
    | marks_for("java kotlin", "graphql")
    | marks_for("go", "Resolver)")
    | marks_for("python", "graphene", "strawberry", "ariadne", '.field("')
    | marks_for("ruby", "field :")
    | marks_for("rust", "graphql", "juniper"),
    handlers=_handlers,
)
