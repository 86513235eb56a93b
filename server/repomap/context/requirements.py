"""Decision records and requirement IDs, such as ADR-0007 and INV-AUTH-EXPIRY: who declares them, and who cites them."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from repomap.context.documents import documents, innermost, is_decision, is_map, prose_lines
from repomap.index.snapshot import Snapshot, per_file
from repomap.index.terms import parts
from repomap.languages.model import Symbol

_ID = r"[A-Z][A-Z0-9]{0,15}(?:-[A-Z0-9]+)+(?:\.\d+)*(?![\w-])"
_CITED = re.compile(rf"(?<![\w-])(?:{_ID}|ADR ?\d+\b)")
_HINT = re.compile(r"-(?<=[A-Z0-9]-)[A-Z0-9]")  # starts with a literal, which makes it fast
_LEADING = re.compile(
    rf"[\s>]*(?P<item>[-*+.|]|\d+[.)])?\s*(?:\[[ xX]\] )?(?:<a [^<>]*>(?:</a>)?\s*)?(?P<mark>\*\*|__|`+|\*|\[)?[`*]*"
    rf"(?P<id>{_ID})(?P<rest>.*)"
)
_ANCHOR = re.compile(rf"""\s*(?::?id: +["']?|\.\. _|\[\[|\[#)({_ID})["':\]]*\s*$""")
_TITLED = re.compile(rf"[\d. ]*\[?({_ID}|ADR ?\d+\b)|.*[(\[]({_ID})[)\]]$")
_SEPARATOR = re.compile(r"[*_`\]]*\s*(?:\([^()]*\)[*_]*\s*)?(?:::?|[|–—]|--?\s|$)")
_NUMBERED_FILE = re.compile(r"(?:adr[-_]?)?(\d{1,5})(?!\d|-\d\d-\d\d)", re.IGNORECASE)
_KNOWN_PREFIXES = re.compile(r"ADR|INV|REQ|N?FR|RULE|SPEC|SEC|DEC|POL|AC|BR|UC")
_STANDARDS = re.compile(
    r"UTF|UCS|SHA\d*|MD|AES\d*|RSA|HMAC|ECDHE?|TLS|ISO|IEC|IEEE|ECMA|ANSI|RFC|PEP|PSR|JSR|CVE|CWE|GHSA|RUSTSEC|[AL]?GPL"
    r"|BSD|MPL|EPL|CC0?|HTTP|X\d*|CP|CRC|GPT|COVID|YYYY|UTC|GMT|[A-Z]"
)
_STATUS = re.compile(r"^\W*status\W+(superseded|deprecated|rejected|proposed)\b", re.IGNORECASE | re.MULTILINE)
_DECISION_HEADING = re.compile(r"decision( outcome)?", re.IGNORECASE)


class Requirement(NamedTuple):
    id: str
    document: str
    line: int
    end_line: int
    title: str  # of its section
    text: str  # what it says
    status: str  # "superseded", "deprecated", "rejected" or "proposed"; "" while it is in force

    def holds(self, document: str, line: int) -> bool:
        return document == self.document and self.line <= line <= self.end_line


class Citing(NamedTuple):
    path: str
    line: int


def key_of(id_: str) -> str:
    """Return the one spelling of ADR-7, ADR 0007 and ADR-0007."""
    return re.sub(r"(?<=-)0+(?=\d)", "", re.sub(r"^ADR ?(?=\d)", "ADR-", id_.upper()))


def requirements(snapshot: Snapshot) -> Mapping[str, Requirement]:
    """Return the declared rules, by `key_of` their ID."""
    return snapshot.memo(_declared)


def citations(snapshot: Snapshot) -> Mapping[str, Sequence[Citing]]:
    """Return where code and tests cite each declared ID, by its key."""
    return snapshot.memo(_cited)


def cited_in(snapshot: Snapshot, text: str) -> list[Requirement]:
    keys = dict.fromkeys(map(key_of, _CITED.findall(text)))
    return [requirements(snapshot)[key] for key in keys if key in requirements(snapshot)]


def looks_like_id(text: str) -> bool:
    return bool(_CITED.fullmatch(text))


def _declared(snapshot: Snapshot) -> dict[str, Requirement]:
    found: list[tuple[int, Requirement]] = []
    for document in sorted(documents(snapshot)):
        found += _declared_in(snapshot, document)
    declared: dict[str, Requirement] = {}
    # A record's own file comes before a heading, and that before a row of some index.
    for _, requirement in sorted(found, key=lambda entry: entry[0]):
        declared.setdefault(key_of(requirement.id), requirement)
    return dict(sorted(declared.items(), key=lambda entry: entry[1].id))


@per_file
def _declared_in(snapshot: Snapshot, document: str) -> list[tuple[int, Requirement]]:
    may_declare = is_decision(document) or _HINT.search(snapshot.text(document))
    return list(_declarations(snapshot, document)) if may_declare and not is_map(snapshot, document) else []


def _declarations(snapshot: Snapshot, document: str) -> Iterator[tuple[int, Requirement]]:
    sections, lines = snapshot.symbols(document), snapshot.lines(document)
    if own := _id_of_file(document):
        yield 0, _record(snapshot, document, own)
    for section in sections:
        if (titled := _TITLED.match(section.name)) and _is_id(id_ := titled[1] or titled[2]):
            if section is sections[0] and is_decision(document):
                yield 0, _record(snapshot, document, id_.replace(" ", "-"))
            else:
                yield 1, _of_section(id_.replace(" ", "-"), document, section)
    for number, line in prose_lines(snapshot, document).items():
        if not _HINT.search(line):
            continue
        if (anchor := _ANCHOR.match(line)) and _is_id(anchor[1]):
            below = next((section for section in sections if section.start_line > number), None)
            if line.startswith("id:"):
                yield 0, _record(snapshot, document, anchor[1])
            elif below and below.start_line <= number + 2:
                yield 1, _of_section(anchor[1], document, below)
            else:
                yield (
                    2,
                    Requirement(anchor[1], document, number, number + 2, "", _statement("", lines[number:][:5])[0], ""),
                )
        elif (leading := _LEADING.match(line)) and _is_id(leading["id"]) and _declares(leading):
            around = innermost(sections, number)
            text, more = _statement(leading["rest"], () if leading["item"] == "|" else lines[number : number + 4])
            yield (
                2,
                Requirement(leading["id"], document, number, number + more, around.name if around else "", text, ""),
            )


def _declares(leading: re.Match[str]) -> bool:
    """Return whether a line declares its ID. `**INV-1** Sessions expire` and `INV-1: Sessions expire` do; `INV-1 is
    why` and `[ADR-1](…)` only cite.
    """
    if leading["rest"].startswith(("](", "][")):
        return False
    return leading["mark"] in ("**", "__", "[") or bool(
        _SEPARATOR.match(leading["rest"]) and leading["rest"].strip("*`")
    )


def _is_id(id_: str) -> bool:
    prefix = re.split("[- ]", id_)[0]
    if _STANDARDS.fullmatch(prefix):
        return False
    return bool(_KNOWN_PREFIXES.fullmatch(prefix)) or id_[-1].isdigit() or id_.count("-") > 1


def _id_of_file(document: str) -> str:
    name = posixpath.basename(document)
    if is_decision(document) and (numbered := _NUMBERED_FILE.match(name)):
        return f"ADR-{numbered[1]}"
    named = re.match(r"[A-Z]{2,}(?:-[A-Z0-9]+)+(?![A-Za-z0-9])", name)
    return named[0] if named and _KNOWN_PREFIXES.fullmatch(named[0].partition("-")[0]) else ""


def _record(snapshot: Snapshot, document: str, id_: str) -> Requirement:
    """Return the rule for a document that is one decision or requirement."""
    sections = snapshot.symbols(document)
    decision = next((s.doc for s in sections if _DECISION_HEADING.fullmatch(s.name)), snapshot.files[document].doc)
    title = sections[0].name if sections else ""
    status = _STATUS.search(snapshot.text(document)[:2_000])
    text = _joined(title, "" if decision.lower().startswith(("date", "status", "- ", "* ")) else decision)
    line = sections[0].name_line if sections else 1
    return Requirement(
        id_, document, line, snapshot.files[document].lines, title, text, status[1].lower() if status else ""
    )


def _of_section(id_: str, document: str, section: Symbol) -> Requirement:
    return Requirement(
        id_, document, section.name_line, section.end_line, section.name, _joined(section.name, section.doc), ""
    )


def _joined(title: str, body: str) -> str:
    title = re.sub(rf"^[\d. ]*\[?(?:{_ID}|ADR ?\d+)?\]?|[(\[]{_ID}[)\]]$", "", title).strip(" :.-–—")
    return f"{title}. {body}".strip() if title else body


def _statement(start: str, following: Sequence[str]) -> tuple[str, int]:
    """Return the text, and how many of the following lines belong to it."""
    words = re.sub(r"^[*_`\]]*[\s:.|–—-]*(?:__ )?", "", start.replace("**", "")).strip("| ").split()
    taken = 0
    for line in following:
        if (not line.strip() and words) or _LEADING.match(line) or re.match(r"\s*(?:[-*+|#=]|\d+[.)] )", line):
            break
        words += [] if line.lstrip().startswith(":") else line.split()
        taken += 1
    return " ".join(words), taken


def _cited(snapshot: Snapshot) -> dict[str, list[Citing]]:
    declared = requirements(snapshot)
    prefixes = {key.partition("-")[0] for key in declared}
    found: dict[str, list[Citing]] = {}
    for path in sorted({path for prefix in prefixes for path in snapshot.files_mentioning(prefix)}):
        role = snapshot.files[path].role
        if role in ("doc", "data"):
            continue
        cited = {
            (number, key_of(id_))
            for number, line in enumerate(snapshot.lines(path), 1)
            if "-" in line or "ADR" in line
            for id_ in _CITED.findall(line)
        }
        if role == "test":
            cited |= {
                (symbol.name_line, key)
                for symbol in snapshot.symbols(path)
                for key in _spelled_in(symbol.name, declared)
            }
        for number, key in sorted(cited):
            if key in declared:
                found.setdefault(key, []).append(Citing(path, number))
    return found


def _spelled_in(name: str, declared: Mapping[str, Requirement]) -> list[str]:
    """Return the ID that a name spells out.

    An identifier cannot hold a hyphen, so test_inv_auth_expiry cites INV-AUTH-EXPIRY.
    """
    words = key_of("-".join(parts(name))).split("-")[:20] if name.isidentifier() else []
    runs = ("-".join(words[start:end]) for start in range(len(words)) for end in range(len(words), start + 1, -1))
    return [run for run in runs if run in declared][:1]
