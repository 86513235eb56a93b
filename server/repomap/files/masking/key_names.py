"""What the name of a key, a variable or an option says about its value."""

import re
from functools import lru_cache
from typing import NamedTuple

from repomap.files.masking.shapes import Proof, words_of

# Each name that the patterns below accept holds one of these.
ANCHORS = (
    *("pass", "pw", "secret", "token", "key", "cred", "auth", "salt", "pepper", "psk"),
    *("login", "cookie", "_pat", "_pin", "mnemonic", "jwt", "hmac", "dsn"),
)

_QUALIFIERS = re.compile(
    r"(?:_(?:\d+|v|prod|production|live|dev|development|stage|staging|test|local|default|old|new|primary|secondary"
    r"|value|plain|plaintext|raw|base|b|hex|data|hash|digest|str|string|confirmation))+$"
)
_PASSWORD = re.compile(
    r".*(?:pass_?(?:word|phrase|code)|passwd|secret|mnemonic)|.+_pw|(?:.*_)?(?:pwd|psk)|rootpw|bindpw|masterauth"
    r"|(?:.*_)?(?:db|database|mysql|pg|postgres|redis|mongo|smtp|mail|email|ftp|ssh|ldap|bind|admin|root|user|wifi"
    r"|auth|key|store|keystore|require|rabbitmq|mqtt)_?pass"
    r"|.*(?:api|secret|private|priv|access|signing|encryption|crypto|master|licen[cs]e|auth|app|account|client"
    r"|shared|hmac|jwt|aes|subscription|consumer|application|deploy|admin|role|unseal|webhook)_?key"
    r"|.*(?:api|auth|access|refresh|bearer|bot|secret|private|personal|deploy|admin|session|security)_?token"
    r"|.*(?:auth|nonce|logged_in|hash|secret|signing)_salt|logged_in_key|nonce_key"
)
# In a program these are also words of parsers, compilers and shells.
_PASSWORD_IN_SETTINGS = re.compile(r".*token|(?:.*_)?(?:pass|pw|credentials?|creds|salt|pepper)|.+_(?:pat|pin)")
_COLLECTION = re.compile(r".*(?:passwords|(?:api|auth|secret|access|signing|private)_?(?:keys|tokens)|key_fallbacks)")
_RELATED = re.compile(
    r"(?:.*_)?(?:pass_?w(?:or)?ds?|secrets?|tokens?|api_?keys?|credentials?|o?auths?|authorization|authenticate"
    r"|(?:secret|private|access)_key)(?:_.*)?|.*(?:login|cookie)|(?:.*_)?(?:jwt|hmac)(?:_.*)?|(?:.*_)?dsn|.+_keys?"
)
_ABOUT_A_CREDENTIAL = re.compile(
    r".*(?:public|pub|foreign|primary|cache|sort|partition|idempotency|translation|gpg|host)_?keys?"
    r"|.*_(?:ids?|name|file|path|dir|url|uri|endpoint|type|field|header|prefix|pattern|regex|format|algorithm|ref"
    r"|arn|chars|alphabet|class|version|fingerprint)"
)
# `reset_password` is an action, a route or a label.
_ACTION = re.compile(
    r"(?:.*_)?(?:reset|forgot|forgotten|change|update|edit|show|hide|enter|confirm|invalid|wrong|missing|incorrect"
    r"|bad|is|has|use|require|requires|allow|enable|ask|get|create|delete|generate|rotate|no|label|error|err|existing"
    r"|proxy(?=_pass$)|[a-z]*[cs]gi(?=_pass$))_(?:[a-z]+_)?(?:pass|password|secret|token|key|credentials)"
)


class KeyName(NamedTuple):
    """The proof that values need under a name."""

    in_settings: Proof
    in_code: Proof
    of_members: Proof  # where the value is a list, a table or a call


@lru_cache(4096)
def judge_name(name: str) -> KeyName | None:
    """Return what the name asks of its value, or None if it is not that of a credential."""
    words = _QUALIFIERS.sub("", "_".join(words_of(name)))
    if _ABOUT_A_CREDENTIAL.fullmatch(words):
        return None
    if _ACTION.fullmatch(words):
        return KeyName(Proof.RANDOM, Proof.RANDOM, Proof.RANDOM)
    if _PASSWORD.fullmatch(words):
        return KeyName(Proof.LITERAL, Proof.LITERAL, Proof.RANDOM)
    if _PASSWORD_IN_SETTINGS.fullmatch(words):
        is_constant = name.isupper() and "_" in words
        return KeyName(Proof.LITERAL, Proof.NOT_A_NAME if is_constant else Proof.PASSWORD_LIKE, Proof.RANDOM)
    if _COLLECTION.fullmatch(words):
        return KeyName(Proof.PASSWORD_LIKE, Proof.PASSWORD_LIKE, Proof.PASSWORD_LIKE)
    if _RELATED.fullmatch(words):
        is_likely = name.isupper() or words.startswith("password_")
        return KeyName(Proof.PASSWORD_LIKE if is_likely else Proof.RANDOM, Proof.RANDOM, Proof.RANDOM)
    return KeyName(Proof.LONG_RANDOM, Proof.LONG_RANDOM, Proof.LONG_RANDOM) if words in ("key", "keys") else None
