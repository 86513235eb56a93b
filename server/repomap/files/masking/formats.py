"""Credentials that are known by their own form: tokens with a prefix, and passwords in URLs, headers and commands."""

import re
from collections.abc import Iterator
from functools import cache

from repomap.files.masking.shapes import Proof, is_credential
from repomap.files.masking.spans import Span

# A token's prefix stays readable, since it says whose token this is.
_TOKENS = {
    "AKIA ASIA ABIA ACCA": r"[A-Z0-9]{16}\b",  # AWS
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_": r"\w{20,}",
    "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- GR1348941": r"[\w.-]{19,}\w",  # GitLab
    "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-": r"[\w-]{10,}",  # Slack
    "sk_live_ sk_test_ rk_live_ rk_test_ whsec_": r"[\w+/]{10,}",  # Stripe
    "sk-proj- sk-ant- sk-svcacct- sk-admin- sk-or-": r"[\w-]{20,}",
    "sk- xai- pplx- gsk_ hf_ r8_ npm_ lin_api_ ntn_ sbp_ pul- rubygems_ re_": r"(?=[a-z]*[A-Z0-9])[A-Za-z0-9]{30,}",
    "AIza GOCSPX- ya29. 1//0": r"[\w-]{24,}",  # Google
    "SG.": r"[\w-]{16,32}\.[\w-]{16,}",
    "pypi-Ag dckr_pat_ dop_v1_ doo_v1_ dor_v1_ shpat_ shpss_ shpca_ shppa_ sq0atp- sq0csp- glsa_ glc_": r"[\w=-]{20,}",
    "sntrys_ sntryu_ PMAK- NRAK- ATATT3 figd_ tskey- xkeysib- nvapi- sb_secret_ pscale_ lsv2_": r"[\w+/=-]{20,}",
    "hvs. hvb. dp.pt. dp.st. .atlasv1.": r"(?=[\w.-]{0,24}\d)[\w.-]{24,}",  # Vault, Doppler, Terraform
    "dapi key-": r"[0-9a-f]{32}\b",  # Databricks, Mailgun
    "AGE-SECRET-KEY-1": r"[A-Z0-9]{20,}",
    "eyJ": r"[\w-]{8,2000}+\.[\w-]{8,}+(?:\.[\w-]*+)*",  # JSON web tokens
    "LS0tLS1CRUdJTi": r"[A-Za-z0-9+/=]{40,}",  # PEM, encoded once more
    "b3BlbnNzaC1rZXk": r"[A-Za-z0-9+/=]{20,}",  # OpenSSH's keys without their header
    "MII": r"\w{3}IBA(?:DANBg|AKC|AKB)[A-Za-z0-9+/=]{20,}",  # the same of PKCS #8 and PKCS #1
    "$2a$ $2b$ $2y$ $argon2 $apr1$ $6$ $5$ $y$": r"[\w./$=,+]{22,}",  # hashes of passwords
    "django-insecure-": r"[^\s'\"`]{20,}",
    "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/": r"[\w/]{20,}",
    "discord.com/api/webhooks/ discordapp.com/api/webhooks/ webhook.office.com/webhookb2/": r"[\w/@-]{20,}",
}
_WORD = r"""["']?(?P<value>(?<=["'])[^"'\n]{1,200}+|[^\s"'`;|&\\]{1,200}+)"""
_REST_OF_COMMAND = r"(?:[^\n|;&]|\\\n){0,200}?"
_URL_PASSWORD = (
    r"""://[^\s/:"'`<>]{0,100}+:(?!\d{1,5}[/?#,]|//)(?P<value>(?:(?!://)[^\s"'`<>]){1,300})@(?=[\w\[$%{/])"""
)
_AUTHORIZATION = (
    r"""\w{13}[\\"'\] ]{0,4}(?:[:=,]|=>)?[\\"'` ]{0,4}(?:bearer|basic|token|bot|api-?key|ssws) {1,9}"""
    r"(?P<value>[\w.~+/=|:-]{6,4000}+)(?! [a-z])"
)
_AFTER_A_USER = r"""\w{3,30}(?: ?[=:] ?)?\([^()\n]{1,160}, ?(["'])(?P<value>[^"'\n]{1,200})\1(?=\)|, ?["']\w+["']\))"""
_WEBHOOK = r"""\w{7,30}["']? ?[:=] ?["']?https?://[\w./-]{1,200}/(?P<value>[\w-]{16,200}+)"""
# Each pattern starts at its anchor, and its group `value` is masked if that gives the proof.
_PHRASES = (
    ("://", _URL_PASSWORD, Proof.LITERAL),
    ("://", r"://(?P<value>[\w.%-]{8,300}+):?(?:x-oauth-basic)?@", Proof.RANDOM),
    ("oracle:thin:", r"oracle:thin:\w{1,60}/(?P<value>[^\s@]{1,100})@", Proof.LITERAL),
    ("&sig= ?sig= signature=", r".?\w+=(?P<value>[\w%+/=-]{16,2000}+)", Proof.RANDOM),
    ("webhook", _WEBHOOK, Proof.RANDOM),
    (":aa", r"(?<=\d{8}):(?P<value>AA[\w-]{30,40}+)", Proof.LITERAL),  # Telegram
    ("bearer", r"""bearer {1,9}(?:["'] ?[+.] ?["'])?(?P<value>[\w.~+/=|:-]{8,4000}+)""", Proof.RANDOM),
    ("authorization", _AUTHORIZATION, Proof.NOT_A_NAME),
    ("basic", r"(?-i:Basic) (?P<value>[A-Za-z0-9+/]{12,2000}+=*)", Proof.RANDOM),
    ("auth login credential getconnection connect( pdo( mysqli", _AFTER_A_USER, Proof.PASSWORD_LIKE),
    ("identified", rf"identified (?:with \w+ )?by (?:password )?(?=[\"']){_WORD}", Proof.LITERAL),
    ("mysql mariadb", rf"\w{{5,20}} {_REST_OF_COMMAND}(?<= )(?-i:-p){_WORD}", Proof.LITERAL),
    ("sshpass mongo sqlcmd login", rf"\w{{5,20}} {_REST_OF_COMMAND}(?<= )-p ?{_WORD}", Proof.LITERAL),
    ("redis-cli", rf"redis-cli {_REST_OF_COMMAND}(?<= )-a {_WORD}", Proof.LITERAL),
    ("curl", rf"""curl {_REST_OF_COMMAND}(?<= )(?:-u|--user)[ =]?["']?[^\s:]{{1,100}}:{_WORD}""", Proof.LITERAL),
    ("htpasswd", rf"htpasswd -\w{{0,5}}b\w{{0,5}} (?:\S{{1,200}} ){{1,2}}{_WORD}", Proof.PASSWORD_LIKE),
    ("--from-literal", rf"--from-literal[= ][\w.-]{{1,80}}={_WORD}", Proof.PASSWORD_LIKE),
    ("echo", rf"""echo (?:-n )?{_WORD}["']? ?\|[^\n|]{{0,120}}(?:-stdin|passwd|sudo -S)""", Proof.LITERAL),
    ("pass:", rf"(?<=[ \"'])pass:(?=\w){_WORD}", Proof.PASSWORD_LIKE),  # OpenSSL
)
# Go's address of MySQL, `user:password@tcp(host)`, is found by its end.
_GO_ADDRESS_ENDS = ("@tcp(", "@unix(")
_GO_PASSWORD = re.compile(r"""(?<![^\s"'`=])[\w.-]++:(?P<value>[^\s"'`]++)\Z""")


def _patterns_by_anchor() -> dict[str, list[tuple[str, Proof | None]]]:
    patterns: dict[str, list[tuple[str, Proof | None]]] = {anchor: [] for anchor in _GO_ADDRESS_ENDS}
    for prefixes, rest in _TOKENS.items():
        for prefix in prefixes.split():
            # An escape such as `\n` may come right before a token.
            boundary = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))" if prefix[0].isalnum() else ""
            patterns.setdefault(prefix.lower(), []).append((f"{boundary}{re.escape(prefix)}(?P<value>{rest})", None))
    for anchors, pattern, proof in _PHRASES:
        for anchor in anchors.split():
            patterns.setdefault(anchor, []).append((f"(?i){pattern}", proof))
    return patterns


_PATTERNS = _patterns_by_anchor()
ANCHORS = tuple(_PATTERNS)


def credential_at(text: str, start: int, anchor: str) -> Iterator[Span]:
    """Yield the credential that goes with an anchor at `start`, if there is one."""
    if anchor in _GO_ADDRESS_ENDS:
        found = _GO_PASSWORD.search(text, max(0, start - 200), start)
        if found and is_credential(found["value"], Proof.LITERAL):
            yield Span(*found.span("value"))
    for pattern, proof in _compiled(anchor):
        if (found := pattern.match(text, start)) and (proof is None or is_credential(found["value"], proof)):
            yield Span(*found.span("value"))


@cache
def _compiled(anchor: str) -> list[tuple[re.Pattern[str], Proof | None]]:
    """Compile only what is met: all patterns together would slow the start of every command."""
    return [(re.compile(pattern, re.ASCII), proof) for pattern, proof in _PATTERNS[anchor]]
