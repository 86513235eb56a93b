import pytest

from repomap.languages import references
from repomap.languages.model import Reference


def test_references_are_in_code_and_are_no_definitions():
    code = 'from db import save\n# save\ndef save(é): return é.save("save"), a.b().save, f"{save}"'
    assert references("python", code, {"save"}) == [
        Reference("save", 1, 15, "", is_call=False, in_import=True),
        Reference("save", 3, 22, "é", is_call=True, in_import=False),
        Reference("save", 3, 42, "?", is_call=False, in_import=False),
        Reference("save", 3, 51, "", is_call=False, in_import=False),
    ]


def test_without_names_every_identifier_is_listed():
    assert [each.name for each in references("go", "package a\nfunc f(x T) { y.g(x) }")] == list("axTygx")


@pytest.mark.parametrize(
    ("language", "code", "receiver"),
    [
        ("typescript", "x?.save<T>(1)", "x"),
        ("javascript", "f(...save())", ""),
        ("vue", "<p>save()</p><script>x.save()</script>", "x"),
        ("python", "# Then.\nsave()", ""),
        ("go", "package a\nfunc f() { x.\n  save() }", "x"),
        ("rust", "fn f() { x::save::<T>(); }", "x"),
        ("java", "class A { void f() { x\n  .save(); } }", "x"),
        ("kotlin", "fun f() { x!!.save { 1 } }", "x"),
        ("scala", "object A { x.save(1) }", "x"),
        ("c", "void f() { x->save(); }", "x"),
        ("cpp", "void f() { a.b->save(); }", "?"),
        ("csharp", "class A { void F() { x.save<T>(); } }", "x"),
        ("ruby", "x&.save 1", "x"),
        ("php", "<?php $x->save();", "$x"),
        ("swift", "x.save { 1 }", "x"),
        ("lua", "x:save 'a'", "x"),
        ("elixir", "X.save 1", "X"),
        ("bash", "save now", ""),
    ],
)
def test_a_call_knows_its_receiver(language, code, receiver):
    (found,) = references(language, code, {"save"})
    assert (found.receiver, found.is_call) == (receiver, True)
