"""The lines at which code hands over to a database: SQL in a string, or a call of a well-known client or ORM."""

import re
from collections.abc import Iterator, Sequence

_QUERY = re.compile(
    r"\bSELECT\b(?! *\()|\bINSERT (?:OR \w+ )?INTO \S+|\bUPDATE [\w\"`.]+(?: SET\b|$)|\bDELETE FROM \S+"
    r"|\b[A-Z]\w*\.(?:objects|query)\.\w+"
    r"|\b(?:db\.)?session\.(?:add|add_all|merge|delete|exec|execute|query|scalars?)(?=\()"
    r"|\b(?:prisma|tx|client)\.\w+\.(?:find|create|update|upsert|delete|count|aggregate)\w*(?=\()"
    r"|\b(?:knex|db)(?:<\w+>)?\([\"'`]\w+[\"'`]\)"
    r"|\b(?:db|DB|tx|conn|pool|cursor)\.(?:[qQ]uery|[eE]xec|Where|Find|First|Create|Save|Delete|Model|select|insert)\w*(?=\()"
    r"|\b\w*[rR]epository\.(?:find|save|delete|insert|update|remove|createQueryBuilder)\w*(?=\()"
    r"|\b(?:entityManager|em|jdbc\w*)(?:\.|->)(?:persist|merge|remove|find|flush|create\w*Query|query\w*|update)(?=\()"
    r"|\b[A-Z]\w*(?:\.|::)(?:where|find_by\w*|find(?:One|All|ById|OrFail)\w*|firstOr\w+)\b|\bDB::\w+"
    r"|\b(?:rawQuery|queryRaw\w*)\b|\bSaveChanges\w*(?=\()|\bsqlx::query\w*|\bdiesel::(?:insert_into|update|delete)\b"
    r"|\bRepo\.(?:all|one|get|insert|update|delete|transaction)\w*"
)
_COMMENT = re.compile(r"\s*(?://|#|\*|/\*)")
_MAX_LINE_CHARS = 300


def queries_in(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the index of each line that queries, with the words that show it."""
    for at, line in enumerate(lines):
        if (found := _QUERY.search(line[:_MAX_LINE_CHARS].rstrip())) and not _COMMENT.match(line):
            yield at, found[0]
