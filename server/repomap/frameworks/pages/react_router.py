"""React Router. Wouter, Solid's router and react-admin's custom routes spell theirs alike."""

from collections.abc import Mapping

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.pages.components import shown_by
from repomap.frameworks.pages.nesting import RouteObjects, nested, page, routers_among
from repomap.frameworks.rules import for_names
from repomap.frameworks.values import Record, Router, Value

_VIEWS = ("element", "Component", "component", "render", "lazy")
_RESOURCE_VIEWS = {"list": "", "create": "/create", "edit": "/:id", "show": "/:id/show"}


def _descendants(call: CallSite, fields: Mapping[str, Value]) -> list[Router]:
    """Return the routes that the component of a path such as `admin/*` declares itself."""
    evaluator, url = call.evaluator, fields.get("path")
    view = next(filter(None, map(fields.get, _VIEWS)), None)
    component = shown_by(call, view).component if isinstance(url, str) and url.endswith("*") else None
    if not component or call.framework not in evaluator.frameworks_of(component.path):
        return []
    children = routers_among(call, [evaluator.invoke(component, Record(), call.scope)])
    for route in (route for child in children for route in child.routes):
        route.url = route.url.lstrip("/")  # each <Routes> starts from where it stands
    return children


_OBJECTS = RouteObjects(_VIEWS, ("loader",), _descendants)


def _element(call: CallSite) -> Value:
    fields = call.arguments.fields
    children = [*routers_among(call, call.items), *_descendants(call, fields)]
    view = next(filter(None, map(fields.get, _VIEWS)), None)
    if view is None and not children:  # <Route path="/a"><Page /></Route>
        view = next((each for each in reversed(call.items) if shown_by(call, each).component), None)
    urls: list[str | None] = [*call.texts("path")] or ["" if "index" in fields else None]
    return nested(call, "", [page(call, url, view, children, call.values("loader")) for url in urls])


def _from_objects(call: CallSite) -> Value:
    return nested(call, "", _OBJECTS(call, call.get(0)))


def _resource(call: CallSite) -> Value:
    """Return the pages of react-admin's `<Resource name="posts" list={Posts} />`, whose views may be spread."""
    spread = (known.fields for each in call.items if isinstance(known := call.evaluator.forced(each), Record))
    fields = {key: value for each in (*spread, call.arguments.fields) for key, value in each.items()}
    views = ((tail, fields[key]) for key, tail in _RESOURCE_VIEWS.items() if key in fields and "name" in fields)
    return nested(call, "", [page(call, f"/{call.text('name')}{tail}", view, ()) for tail, view in views])


REACT_ROUTER = Framework(
    "React Router",
    JAVASCRIPT,
    marks=(
        r"<(?:Private|Protected|Auth|Public)?Route\s",
        r"create(?:Browser|Hash|Memory)Router\(",
        r"useRoutes\(",
        r"<Resource\s",
    ),
    calls={
        **for_names("Route PrivateRoute ProtectedRoute AuthRoute PublicRoute", _element),
        **for_names("createBrowserRouter createHashRouter createMemoryRouter useRoutes", _from_objects),
        "Resource": _resource,
    },
    in_browser=True,
)
