"""From one file's neutral tree to the calls that may send a request, and the definitions that their URLs rest on."""

import bisect
import itertools
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from repomap.frameworks.clients import terms
from repomap.frameworks.clients.selection import Selection
from repomap.frameworks.clients.table import QUERY_OF_ENDPOINT
from repomap.frameworks.clients.terms import CallAt, Definition, Invocation, Listing, Term, either, within
from repomap.frameworks.model import UNKNOWN_PART
from repomap.languages.neutral import nodes
from repomap.languages.neutral.refined_nodes import OnFlag, Subscript
from repomap.languages.uses.facts import Expression

_OWN = frozenset({"this", "self", "cls", "static", "Self"})
_BASE = frozenset({"super", "parent", "base"})
_NULLS = frozenset({"undefined", "nil", "null", "None"})
_CONSTRUCTORS = frozenset({"constructor", "__init__", "__construct", "initialize"})
_ROUTE_NAMERS = frozenset({"reverse", "reverse_lazy", "url_for", "url_path_for", "path_for", "route", "generateUrl"})
_ROUTE_HELPER = re.compile(r"([a-z]\w*)_(?:path|url)")  # of Rails
_REQUEST_OF_CONTEXT = "Request"  # a test that sets it calls a handler itself, and sends nothing
_APPENDERS = frozenset({"push", "append"})
_ENDS_WITH_VALUE = frozenset({"javascript", "ruby", "rust", "elixir", "jvm", "csharp"})  # a body may be an expression
_MOST_ARGUMENTS = 40
_DEEPEST = 60  # each level takes several frames of Python's stack
_LARGEST_TERM = 400  # parts; `url = url + url` on line after line would otherwise double it each time


@dataclass(slots=True)
class _Body:
    """The function, or the top of the file or class, that is being read."""

    variables: ChainMap[str, Term]
    holder: str = ""
    is_function: bool = False
    results: list[Term] = field(default_factory=list)
    calls: list[Invocation] = field(default_factory=list)


class Reader:
    """Reads one file. `use_at` gives the resolver's expression for a name on or just before a line."""

    def __init__(self, selection: Selection, use_at: Callable[[str, int], Expression | None]) -> None:
        self._selection, self._family, self._use_at = selection, selection.family, use_at
        self.calls: list[CallAt] = []
        self.definitions: dict[str, Definition] = {}
        self._body, self._depth = _Body(ChainMap()), 0
        self._parameters_read: list[str] = []
        self._keys: dict[str, int] = {}
        self._unread: list[tuple[nodes.Function, str, str]] = []
        self._embedded: list[tuple[int, nodes.Node]] = []

    def read_file(self, tree: nodes.Node, embedded: Iterable[nodes.Call]) -> None:
        """Read the code, and then calls that its tree lacks. Each of those sees the variables of its function."""
        self._embedded = sorted(((each.line, each) for each in embedded), key=lambda each: each[0])
        self._term(tree)
        senders = {key.rpartition(".")[2] for key, each in self.definitions.items() if each.calls}
        for function, key, holder in self._selection.calling(senders, self._unread):
            self._body = _Body(ChainMap(), holder)
            self._read_function(function, key)
        self._body = _Body(ChainMap())
        for _, call in self._embedded:
            self._term(call)

    def _term(self, node: nodes.Node) -> Term:
        if self._depth > _DEEPEST:
            return UNKNOWN_PART
        self._depth += 1
        term = self._by_kind(node)
        self._depth -= 1
        return term

    def _by_kind(self, node: nodes.Node) -> Term:
        match node:
            case nodes.Name():
                return self._name(node.name)
            case nodes.Member():
                owner = self._term(node.owner)
                return UNKNOWN_PART if owner == UNKNOWN_PART else terms.Field(owner, node.name.lstrip("$"))
            case nodes.Text():
                return node.value
            case nodes.Call():
                return self._call(node)
            case Subscript():
                self._term(node.key)
                return terms.Element(self._term(node.owner))
            case nodes.Block():
                return self._block(node)
            case nodes.Assignment():
                recorded = len(self.calls), len(self._body.calls)
                self._assign(node.target, self._value_for(node.target, node.value))
                if isinstance(node.target, nodes.Member) and node.target.name == _REQUEST_OF_CONTEXT:
                    del self.calls[recorded[0] :], self._body.calls[recorded[1] :]
            case nodes.Collection():
                return self._listing(node)
            case nodes.Concatenation():
                return terms.Joined(tuple(map(self._term, node.parts))) if node.parts else ""
            case nodes.Default():
                first, second = self._term(node.first), self._term(node.second)
                return _choice(_parameters_in(first), [first], second)
            case nodes.Conditional():
                self._conditional(node)
            case nodes.Return():
                self._body.results.append(self._term(node.value))
            case nodes.Loop():
                self._assign(node.target, terms.Element(self._term(node.items)))
                self._term(node.body)
            case nodes.Function():
                return self._function(node, node.name, self._holder_of(node))
            case nodes.Class():
                outer, self._body = self._body, _Body(self._body.variables.new_child(), node.name)
                self._term(node.body)
                self._body = outer
        return UNKNOWN_PART

    def _name(self, name: str) -> Term:
        name = self._plain(name)
        if name in self._body.variables:
            if isinstance(held := self._body.variables[name], terms.Parameter):
                self._parameters_read.append(held.name)
            return held
        if name in _OWN or (name in _BASE and self._body.holder and (name != "base" or self._family == "csharp")):
            return terms.Own(name in _BASE)
        if name.startswith("@"):
            return terms.Field(terms.Own(), name[1:])
        if self._family == "ruby" and (helper := _ROUTE_HELPER.fullmatch(name)):
            return terms.route_named(helper[1])
        return None if name in _NULLS else terms.Reference(name)

    def _plain(self, name: str) -> str:
        return name.lstrip("$") if self._family == "php" else name

    def _block(self, node: nodes.Block) -> Term:
        """Return the value of statements, or of an operator that the neutral tree has no node for."""
        if len(node.parts) == 3 and _is_ternary(node):
            first, condition, last = node.parts if self._family == "python" else (node.parts[1], *node.parts[::2])
            return _choice(self._tested_by(condition), [self._term(first)], self._term(last))
        values = [self._term(each) for each in node.parts]
        if len(values) == 3 and node.parts[2] is nodes.NOTHING:
            is_format = isinstance(values[0], str) and "%" in values[0]
            arguments = (values[0], *(values[1].items if isinstance(values[1], Listing) else values[1:2]))
            return Invocation(None, Listing(arguments), "sprintf") if is_format else UNKNOWN_PART
        return values[-1] if values else None

    def _tested_by(self, condition: nodes.Node) -> set[str]:
        """Read a condition, and return the parameters that it names."""
        before = len(self._parameters_read)
        self._term(condition)
        return set(self._parameters_read[before:])

    def _listing(self, node: nodes.Collection, variable: str = "") -> Listing:
        pairs = tuple(
            (key, self._function(value, key, variable) if isinstance(value, nodes.Function) else self._term(value))
            for key, value in node.pairs
        )
        return Listing(tuple(map(self._term, node.items)), pairs)

    def _call(self, node: nodes.Call) -> Term:
        callee, arguments = self._term(node.callee), self._listing(node.arguments)
        name = self._plain(_last_name(node.callee))
        receiver = self._plain(_last_name(node.callee.owner)) if isinstance(node.callee, nodes.Member) else ""
        if self._family == "ruby" and (helper := _ROUTE_HELPER.fullmatch(name)):
            return terms.route_named(helper[1])
        if name in _ROUTE_NAMERS and arguments.items and not (name == "route" and receiver not in ("", "redirect")):
            return terms.route_named(arguments.items[0])
        if name in _APPENDERS and isinstance(held := self._body.variables.get(receiver), Listing):
            self._body.variables[receiver] = _bounded(Listing(held.items + arguments.items, held.pairs))
        if name in _BASE and not arguments.items and self._family == "python":
            return callee
        if callee == terms.Own(is_base=True) or (receiver in _BASE and name in _CONSTRUCTORS):
            self._define(f"{self._body.holder}.{terms.BASE_ARGUMENTS}", arguments)
        call = Invocation(callee, arguments, name, receiver.lstrip("@"))
        if self._selection.is_irrelevant(call):
            return UNKNOWN_PART
        call = _trimmed(call, self._use_at(name, node.line))
        self._record(call, node.line)
        return UNKNOWN_PART if self._selection.gives_response(call) else call

    def _record(self, call: Invocation, line: int) -> None:
        if self._selection.may_send(call):
            self.calls.append(CallAt(line, call, self._body.holder))
            self._body.calls.append(call)

    def _value_for(self, target: nodes.Node, value: nodes.Node) -> Term:
        if isinstance(value, nodes.Collection) and isinstance(target, nodes.Name):
            return _bounded(self._listing(value, target.name))
        return _bounded(self._term(value))

    def _assign(self, target: nodes.Node, value: Term) -> None:
        body = self._body
        match target:
            case nodes.Name() if target.name.startswith("@"):
                self._define(f"{body.holder}.{target.name[1:]}", value)
            case nodes.Name() if body.is_function:
                body.variables[self._plain(target.name)] = value
            case nodes.Name() if not (isinstance(value, terms.Routine) and value.key.endswith(target.name)):
                self._define(f"{body.holder}.{self._plain(target.name)}".lstrip("."), value)
            case nodes.Member(owner=nodes.Name() as owner):
                variable = self._plain(owner.name)
                if isinstance(held := self._name(variable), terms.Own):
                    self._define(f"{body.holder}.{target.name}", value)
                elif isinstance(held, Listing | terms.Parameter) and target.name in ("method", "url"):
                    body.variables[variable] = _bounded(Listing((held,), ((target.name, value),)))
            case nodes.Collection():
                for key, part in target.pairs:
                    self._assign(part, terms.Field(value, key))
                for position, part in enumerate(target.items):
                    self._assign(part, terms.Field(value, str(position)))

    def _define(self, key: str, value: Term) -> None:
        if value is not None:
            earlier = self.definitions.get(key)
            result = _bounded(either((earlier.result, value))) if earlier else value
            self.definitions[key] = Definition(result, holder=self._body.holder)

    def _conditional(self, node: nodes.Conditional) -> None:
        body = self._body
        parts = node.body.parts if isinstance(node.body, nodes.Block) else [node.body]
        if isinstance(node, OnFlag):
            tested = self._tested_by(nodes.Name(node.flag))
        else:
            tested, parts = self._tested_by(parts[0]) if parts else set(), parts[1:]
        before, branches = body.variables, []
        for part in parts:
            body.variables = before.new_child()
            self._term(part)
            branches.append(body.variables.maps[0])
        body.variables = before
        for name in dict.fromkeys(itertools.chain.from_iterable(branches)):
            values = [each[name] for each in branches if name in each]
            if len(values) == 1 and name in before:
                values.append(before[name])
            before[name] = _bounded(_choice(tested, values[:-1], values[-1]))

    def _holder_of(self, node: nodes.Function) -> str:
        return node.receiver.type if node.receiver else "" if self._body.is_function else self._body.holder

    def _function(self, node: nodes.Function, name: str, holder: str) -> Term:
        is_constructor = name in _CONSTRUCTORS or (name == holder and bool(name))
        key = f"{holder}.{terms.CONSTRUCTOR if is_constructor else name}".lstrip(".")
        if name and (count := self._keys.get(key, 0)):  # an overload, or a local function with a name that is taken
            self._keys[key], key = count + 1, f"{key} {count}"
        self._keys.setdefault(key, 1)
        if self._body.is_function and name and not holder:
            self._body.variables[name] = terms.Routine(key)
        if self._body.is_function or is_constructor or self._selection.is_worth_reading(node):
            self._read_function(node, key if name else "")
        else:
            self._unread.append((node, key, self._body.holder))
        return terms.Routine(key)

    def _read_function(self, node: nodes.Function, key: str) -> None:
        declared = [each for each in node.parameters if each.name.lstrip("&") not in _OWN]
        parameters = tuple(
            (self._plain(each.name), self._term(each.default) if each.default else None) for each in declared
        )
        # What a callback is given does not come from the caller of the function around it.
        variables: dict[str, Term] = {name: terms.Parameter(name) if key else UNKNOWN_PART for name, _ in parameters}
        for pattern in (name for name, _ in parameters if name.startswith("{")):
            variables |= {name: terms.Field(variables[pattern], name) for name in re.findall(r"\w+", pattern)}
        outer = self._body
        if node.receiver:
            variables[node.receiver.name] = terms.Own()
        holder = node.receiver.type if node.receiver else outer.holder
        body = self._body = _Body(outer.variables.new_child(variables), holder, is_function=True)
        last = self._term(node.body)
        first = bisect.bisect_left(self._embedded, node.line, key=lambda each: each[0])
        end = bisect.bisect_right(self._embedded, node.end_line, key=lambda each: each[0])
        for _, call in self._embedded[first:end]:
            self._term(call)
        del self._embedded[first:end]
        results = body.results or ([last] if self._family in _ENDS_WITH_VALUE else [])
        result = _bounded(either(each for each in results if each not in ("", None)))
        if node.name in ("query", "") and key.rpartition(".")[2].startswith("query") and self._selection.has_endpoints:
            self._record(Invocation(None, Listing((result,)), QUERY_OF_ENDPOINT), node.line)
        self._body = outer
        if not key:
            outer.calls += body.calls
        elif definition := self._selection.reduced(key, Definition(result, parameters, tuple(body.calls), holder)):
            self.definitions[key] = definition


def _last_name(node: nodes.Node) -> str:
    while isinstance(node, nodes.Call):
        node = node.callee
    return node.name if isinstance(node, nodes.Name | nodes.Member) else ""


def _trimmed(call: Invocation, use: Expression | None) -> Invocation:
    """Return a call with its use, and without the arguments that are too large to keep."""
    arguments = call.arguments
    if not _is_small(arguments):
        pairs = tuple((key, _bounded(value)) for key, value in arguments.pairs[:_MOST_ARGUMENTS])
        arguments = Listing(tuple(map(_bounded, arguments.items[:_MOST_ARGUMENTS])), pairs)
    return Invocation(_bounded(call.callee), arguments, call.name, call.receiver_name, use)


def _is_ternary(node: nodes.Block) -> bool:
    statements = (nodes.Assignment, nodes.Conditional, nodes.Loop, nodes.Return, nodes.Function, nodes.Class)
    are_calls = all(isinstance(each, nodes.Call) for each in node.parts[:2])
    return not (are_calls or node.parts[2] is nodes.NOTHING or any(isinstance(each, statements) for each in node.parts))


def _parameters_in(term: Term) -> set[str]:
    return {each.name for each in within(_bounded(term)) if isinstance(each, terms.Parameter)}


def _choice(tested: set[str], values: Sequence[Term], last: Term) -> Term:
    """Return one of a condition's values. The only one that uses a tested parameter stands where that is given."""
    if tested and len(values) == 1:
        in_first, in_last = _parameters_in(values[0]), _parameters_in(last)
        for name in sorted(tested & (in_first ^ in_last))[:1]:
            return terms.IfGiven(name, values[0], last) if name in in_first else terms.IfGiven(name, last, values[0])
    return either(map(_bounded, (*values, last)))


def _is_small(term: Term) -> bool:
    return next(itertools.islice(within(term), _LARGEST_TERM, None), _is_small) is _is_small


def _bounded(term: Term) -> Term:
    return term if isinstance(term, str) or _is_small(term) else UNKNOWN_PART
