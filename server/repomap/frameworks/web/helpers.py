"""A project's own functions that mount routers. The file that calls one need show no sign of a framework."""

from repomap.frameworks.framework import JAVASCRIPT, Framework

MOUNTING_HELPERS = Framework(
    "helpers",
    {"go", "python", *JAVASCRIPT},
    marks=(r"\.Mount\w*\(\s*[^\s)]", r"ount_?(?:[rR]out|[aA]pi|API|[sS]ub|[hH]andler)\w*\("),
    helpers=r"Mount\w*|mount_?(?:[rR]out|[aA]pi|API|[sS]ub|[hH]andler)\w*",
)
