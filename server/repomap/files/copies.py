"""The names that editors, file managers and people give to copies and backups."""

import re

_COPY_MARK = re.compile(
    r"(?:~\d*~?|[._ -](?:bak|bkp?|backup|old|orig|original|save|saved|sw[op]|tmp|temp|prev|new|rej|disabled|copy)\d*"
    r"|\.(?:dpkg-\w+|rpm(?:save|new))|[._ -]\d[\d._-]{0,20})$"
    r"|(?:(?: -)? copy(?: \d+)?|[_-](?:copy|backup|bak|old)| ?\(\d+\)| \d+)(?=\.[^.]+$|$)|^copy of |^#|#$",
    re.IGNORECASE,
)


def original_name(name: str) -> str:
    """Return the name of the file that `name` is a copy of: `.env` for `.env copy.bak`."""
    while (shorter := _COPY_MARK.sub("", name)) and shorter != name:
        name = shorter
    return name
