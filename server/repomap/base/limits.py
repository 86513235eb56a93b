"""Bounds on input, each set above real use. docs/limits.md says what happens past them."""

MAX_FILE_BYTES = 1_000_000
MAX_NOTEBOOK_BYTES = 20_000_000  # with its outputs, which are not indexed
MAX_DESCRIPTIONS_BYTES = 10_000_000
MAX_SENTENCE_CHARS = 400
MAX_FILES = 200_000
MAX_LINE_CHARS = 10_000
MAX_PARSE_SECONDS = 5.0
MAX_QUESTION_CHARS = 200_000
MAX_ARGUMENT_CHARS = 10_000
MAX_HINTS = 100
MAX_HITS = 200
MAX_DEPTH = 32
MAX_DESCRIBED = 50_000  # definitions and folders in one run of `describe`
DEFAULT_DESCRIBED = 500
