"""Django's URLconfs, and the routers of Django REST framework."""

from collections.abc import Iterator, Sequence

from repomap.frameworks.call_site import CallSite, annotation_call
from repomap.frameworks.framework import Framework
from repomap.frameworks.model import Defined
from repomap.frameworks.regex_paths import path_from_regex
from repomap.frameworks.rules import decorators, for_names
from repomap.frameworks.values import (
    Application,
    Attribute,
    ClassValue,
    Closure,
    Module,
    Mount,
    Record,
    Registration,
    Router,
    Value,
    last_name,
    spelling,
)
from repomap.languages.neutral import nodes
from repomap.languages.workspace import only_closest

_ACTIONS = {
    "list": ("GET", False, "List"),
    "create": ("POST", False, "Create"),
    "retrieve": ("GET", True, "Retrieve"),
    "update": ("PUT", True, "Update"),
    "partial_update": ("PATCH", True, "Update"),
    "destroy": ("DELETE", True, "Destroy"),
}
_SERIALIZES = "get_serializer get_serializer_class get_serializer_context"
_FINDS = "get_object get_queryset filter_queryset check_object_permissions"
_HOOKS = {
    "list": f"{_SERIALIZES} get_queryset filter_queryset paginate_queryset get_paginated_response",
    "create": f"{_SERIALIZES} perform_create get_success_headers",
    "retrieve": f"{_SERIALIZES} {_FINDS}",
    "update": f"{_SERIALIZES} {_FINDS} perform_update",
    "partial_update": f"{_SERIALIZES} {_FINDS} perform_update",
    "destroy": f"{_FINDS} perform_destroy",
}
_HOOKS_OF_ALL = (
    "dispatch initial initialize_request perform_authentication get_authenticators get_permissions check_permissions "
    "get_throttles get_parsers get_renderers handle_exception finalize_response"
)


def _path(call: CallSite) -> Value:
    view = call.get(1, "view")
    if view is None or (call.receiver is not None and last_name(call.receiver) != "urls"):
        return None
    url = call.text(0, "route") if call.name == "path" else path_from_regex(call.text(0, "route"))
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
            _add_action(call, router, method.upper(), url, owner, call.evaluator.text(action), name)
    else:
        call.add(router, [], url, view, name=name)
    added: list[Registration | Mount] = [*router.routes, *router.mounts]
    for each in added:
        each.may_decline |= call.name != "path"  # a group may take less than its spelling here shows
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
    prefix, slash = path_from_regex(call.text(0, "prefix")), router.options.get("slash", "/")
    urls = {False: prefix, True: f"{prefix}/<{key if isinstance(key, str) else 'pk'}>"}
    base = call.text(2, "basename", "base_name") or _model_name(members.get("queryset"))
    inherited = _inherited_actions(call, viewset)
    for action, (method, is_detail, mixin) in _ACTIONS.items():
        if mixin in inherited or lookup.member(viewset, action):
            name = f"{base}-{'detail' if is_detail else 'list'}"
            _add_action(call, router, method, urls[is_detail] + slash, viewset, action, name)
    functions = [method for each in classes for method in each.methods]
    for function in functions:
        for annotation in function.node.annotations:
            if (mark := annotation_call(call.evaluator, call.framework, annotation, function.scope)).name == "action":
                tail = path_from_regex(mark.text("url_path")) or function.node.name
                url = f"{urls[last_name(mark.get('detail')) == 'True']}/{tail}{slash}"
                name = f"{base}-{mark.text('url_name') or function.node.name.replace('_', '-')}"
                call.add(router, mark.methods("methods", 0) or ["GET"], url, function, name=name)
                for method, other in _mapped_to(function, functions):
                    call.add(router, [method], url, other, name=name)
    return router


def _add_action(
    call: CallSite, router: Router, method: str, url: str, viewset: Defined | None, action: str, name: str
) -> None:
    """Add one action of a view set: its own method, or else the class with the hooks that the inherited one calls."""
    names = (action, "update") if action == "partial_update" else (action,)
    member = next((found for each in names if viewset and (found := call.evaluator.lookup.member(viewset, each))), None)
    route = call.add(router, [method], url, member or viewset, name=name)
    route.may_decline = True  # the router tries its extra actions first
    if not member and action in _HOOKS:
        route.hooks = frozenset(f"{_HOOKS[action]} {_HOOKS_OF_ALL}".split())


def _mapped_to(action: Closure, functions: Sequence[Closure]) -> Iterator[tuple[str, Closure]]:
    """Yield the functions that `@action.mapping.patch` and the like add to an action, each with its method."""
    for function in functions:
        for annotation in function.node.annotations:
            match annotation.callee:
                case nodes.Member(nodes.Member(nodes.Name(action.node.name), "mapping"), method):
                    yield method.upper(), function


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
    first_match="file",
)
