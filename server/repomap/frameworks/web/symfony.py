"""Symfony's attributes."""

from repomap.frameworks.annotations import Controllers
from repomap.frameworks.framework import Framework

SYMFONY = Framework(
    "Symfony",
    {"php"},
    marks=(r"#\[Route\(",),
    classes=Controllers(prefixes={"Route"}, verbs={}, paths={"Route"}, name=("name",), middleware={"IsGranted"}),
)
