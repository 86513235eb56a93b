"""Maven, with Surefire or Failsafe."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from repomap.frameworks.model import Project
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import concrete_classes, files_above, operand, relative
from repomap.languages.workspace import folder_of, join, name_of

_FOR_FAILSAFE = re.compile(r"IT[A-Z].*|.*IT(?:Case)?")
_FAILSAFE = "{*}build/{*}plugins/{*}plugin[{*}artifactId='maven-failsafe-plugin']"
_SKIPS = ("skipTests", "skipITs", "maven.test.skip")


def maven_launch(project: Project, path: str, own_pom: str) -> Launch:
    poms = {folder_of(each): project.derived(_pom, each) for each in files_above(project, path, "pom.xml")}
    module = top = folder_of(own_pom)
    profiles: list[str] = []
    for folder, pom in poms.items():  # up to the outermost that builds the module
        holders = (each for each in _with_profiles(pom) if {top, join(top, "pom.xml")} & _modules(folder, each[1]))
        if found := next(holders, None):
            top, profiles = folder, [*profiles, found[0]]
    failsafe = [name for pom in poms.values() for name, part in _with_profiles(pom) if part.find(_FAILSAFE) is not None]
    is_integration = bool(failsafe and _FOR_FAILSAFE.fullmatch(name_of(path).partition(".")[0]))
    profiles += [min(failsafe)] if is_integration else []

    wrapper = next(files_above(project, join(top, "pom.xml"), "mvnw"), None)
    program = [f"./{relative(wrapper, top)}" if wrapper else "mvn", "verify" if is_integration else "test"]
    program += (f"-P{name}" for name in dict.fromkeys(profiles) if name)
    is_skipped = (
        name for name in _SKIPS for pom in poms.values() if pom.findtext(f"{{*}}properties/{{*}}{name}") == "true"
    )
    program += (f"-D{name}=false" for name in dict.fromkeys(is_skipped))
    program += (f"-D{name}=" for name in _excluding_properties(list(poms.values()), project.text(path)))
    if module != top:  # the modules that it needs are built too, and hold none of the tests
        plugin = "failsafe" if is_integration else "surefire"
        program += ["-pl", operand(module, top), "-am", f"-D{plugin}.failIfNoSpecifiedTests=false"]
    classes = () if path.endswith(".scala") else concrete_classes(project, path)
    nested = tuple(
        f"{name}$*" for name in classes if "@Nested" in project.text(path) or "Enclosed" in project.text(path)
    )
    return Launch("Maven", top, tuple(program), classes + nested, _for_failsafe if is_integration else _for_surefire)


def _excluding_properties(poms: Sequence[ElementTree.Element], text: str) -> list[str]:
    """Return the properties by which the build leaves out a group that the text mentions."""
    settings = (each.text or "" for pom in poms for each in pom.iterfind(".//{*}excludedGroups"))
    names = {"excludedGroups", *re.findall(r"\$\{([\w.-]+)\}", " ".join(settings))}
    properties = {
        each.tag.rpartition("}")[2]: each.text or "" for pom in poms for each in pom.iterfind("{*}properties/*")
    }
    groups = {name: re.findall(r"[\w.-]+", properties.get(name, "")) for name in sorted(names)}
    return [name for name in groups if any(each.rpartition(".")[2].lower() in text.lower() for each in groups[name])]


def _for_surefire(classes: list[str]) -> Sequence[str]:
    return [f"-Dtest={','.join(classes)}"]


def _for_failsafe(classes: list[str]) -> Sequence[str]:
    return [f"-Dit.test={','.join(classes)}"]


def _pom(project: Project, path: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(project.text(path).strip())
    except (ElementTree.ParseError, ValueError):
        return ElementTree.Element("project")


def _with_profiles(pom: ElementTree.Element) -> list[tuple[str, ElementTree.Element]]:
    """Return the POM under the name "", and each of its profiles under its own."""
    return [("", pom), *((each.findtext("{*}id", "").strip(), each) for each in pom.findall("{*}profiles/{*}profile"))]


def _modules(folder: str, holder: ElementTree.Element) -> set[str]:
    return {join(folder, (each.text or "").strip()) for each in holder.findall("{*}modules/{*}module")}
