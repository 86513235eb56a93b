"""PHPUnit and Pest."""

import re
from collections.abc import Iterator

from repomap.frameworks.model import Project
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import files_above, operand
from repomap.languages.manifests import read_json, string
from repomap.languages.workspace import folder_of, join

_CONFIGS = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")


def launches(project: Project, path: str) -> Iterator[Launch]:
    manifests = {folder_of(each): read_json(project.text(each)) for each in files_above(project, path, "composer.json")}
    config, text = next(files_above(project, path, *_CONFIGS), ""), project.text(path)
    with_runner = [
        folder for folder, each in manifests.items() if re.search("phpunit|pestphp", str(each.get("require-dev")))
    ]
    if path.endswith("Cest.php") or not (with_runner or config or "PHPUnit\\" in text):
        return
    folder = next(iter(with_runner), next(reversed(manifests), folder_of(config)))
    manifest = manifests.get(folder, {})
    name = "Pest" if string(manifest, "require-dev", "pestphp/pest") else "PHPUnit"
    programs = string(manifest, "config", "bin-dir") or join(
        string(manifest, "config", "vendor-dir") or "vendor", "bin"
    )
    program = (operand(join(folder, programs, name.lower()), folder),)
    options = ["-c", operand(config, folder)] if config and folder_of(config) != folder else []
    # Before 10.4, PHPUnit passes over all files but the first.
    versions = re.findall(r"(?<![\d.])(\d+)\.?(\d*)", string(manifest, "require-dev", "phpunit/phpunit"))
    batch = "" if min(((int(major), int(minor or 0)) for major, minor in versions), default=(0, 0)) >= (10, 4) else path
    excluded = "".join(re.findall(r"(?s)<exclude>\s*<group>.*?</exclude>", project.text(config) if config else ""))
    groups = [
        each for each in re.findall(r"<group>([^<]+)", excluded) if re.search(rf"(?i)group\W+{re.escape(each)}\b", text)
    ]
    if groups:  # PHPUnit takes a list of groups to exclude in place of the configured one
        options.append("--exclude-group=none")
    yield Launch(name, folder, (*program, *options), (operand(path, folder),), batch=batch)
