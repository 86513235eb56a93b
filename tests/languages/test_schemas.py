from repomap.languages import parse


def test_a_column_is_found_where_a_migration_adds_it(open_repo):
    repo = open_repo(
        {
            "db/001.sql": "CREATE TABLE users (\n  id int\n);\n",
            "db/002.sql": "-- Sign-up\nALTER TABLE users ADD COLUMN email text;\n",
            "prisma/schema.prisma": "model Post {\n  email String\n}\n",
        }
    )
    assert [(hit.path, hit.start_line) for hit in repo.symbols("users.email")] == [("db/002.sql", 2)]
    assert [hit.path for hit in repo.symbols("Post")] == ["prisma/schema.prisma"]


def test_an_open_bracket_costs_only_its_own_members_and_is_named():
    parsed = parse("sql", "CREATE TABLE a (x int;\nCREATE TABLE b (y int);\n")
    assert [symbol.qualified_name for symbol in parsed.symbols] == ["a", "b", "b.y"]
    assert parsed.warning == "line 1: a bracket without its partner"


def test_a_name_keeps_its_combining_accents():
    assert parse("sql", "CREATE TABLE cafe\u0301s (x int);").symbols[1].qualified_name == "cafe\u0301s.x"


def test_references_say_that_a_table_is_not_followed(open_repo):
    assert "not followed" in open_repo({"a.sql": "CREATE TABLE users (id int);"}).references("users").notice
