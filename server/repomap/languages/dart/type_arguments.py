"""The type arguments of calls. The grammar takes `read<Cart>(key)` for two comparisons, so it is not shown them."""

import re

from repomap.languages.source import blank

_WORDS = rb"[\w ,.?]{1,120}+"
OF_A_CALL = re.compile(rb"(?<=\w)<(?:%b|<(?:%b|<%b>){1,6}+>){1,6}+>(?=\()" % (_WORDS, _WORDS, _WORDS))
_DECLARED = re.compile(rb"<[A-Z]\d?(?:, ?[A-Z]\d?)*>\Z|.* extends ")  # type parameters, as in `T read<T>(String key)`


def without_type_arguments_of_calls(data: bytes) -> bytes:
    return OF_A_CALL.sub(lambda found: found[0] if _DECLARED.match(found[0]) else blank(found[0]), data)
