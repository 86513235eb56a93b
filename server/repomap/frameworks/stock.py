"""Code that a project keeps but did not write: what generators and UI kits put there."""

import re
from collections.abc import Callable

_GENERATED = re.compile(
    r"(?:^|/)(?:generated|gen|migrations|db/migrate|alembic/versions)/|[._](?:gen|generated)\.\w+$|(?:^|/)zz_generated"
)
_UI_KIT = re.compile(r"(?:^|/)(?:components|lib)/ui/|(?:^|/)core_components\.ex$")
_UI_KIT_IMPORT = re.compile(
    r"""["'](?:@radix-ui|radix-|reka-ui|bits-ui|@base-ui|@chakra-ui|class-variance|[^"'\n]*/utils)|Phoenix\."""
)
_BUNDLED = re.compile(r"(?:^|/)(?:static|public|assets|wwwroot)/(?:.*/)?(?:lib|libs|vendors?|plugins)/")
_HEADER = re.compile(r"(?i)auto-?generated|(?:automatically|code) generated|generated (?:by|using|with)\b|do not edit")
_HEADER_CHARS = 400


def is_ui_kit(path: str, read: Callable[[str], str]) -> bool:
    return bool(_UI_KIT.search(path) and _UI_KIT_IMPORT.search(read(path)))


def is_stock(path: str, read: Callable[[str], str]) -> bool:
    """Return whether a file is generated, bundled from a library or copied from a UI kit."""
    by_path = _GENERATED.search(path) or _BUNDLED.search(path) or is_ui_kit(path, read)
    return bool(by_path or _HEADER.search(read(path), 0, _HEADER_CHARS))
