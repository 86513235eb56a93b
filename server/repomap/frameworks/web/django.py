"""Django's URLconfs, and the routers of Django REST framework."""

import re

from repomap.frameworks.call_site import CallSite, annotation_call
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import Defined
from repomap.frameworks.rules import decorators, for_names
from repomap.frameworks.values import Application, Attribute, ClassValue, Module, Record, Value, last_name, spelling
from repomap.languages.workspace import only_closest

_GROUP = re.compile(r"\((?:\?P<(\w+)>)?((?:[^()]|\([^()]*\))*)\)[?]?")
_ACTIONS = {
    "list": ("GET", False, "List"),
    "create": ("POST", False, "Create"),
    "retrieve": ("GET", True, "Retrieve"),
    "update": ("PUT", True, "Update"),
    "partial_update": ("PATCH", True, "Update"),
    "destroy": ("DELETE", True, "Destroy"),
}


def _from_regex(pattern: str) -> str:
    """Return a regular expression for a path in the spelling of `path()`."""

    def parameter(group: re.Match[str]) -> str:
        is_optional = group[0].endswith("?")
        if not group[1] and "/" in group[2] and not re.search(r"\||\[\^/", _GROUP.sub("", group[2])):
            inner = _GROUP.sub(parameter, group[2].removeprefix("?:"))
            return f"({inner})" if is_optional else inner
        has_slash = re.fullmatch(r"\.[*+]\??|\[[^^][^]]*/[^]]*\][*+]", group[2])
        kind = "int:" if group[2] in (r"\d+", "[0-9]+") else "path:" if has_slash else ""
        return f"<{kind}{group[1] or 'arg'}>{'?' * is_optional}"

    text = _GROUP.sub(parameter, pattern.removeprefix("^").removesuffix("$").removesuffix(r"\Z"))
    return re.sub(r"\.[*+]", "*", text).replace("/?", "/").replace("\\", "")


def _path(call: CallSite) -> Value:
    view = call.get(1, "view")
    if view is None or (call.receiver is not None and last_name(call.receiver) != "urls"):
        return None
    url = call.text(0, "route") if call.name == "path" else _from_regex(call.text(0, "route"))
    router, name = call.new_router(), call.text("name")
    is_view = isinstance(view, Application) and last_name(view) == "as_view"
    if children := [] if is_view else call.routers_in(view):
        for child in children:
            call.mount(router, child, url)
    elif last_name(view) == "urls":  # of an application outside the workspace, such as the admin
        call.add(router, [], f"{url}<path:rest>", spelling(view))
    elif actions := _bound_actions(view):
        owner = call.evaluator.lookup.handler(view)
        for method, action in actions.items():
            member = owner and call.evaluator.lookup.member(owner, call.evaluator.text(action))
            call.add(router, [method.upper()], url, member or owner, name=name)
    else:
        call.add(router, [], url, view, name=name)
    return router


def _bound_actions(view: Value) -> dict[str, Value]:
    """Return the map in `Users.as_view({"get": "list"})`."""
    given = view.arguments.items if isinstance(view, Application) and last_name(view) == "as_view" else []
    return given[0].fields if given and isinstance(given[0], Record) else {}


def _include(call: CallSite) -> Value:
    evaluator, target, namespace = call.evaluator, call.get(0), call.text("namespace")
    if isinstance(target, Record) and len(target.items) == 2 and isinstance(given := target.items[1], str):
        target, namespace = target.items[0], namespace or given
    target = evaluator.forced(target)
    if isinstance(target, str):
        stem = target.replace(".", "/")
        found = [path for tail in (f"{stem}.py", f"{stem}/__init__.py") for path in evaluator.project.ending_with(tail)]
        target = Module(path) if (path := only_closest(call.scope.path, found)) else None
    if isinstance(target, Module):
        application = evaluator.forced(Attribute(target, "app_name", target.path))
        namespace = namespace or (application if isinstance(application, str) else "")
        target = Attribute(target, "urlpatterns", target.path)
    router = call.new_router()
    router.name_prefix = namespace and f"{namespace}:"
    for child in call.routers_in(evaluator.forced(target)):
        call.mount(router, child)
    if target is None:
        call.add(router, [], "<path:rest>", call.text(0))
    return router


def _rest_router(call: CallSite) -> Value:
    router = call.new_router()
    router.options["slash"] = "" if last_name(call.get("trailing_slash")) == "False" else "/"
    return router


def _nested_router(call: CallSite) -> Value:
    """Return the router of drf-nested-routers' `NestedSimpleRouter(router, "domains", lookup="domain")`."""
    outer = "".join(each.prefix for each in call.routers_in(call.get(0, "parent_router"))[:1])
    return call.new_router(f"{outer}{call.text(1, 'parent_prefix')}/<{call.text('lookup') or 'parent'}_pk>/")


def _register(call: CallSite) -> Value:
    lookup = call.evaluator.lookup
    if call.get(1, "viewset") is None or not (router := call.router()):
        return None
    if not (viewset := lookup.handler(call.get(1, "viewset"))):
        return router
    classes = [
        each for base in lookup.with_bases(viewset) if isinstance(each := call.evaluator.evaluated(base), ClassValue)
    ]
    members = {name: value for each in reversed(classes) for name, value in each.members.items()}
    key = members.get("lookup_url_kwarg") or members.get("lookup_field")
    prefix, slash = _from_regex(call.text(0, "prefix")), router.options.get("slash", "/")
    urls = {False: prefix, True: f"{prefix}/<{key if isinstance(key, str) else 'pk'}>"}
    base = call.text(2, "basename", "base_name") or _model_name(members.get("queryset"))
    inherited = _inherited_actions(call, viewset)
    for action, (method, is_detail, mixin) in _ACTIONS.items():
        if (member := lookup.member(viewset, action)) or mixin in inherited:
            name = f"{base}-{'detail' if is_detail else 'list'}"
            call.add(router, [method], urls[is_detail] + slash, member or viewset, name=name)
    for function in (method for each in classes for method in each.methods):
        for annotation in function.node.annotations:
            if (mark := annotation_call(call.evaluator, call.framework, annotation, function.scope)).name == "action":
                tail = _from_regex(mark.text("url_path")) or function.node.name
                url = f"{urls[last_name(mark.get('detail')) == 'True']}/{tail}{slash}"
                name = f"{base}-{mark.text('url_name') or function.node.name.replace('_', '-')}"
                call.add(router, mark.methods("methods", 0) or ["GET"], url, function, name=name)
    return router


def _inherited_actions(call: CallSite, viewset: Defined) -> set[str]:
    lookup = call.evaluator.lookup
    outside = {base for each in lookup.with_bases(viewset) for base in lookup.bases(each) if isinstance(base, str)}
    if "ModelViewSet" in outside:
        return {mixin for _, _, mixin in _ACTIONS.values()}
    read_only = {"List", "Retrieve"} if "ReadOnlyModelViewSet" in outside else set()
    return read_only | {base.removesuffix("ModelMixin") for base in outside}


def _model_name(queryset: Value) -> str:
    return spelling(queryset).partition(".objects")[0].rpartition(".")[2].lower()


def _same_patterns(call: CallSite) -> Value:
    return Record(call.items)


DJANGO = Framework(
    "Django",
    {"python"},
    marks=(
        "urlpatterns",
        r"rest_framework(?:\.routers| import .*routers)",
        r"outer\.register\(",
        r"django\.urls import .*path\b",
    ),
    calls={
        **for_names("path re_path url", _path),
        "include": _include,
        **for_names("DefaultRouter SimpleRouter", _rest_router),
        "register": _register,
        **for_names("NestedDefaultRouter NestedSimpleRouter", _nested_router),
        **for_names("format_suffix_patterns i18n_patterns", _same_patterns),
    },
    router_types={"DefaultRouter", "SimpleRouter"},
    router_names=r"(?i)\w*router\w*",
    router_attributes={"urls"},
    guards=decorators,
    keeps_trailing_slash=True,
)
