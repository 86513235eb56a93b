"""Rails."""

import re

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.evaluation import Evaluator
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import Defined
from repomap.frameworks.resources import action_of, chosen_actions, plural, singular
from repomap.frameworks.rules import for_names, for_verbs
from repomap.frameworks.values import Record, Router, Value, spelling, truth_of
from repomap.languages.workspace import only_closest

_ACTIONS = {  # the methods, whether it is about one member, the end of the path, and the start of the name
    "index": (["GET"], False, "", ""),
    "create": (["POST"], False, "", ""),
    "new": (["GET"], False, "new", "new_"),
    "edit": (["GET"], True, "edit", "edit_"),
    "show": (["GET"], True, "", ""),
    "update": (["PATCH", "PUT"], True, "", ""),
    "destroy": (["DELETE"], True, "", ""),
}
_FILTER = re.compile(
    r"^[ \t]*(skip_)?before_action[ (]((?::(?!only\b|except\b)\w+[?!]?,? *)+)"
    r"(?:\s*:?(only|except)(?::| =>) *(%i\([^)]*|[^\[\n]*\[[^\]]*|.*))?",
    re.MULTILINE,
)


def _action(call: CallSite, router: Router, controller: str, action: str) -> Defined | None:
    modules = [] if controller.startswith("/") else router.options.get("modules", [])
    parts = [part.title().replace("_", "") for part in "/".join([*modules, f"{controller}_controller"]).split("/")]
    return action_of(call, list(filter(None, parts)), action)


def _name(*parts: str) -> str:
    return "_".join(filter(None, parts))


def _route(call: CallSite, *verbs: str) -> Value:
    if not (router := call.router()):
        return None
    url, target = call.text(0), call.text("to")
    if not call.items and call.name != "root":  # get "/a" => "pages#a"
        url = next(iter(call.arguments.fields), "")
        target = call.text(url)
    if call.name == "root":
        url, target = "/", target or url
    if place := router.options.get("places", {}).get(call.text("on")):
        router = place
    options, word = router.options, url.strip("/").replace("-", "_")
    is_plain = word.replace("/", "_").isidentifier()
    controller, _, action = target.rpartition("#")
    controller = controller or call.text("controller") or options.get("controller") or word.rpartition("/")[0]
    action = action or call.text("action") or word.rpartition("/")[2]
    own = call.text("as") or ("root" if call.name == "root" else word.replace("/", "_") * is_plain)
    name = own and (_name(own, options["suffix"]) if options.get("suffix") else _name(options.get("name", ""), own))
    handler = _action(call, router, controller, action) if controller and action.isidentifier() else None
    written_as = spelling(call.get("to") or call.arguments.fields.get(url))
    return call.add(router, verbs or call.methods("via"), url, handler or written_as, name=name)


def _resources(call: CallSite) -> Value:
    if not (parent := call.router()):
        return None
    for word in (each for each in call.items if isinstance(each, str)):
        _resource(call, parent, word)
    return parent


def _resource(call: CallSite, parent: Router, word: str) -> None:
    is_many, outer = call.name == "resources", parent.options.get("name", "")
    many = call.text("as") or word
    one, key = singular(many) if is_many else many, call.text("param") or "id"
    given = call.get("shallow")
    is_shallow = parent.options.get("is_shallow", False) if given is None else truth_of(given) is not False
    controller = call.text("controller") or (word if is_many else plural(word))
    modules = [*parent.options.get("modules", []), *call.texts("module")]
    shared = {"controller": controller, "modules": modules, "is_shallow": is_shallow}
    url = call.text("path") if call.get("path") is not None else word
    top = parent.options.get("top", parent) if is_shallow and is_many else parent
    names = {False: _name(outer, many), True: _name(top.options.get("name", ""), one)}
    collection = call.group(parent, url, **shared, suffix=names[False])
    member = call.group(top, f"{url}/:{key}" if is_many else url, **shared, suffix=names[True])
    for action in chosen_actions(call, list(_ACTIONS)[not is_many :]):
        verbs, is_member, tail, start = _ACTIONS[action]
        name = start + names[is_member or action == "new"]
        handler = _action(call, collection, controller, action)
        call.add(member if is_member else collection, verbs, tail, handler, name=name)
    nested = call.group(top, f"{url}/:{singular(word)}_{key}" if is_many else url, **shared, suffix="")
    nested.options |= {"name": names[True], "top": parent.options.get("top", parent)}
    nested.options["places"] = {"member": member, "collection": collection}
    for block in (
        *(call.evaluator.module(call.scope.path).variables.get(f":{c}") for c in call.texts("concerns")),
        call.block,
    ):
        call.enter(nested, block)


def _place(call: CallSite) -> Value:
    router = call.router()
    if place := router and router.options.get("places", {}).get(call.name):
        call.enter(place, call.block)
    return router


def _scope(call: CallSite) -> Value:
    if not call.block or not (parent := call.router()):
        return None
    word, options = call.text(0), parent.options
    own = word if call.name == "namespace" else ""
    url = call.text("path") if call.get("path") is not None else word if call.name != "controller" else ""
    group = call.group(
        parent,
        url,
        modules=[*options.get("modules", []), *filter(None, [call.text("module") or own])],
        name=_name(options.get("name", ""), call.text("as") or own),
        controller=word if call.name == "controller" else call.text("controller") or options.get("controller"),
    )
    call.enter(group, call.block)
    return group


def _shallow(call: CallSite) -> Value:
    group = call.group(call.enclosing_router(), is_shallow=True)
    call.enter(group, call.block)
    return group


def _concern(call: CallSite) -> Value:
    variables = call.evaluator.module(call.scope.path).variables
    if call.name == "concern":
        variables[f":{call.text(0)}"] = call.block
        call.evaluator.note_handler(call.block)
    else:
        for name in call.evaluator.flattened(Record(call.items)):
            call.enter(call.enclosing_router(), variables.get(f":{name}"))
    return call.enclosing_router()


def _draw(call: CallSite) -> Value:
    router, evaluator = call.enclosing_router(), call.evaluator
    if call.block:
        call.enter(router, call.block)
    elif path := only_closest(call.scope.path, evaluator.project.ending_with(f"config/routes/{call.text(0)}.rb")):
        evaluator.include(path, call.scope, router)
    return router


def _mount(call: CallSite) -> Value:
    engine, url = next(iter(call.arguments.fields.items()), ("", None))
    engine, url = (spelling(call.get(0)), call.get("at")) if call.items else (engine, url)
    return call.add(call.enclosing_router(), [], f"{call.evaluator.text(url).rstrip('/')}/*rest", engine)


def _filters(evaluator: Evaluator, framework: Framework, action: Defined) -> tuple[list[Value], list[str]]:
    """Return the methods that `before_action` runs before an action, those of the bases first."""
    lookup = evaluator.lookup
    symbols = evaluator.project.symbols(action.path)
    is_method = action.symbol.kind == "method" and action.symbol.parent >= 0
    controller = Defined(action.path, symbols[action.symbol.parent]) if is_method else action
    names: dict[str, None] = {}
    for each in reversed(list(lookup.with_bases(controller))):
        for skip, listed, option, actions in _FILTER.findall(evaluator.project.text(each.path)):
            if not option or (action.symbol.name in re.findall(r"\w+", actions)) == (option == "only"):
                given = dict.fromkeys(re.findall(r":(\w+[?!]?)", listed))
                names = {name: None for name in names if name not in given} if skip else names | given
    return [lookup.member(controller, name) or name for name in names], []


RAILS = Framework(
    "Rails",
    {"ruby"},
    marks=(r"\.routes\.draw\b",),
    calls={
        **for_verbs(str.lower, lambda verb: lambda call: _route(call, verb)),
        "match": _route,
        "root": lambda call: _route(call, "GET"),
        **for_names("resources resource", _resources),
        **for_names("member collection", _place),
        **for_names("namespace scope controller", _scope),
        **for_names("concern concerns", _concern),
        "shallow": _shallow,
        "draw": _draw,
        "mount": _mount,
    },
    guards=_filters,
    implicit_router=True,
    first_match="router",
    constraints=r"\bconstraints\b|(?::|=>) *(?:/|%r|[A-Z_]{2,}\b)",
)
