"""PHPUnit and Pest."""

import re
from collections.abc import Iterator

from repomap.frameworks.model import Project
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import files_above, operand, text_in
from repomap.languages.manifests import items, read_json, string, table
from repomap.languages.workspace import folder_of, join

_CONFIGS = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")
_PHPUNIT, _PEST = "phpunit/phpunit", "pestphp/pest"


def launches(project: Project, path: str) -> Iterator[Launch]:
    manifests = {folder_of(each): read_json(project.text(each)) for each in files_above(project, path, "composer.json")}
    config, text = next(files_above(project, path, *_CONFIGS), ""), project.text(path)
    with_runner = [folder for folder, each in manifests.items() if {_PHPUNIT, _PEST} & set(table(each, "require-dev"))]
    if path.endswith("Cest.php") or not (with_runner or config or "PHPUnit\\" in text):
        return
    folder = next(iter(with_runner), next(reversed(manifests), folder_of(config)))
    manifest = manifests.get(folder, {})
    name = "Pest" if string(manifest, "require-dev", _PEST) else "PHPUnit"
    vendor = string(manifest, "config", "vendor-dir") or "vendor"
    program = [operand(join(folder, string(manifest, "config", "bin-dir") or f"{vendor}/bin", name.lower()), folder)]
    if config and folder_of(config) != folder:
        program += ["-c", operand(config, folder)]
    if config and _excludes_a_group_of(text, project.text(config)):
        program.append("--exclude-group=none")  # in place of the configured list
    batch = "" if project.derived(_takes_several_files, folder) else path
    yield Launch(name, folder, tuple(program), (operand(path, folder),), batch=batch)


def _excludes_a_group_of(text: str, config: str) -> bool:
    groups = re.findall(r"<group>([^<]+)", "".join(re.findall(r"(?s)<exclude>\s*<group>.*?</exclude>", config)))
    return any(re.search(rf"(?i)group\W+{re.escape(each)}\b", text) for each in groups)


def _takes_several_files(project: Project, folder: str) -> bool:
    """Before 10.4, PHPUnit passes over all files but the first."""
    locked = items(read_json(text_in(project, folder, "composer.lock")), "packages-dev")
    wanted = string(read_json(text_in(project, folder, "composer.json")), "require-dev", _PHPUNIT)
    written = next((string(each, "version") for each in locked if string(each, "name") == _PHPUNIT), wanted)
    versions = [
        (int(major), int(minor or 0)) for major, minor in re.findall(r"(?<![\d.])(\d{1,3})\.?(\d{0,3})", written)
    ]
    return bool(versions) and min(versions) >= (10, 4)
