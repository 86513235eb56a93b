"""Why a file or folder is left out of the index, judged by its name or its content."""

import re
from functools import lru_cache

from repomap.base.limits import MAX_LINE_CHARS
from repomap.files.env_templates import is_env_template

BINARY = "binary"
EXCLUDED = "excluded"
GENERATED = "generated"
LINK = "link"
MALFORMED_NOTEBOOK = "not a valid notebook"
MINIFIED = "minified"
SECRET = "secret"
SPECIAL = "not a regular file"
TOO_LARGE = "over 1 MB"
UNREADABLE = "unreadable"
VENDORED = "vendored"
WORKTREE = "git worktree"

_CACHED_NAMES = 20_000  # every walk judges every name

VERSION_CONTROL_FOLDERS = frozenset({".git", ".hg", ".svn", ".jj", ".bzr"})
_VENDORED_FOLDERS = re.compile(
    r"node_modules|bower_components|jspm_packages|_vendor(ed)?|vendored|site-packages"
    r"|Pods|Carthage|\.yarn|\.pnpm-store|\.eggs|\.terraform"
)
_GENERATED_FOLDERS = re.compile(
    r"__pycache__|__generated__|_build|htmlcov|CMakeFiles|DerivedData|.*\.egg-info|\.\w+[_-]cache"
    r"|\.(cache|next|nuxt|svelte-kit|turbo|angular|gradle|build|tox|nox|hypothesis|dart_tool|idea|vs)"
)
_MARKER_FILES = {"pyvenv.cfg": VENDORED, "conda-meta": VENDORED, "CACHEDIR.TAG": GENERATED, "CMakeCache.txt": GENERATED}

# These are also ordinary words, and so the names of projects' own packages.
_AMBIGUOUS_FOLDER = re.compile(r"vendor|third[_-]?party|3rd[_-]?party|dist")
_JVM_PACKAGE = re.compile(r"(^|/)src/(\w+/(java|kotlin|scala|groovy)|com|org|net)/")
_SIGN_OF_A_COPY = re.compile(
    r"(licen[cs]e|copying).*|.*\.licen[cs]e|(modules|vendor)\.txt|autoload\.php|six\.py|.*\.(dist-info|min\.js|js\.map)",
    re.IGNORECASE,
)
_OWN_SOURCE = re.compile(
    r"(?!__init__\.|.*\.d\.ts$).*\.(py|go|rs|java|kt|scala|cs|swift|rb|php|ex|ts|[jt]sx|vue|svelte)"
    r"|models?|views|components|controllers|handlers?|services?|repository|domain|migrations|pages|\[\w+\]"
)
_SCRIPT = re.compile(r".*\.[cm]?js")
_SCRIPT_SOURCE_FOLDER = re.compile(r"(^|/)(src|app|server|routes|controllers|modules|features|pages)/")
_ASSET_FOLDER = re.compile(r"(^|/)(assets|static|public|js|javascripts?|wwwroot)/")

_SECRET_NAME = re.compile(
    r"\.env(rc|[._-].*)?|.*\.env|id_(rsa|dsa|ecdsa|ed25519).*|\.?secrets\..*|credentials(\.(json|ya?ml|toml|xml|csv))?"
    r"|.*\.(pfx|p12|p8|pem|key|ppk|jks|keystore|kdbx|tfvars|tfstate(\.backup)?)"
    r"|[._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg)|kubeconfig",
    re.IGNORECASE | re.DOTALL,
)
_SECRET_FOLDERS = frozenset({".ssh", ".aws", ".gnupg", ".kube"})
_APP_SETTINGS = re.compile(r"(appsettings.*|local\.settings)\.json|(web|app)(\..+)?\.config", re.IGNORECASE)
_CREDENTIAL = re.compile(r'connectionstring|(password|pwd|secret|key|token)"?\s*[:=]|://[^/\s:]+:[^/\s@]+@', re.I)
_PRIVATE_KEY = re.compile(r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn])+(?:[A-Za-z0-9+/]{40}|Proc-Type)")
_KEY_HOLDER = re.compile(r"[^.]*|.*\.(json|ya?ml|toml|txt|asc|conf|cfg|ini|xml|properties|ovpn|crt)", re.IGNORECASE)

# Known without opening them. Elsewhere, a .mo file is source code in Modelica or Motoko.
_BINARY_PATH = re.compile(r"\.(png|jpe?g|gif|webp|avif|woff2?|[ot]tf|mp[34])$|/LC_MESSAGES/[^/]+\.mo$", re.IGNORECASE)
_MINIFIED_NAME = re.compile(r".*[.-]min\.([cm]?js|css)", re.IGNORECASE)
_GENERATED_NAME = re.compile(
    r".*(\.(js|css|[cm]js|ts)\.map|\.pb\.(go|cc|h|swift)|_pb2(_grpc)?\.pyi?|\.(g|designer|generated)\.\w+)", re.I
)
_GENERATED_HEADER = re.compile(
    r"^\s*(?://|#|/?\*|<!--|--|;|\"\"\")[^\w\n]*(?:"
    r"[^\n]{0,80}(?<![`\"'])@generated\b|auto-generated\s*/?>"
    r"|(?:code |this (?:file|code) (?:is|was|has been) )?(?:auto(?:matically)?[- ]?)?generated\b"
    r"[\s\S]{0,200}?\b(?:do not|don't) (?:edit|modify)"
    r"|do not (?:edit|modify)\b[\s\S]{0,120}?generated)",
    re.IGNORECASE | re.MULTILINE,
)
_MINIFIABLE = re.compile(r".*\.([cm]?js|css|json|html?|svg|xml)", re.IGNORECASE)


@lru_cache(_CACHED_NAMES)
def folder_reason(name: str) -> str:
    if name in _SECRET_FOLDERS:
        return SECRET
    return VENDORED if _VENDORED_FOLDERS.fullmatch(name) else GENERATED if _GENERATED_FOLDERS.fullmatch(name) else ""


def marker_reason(names: set[str]) -> str:
    """Environments and build folders have any name, but announce themselves by a file."""
    return next((reason for marker, reason in _MARKER_FILES.items() if marker in names), "")


def listing_reason(folder: str, names: set[str]) -> str:
    """Return why a folder is left out for the `names` in it, or ""."""
    name = folder.rpartition("/")[2]
    if _AMBIGUOUS_FOLDER.fullmatch(name) and not _is_own_package(folder, names):
        return GENERATED if name == "dist" else VENDORED
    return marker_reason(names)


def _is_own_package(folder: str, names: set[str]) -> bool:
    """Return whether source lies directly in the folder. Other people's comes in subfolders, or with a licence."""
    if _JVM_PACKAGE.search(folder) or names - {"__pycache__"} == {"__init__.py"}:
        return True
    if any(map(_SIGN_OF_A_COPY.fullmatch, names)):
        return False
    if any(map(_SCRIPT.fullmatch, names)):  # JavaScript is what builds write, and what web pages copy
        is_among_sources = _SCRIPT_SOURCE_FOLDER.search(folder) and not _ASSET_FOLDER.search(folder)
        return bool(is_among_sources) and not folder.endswith("/dist")
    return any(map(_OWN_SOURCE.fullmatch, names))


@lru_cache(_CACHED_NAMES)
def has_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.fullmatch(name)) and not is_env_template(name)


def holds_secret(name: str, text: str) -> bool:
    if _APP_SETTINGS.fullmatch(name) and _CREDENTIAL.search(text):
        return True
    return bool("PRIVATE KEY" in text and _KEY_HOLDER.fullmatch(name) and _PRIVATE_KEY.search(text))


def path_reason(path: str) -> str:
    """Return why a file is left out for its name or place, or ""."""
    return BINARY if _BINARY_PATH.search(path) else _name_reason(path.rpartition("/")[2])


@lru_cache(_CACHED_NAMES)
def _name_reason(name: str) -> str:
    return MINIFIED if _MINIFIED_NAME.fullmatch(name) else GENERATED if _GENERATED_NAME.fullmatch(name) else ""


def content_reason(name: str, text: str) -> str:
    head = text[:1000]
    if "generated" in head.lower() and _GENERATED_HEADER.search(head):
        return GENERATED
    if len(text) > 2000:
        limit = 500 if _MINIFIABLE.fullmatch(name) else MAX_LINE_CHARS
        if sum(length for length in map(len, text.split("\n")) if length > limit) > 0.8 * len(text):
            return MINIFIED
    return ""
