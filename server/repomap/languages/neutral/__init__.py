"""One small syntax tree for all languages: strings, names, calls, definitions and assignments."""
