"""The HTTP routes that a `google.api.http` option gives to a method in a `.proto` file."""

import re

_COMMENT = re.compile(r'("[^"\n]*")|//.*|/\*[\s\S]*?\*/')
_BINDING = re.compile(
    r'\b(get|put|post|delete|patch)\s*[:=]\s*"(/[^"\s,]*)"|kind:\s*"(\w+)"[\s,]*path:\s*"(/[^"\s,]*)"'
)
_VARIABLE = re.compile(r"\{([\w.]+)=([^{}]*)\}")


def routes_of(declaration: str) -> str:
    """Return them as `Symbol.route` holds them."""
    options = _COMMENT.sub(r"\1", declaration).partition("google.api.http")[2]
    found = ((each[1] or each[3], each[2] or each[4]) for each in _BINDING.finditer(options))
    return ", ".join(f"{method.upper()} {_VARIABLE.sub(_spelt_out, url)}" for method, url in found)


def _spelt_out(variable: re.Match[str]) -> str:
    """Return `shelves/{shelves}/books/{name}` for `{name=shelves/*/books/*}`."""
    name, steps = variable[1].rpartition(".")[2], variable[2].split("/")
    last = max((at for at, step in enumerate(steps) if "*" in step), default=-1)
    names = [name if at == last or not at else steps[at - 1].strip("*") or name for at in range(len(steps))]
    return "/".join(
        {"*": f"{{{n}}}", "**": f"{{{n}...}}"}.get(step, step) for step, n in zip(steps, names, strict=True)
    )
