"""Why a file or folder is left out of the index, judged by its name or its content."""

import re
from functools import lru_cache

from repomap.base.limits import MAX_LINE_CHARS
from repomap.files.copies import original_name
from repomap.files.env_templates import is_env_template
from repomap.files.masking.dialects import is_program
from repomap.files.masking.key_names import judge_name
from repomap.files.masking.shapes import JUDGED_CHARS, Proof, is_random
from repomap.files.roles import is_translation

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
    r"(?!__init__\.|.*\.d\.ts$).*\.(py|go|rs|java|kt|scala|cs|swift|dart|rb|php|ex|ts|[jt]sx|vue|svelte|astro)"
    r"|models?|views|components|controllers|handlers?|services?|repository|domain|migrations|pages|\[\w+\]"
)
_SCRIPT = re.compile(r".*\.[cm]?js")
_SCRIPT_SOURCE_FOLDER = re.compile(r"(^|/)(src|app|server|routes|controllers|modules|features|pages)/")
_ASSET_FOLDER = re.compile(r"(^|/)(assets|static|public|js|javascripts?|wwwroot)/")

_SECRET_NAME = re.compile(
    # Variables of the environment
    r"\.env(rc|[._ -].*)?|.*\.env(\..+)?|\.flaskenv|\.dev\.vars(\..+)?"
    r"|env[._-](prod(uction)?|stag(e|ing)|dev(elopment)?|local|live|test|secrets?)"
    # Keys
    r"|id_(rsa|dsa|ecdsa|ed25519).*|ssh_host_\w+_key|.*\.(pfx|p12|p8|pk8|pkcs12|pem|key|ppk|jks|keystore|keytab|kdbx)"
    # What is named for what it holds
    r"|\.?(secrets?|credentials)(\..*)?|.*\.secrets?"
    r"|.*[._-](secrets|credentials)\.(json|toml|ini|properties|csv)"
    r"|(client_secrets?|service[_-]?account[_-]?key).*\.json|.*-firebase-adminsdk-.*\.json|rootkey\.csv|.*accesskeys.*\.csv"
    r"|\.?vault[._-]?(pass(word)?|token)(\.txt)?|.*\.(tfvars|tfstate)(\.json)?|.*\.publishsettings"
    # The logins of tools
    r"|[._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|htdigest|git-credentials|dockercfg|dockerconfigjson|s3cfg|boto|authinfo"
    r"|sentryclirc|terraformrc|databrickscfg|passwd-s3fs|smbcredentials|(my|mylogin)\.cnf|pg_service\.conf)"
    r"|(.*[._-])?kubeconfig([._-].*)?|(key|keystore|signing)\.properties|pgpass\.conf|rclone\.conf|htpasswd",
    re.IGNORECASE | re.DOTALL,
)
_LOGIN_PATH = re.compile(r"(^|/)(\.docker/config\.json|gh/hosts\.ya?ml|\.?(auth|token|access_?tokens?)\.json)$", re.I)
_FOLDER_OF_SECRETS = re.compile(r"(^|/)(\.?secrets?|\.envs|\.?credentials)/", re.IGNORECASE)
_DOCUMENT = re.compile(r".*\.(md|mdx|rst|adoc|html?)", re.IGNORECASE)
_WORKFLOW_FOLDER = re.compile(r"(^|/)\.\w+/workflows/")
# Such a folder can be a package, or a chart's templates. A file with a syntax has keys, and its values are masked.
_HAS_A_SYNTAX = re.compile(r".*\.(ya?ml|tpl|xml|mod|sum|nix)|\.git\w+|makefile|build|package\.json", re.I)
_SECRET_FOLDERS = frozenset({".ssh", ".aws", ".gnupg", ".kube", ".azure", ".password-store"})
_PLAIN_NAME = re.compile(r"\.?[^.]+(\.(txt|pass|password|pwd|token))?", re.IGNORECASE)
_PROSE_OR_PROGRAM = re.compile(r"^#!|^(?!#)\S+ \S+ \S+ \S", re.MULTILINE)

# Known without opening them. Elsewhere, a .mo file is source code in Modelica or Motoko.
_BINARY_PATH = re.compile(r"\.(png|jpe?g|gif|webp|avif|woff2?|[ot]tf|mp[34])$|/LC_MESSAGES/[^/]+\.mo$", re.IGNORECASE)
_MINIFIED_NAME = re.compile(r".*[.-]min\.([cm]?js|css)", re.IGNORECASE)
_GENERATED_NAME = re.compile(
    r".*(\.(js|css|[cm]js|ts)\.map|\.pb\.(go|cc|h|swift)|_pb2(_grpc)?\.pyi?|\.(g|designer|generated)\.\w+"
    r"|\.(freezed|mocks|gr|mapper|chopper|pb(enum|json|grpc|server)?)\.dart)",
    re.I,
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


def has_secret_name(path: str) -> bool:
    """Return whether the file's job is to hold credentials, or it is a copy of such a file."""
    folder, slash, name = path.rpartition("/")
    original, is_named_secret = _original_and_verdict(name)
    path = folder + slash + original
    is_placed_secret = _LOGIN_PATH.search(path) or (
        _FOLDER_OF_SECRETS.search(path) and not _HAS_A_SYNTAX.fullmatch(original)
    )
    if not (is_named_secret or is_placed_secret) or is_env_template(name):
        return False
    is_source = (is_program(original) or _DOCUMENT.fullmatch(original)) and not original.lower().startswith(".env")
    is_interface = is_translation(path) and original.endswith((".json", ".yml", ".yaml", ".po"))
    return not (is_source or is_interface or _WORKFLOW_FOLDER.search(path))


@lru_cache(_CACHED_NAMES)
def _original_and_verdict(name: str) -> tuple[str, bool]:
    original = original_name(name)
    return original, bool(_SECRET_NAME.fullmatch(name) or _SECRET_NAME.fullmatch(original))


def holds_only_secrets(name: str, text: str) -> bool:
    """Return whether the file is named like a credential, as `db_password.txt` is, and has no key to mask it by."""
    if not _PLAIN_NAME.fullmatch(name := _original_and_verdict(name)[0]):
        return False
    judged = judge_name(name.lower().removesuffix(".txt"))
    if not judged or _PROSE_OR_PROGRAM.search(text):
        return False
    return bool(text.strip()) and (judged.in_settings <= Proof.PASSWORD_LIKE or is_random(text[:JUDGED_CHARS]))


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
