"""ExUnit, through Mix."""

import re
from collections.abc import Iterator

from repomap.frameworks.model import Project
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import files_above, nearest_folder, operand


def launches(project: Project, path: str) -> Iterator[Launch]:
    if (folder := nearest_folder(project, path, "mix.exs")) is not None and path.endswith(".exs"):
        helper = "".join(map(project.text, files_above(project, path, "test_helper.exs")))
        excluded = re.findall(r"\w+", " ".join(re.findall(r"exclude: *(\[[^\]]*|:\w+)", helper)))
        tags = set(re.findall(r"tag +:?(\w+)", project.text(path))) - {"skip"}
        options = (f"--include={each}" for each in dict.fromkeys(excluded) if each in tags)
        yield Launch("ExUnit", folder, ("mix", "test", *options), (operand(path, folder),))
