"""Each way in which a test can run code, in a few small projects, each beside a test that does not run it."""

import pytest

from support import words_only


def django_test(body, base="TestCase"):
    return (
        "from django.test import TestCase\nfrom django.urls import reverse\nfrom shop.models import *\n"
        f"from tests.base import Stocked\nclass Tests({base}):\n    def test_it(self):\n        {body}\n"
    )


DJANGO = {
    "manage.py": "import django",
    "shop/__init__.py": "",
    "shop/settings.py": 'MIDDLEWARE = ["shop.timing.Timing"]\nPAGE_SIZE = 3\nBEAT = {"a": "shop.timing.tick"}',
    "shop/timing.py": "class Timing:\n    def __call__(self, request): ...\n\ndef tick(): ...",
    "shop/urls.py": """
        from django.urls import path
        from shop import views
        urlpatterns = [
            path("orders/<int:pk>/", views.detail, name="detail"),
            path("old/", views.old, name="old"),
            path("list/", views.Orders.as_view(), name="list"),
            path("lonely/", views.lonely, name="lonely"),
        ]""",
    "shop/views.py": """
        from django.conf import settings
        from django.shortcuts import redirect, render
        from django.views.generic import ListView
        def detail(request, pk):
            return render(request, "detail.html")
        def old(request):
            return redirect("detail", 1)
        def lonely(request): ...
        class Orders(ListView):
            def get_queryset(self):
                return settings.PAGE_SIZE""",
    "shop/templates/detail.html": '{% include "row.html" %} <a href="{% url \'list\' %}">all</a>',
    "shop/templates/row.html": "{% load prices %}{{ order.grand_total|money }}",
    "shop/templatetags/prices.py": '@register.filter(name="money")\ndef as_money(value): ...',
    "shop/models.py": """
        from django.db import models
        class Order(models.Model):
            @property
            def grand_total(self): ...
            def get_absolute_url(self):
                return reverse("list")
        class Coupon(models.Model):
            def save(self): ...
        @receiver(post_save, sender=Coupon)
        def announce(**_): ...
        def stock(): ...""",
    "shop/management/commands/sweep.py": "class Command(BaseCommand):\n    def handle(self):\n        self.clear()\n"
    "    def clear(self): ...",
    "tests/base.py": "from shop.models import stock\nclass Stocked(TestCase):\n    def setUp(self):\n        stock()",
    "tests/test_named.py": django_test('self.client.get(reverse("detail", args=[1]))'),
    "tests/test_literal.py": django_test('self.client.get(f"/orders/{self.pk}/")'),
    "tests/test_follows.py": django_test('self.client.get("/old/", follow=True)'),
    "tests/test_stays.py": django_test('self.client.get("/old/")'),
    "tests/test_url.py": django_test("self.client.get(Order().get_absolute_url())"),
    "tests/test_coupon.py": django_test("Coupon.objects.create()"),
    "tests/test_command.py": django_test('call_command("sweep")'),
    "tests/test_inherits.py": django_test("pass", "Stocked"),
}
LIBRARY = {
    "kit/__init__.py": "VERSION = 1",
    "kit/shapes.py": """
        class Shape:
            def describe(self):
                return self.area()
            def area(self): ...
            def __len__(self): ...
        class Circle(Shape):
            def area(self): ...
        class Square(Shape):
            def area(self): ...
        def connect(): ...
        def fetch():
            return connect()""",
    "kit/runner.py": "class CliRunner:\n    def run(self): ...\n    def close(self): ...",
    "tests/conftest.py": "import pytest\nfrom kit.runner import CliRunner\n@pytest.fixture\ndef runner():\n"
    "    return CliRunner()",
    "tests/test_circle.py": "from kit.shapes import Circle\ndef test_it():\n    Circle().describe()",
    "tests/test_square.py": "from kit.shapes import Square\ndef test_it():\n    Square().describe()",
    "tests/test_fixture.py": "def test_it(runner):\n    runner.run()",
    "tests/test_idle.py": "def test_it(runner): ...",
    "tests/test_patched.py": 'def test_it(mocker):\n    mocker.patch("kit.shapes.fetch")',
}
FACTORY = {
    "app.py": """
        from flask import Flask
        from work import count, greet, log
        def create_app():
            app = Flask(__name__)
            @app.get("/hello")
            def hello():
                return greet()
            @app.get("/count")
            def counter():
                return count()
            return app""",
    "work.py": "def greet(): ...\ndef count(): ...\n@app.before_request\ndef log(): ...",
    "tests/test_hello.py": 'from app import create_app\ndef test_it():\n    create_app().test_client().get("/hello")',
    "tests/test_made.py": "from app import create_app\ndef test_it():\n    create_app()",
}
INJECTED = {
    "src/main/java/Store.java": "interface Store { void put(); }",
    "src/main/java/SqlStore.java": "@Repository\nclass SqlStore implements Store { public void put() {} }",
    "src/main/java/Cart.java": "class Cart { Store store; void add() { store.put(); } }",
    "src/test/java/CartTest.java": "class CartTest { Cart cart;\n@Test void adds() { cart.add(); } }",
    "src/test/java/SqlTest.java": "class SqlTest {\n@Test void opens() { new SqlStore(); } }",
}
FIXTURE = "import pytest\nimport work\n@pytest.fixture\ndef {0}():\n    work.make_{0}()"
FIXTURES = {
    "work.py": "def make_user(): ...\ndef make_post(): ...",
    "tests/conftest.py": 'from tests.fixtures.users import *\npytest_plugins = ["tests.fixtures.posts"]',
    "tests/fixtures/users.py": FIXTURE.format("user"),
    "tests/fixtures/posts.py": FIXTURE.format("post"),
    "tests/test_extends.py": "import pytest\n@pytest.fixture\ndef user(user): ...\ndef test_it(user): ...",
    "tests/test_marked.py": '@pytest.mark.usefixtures("post")\nclass TestIt:\n    def test_it(self): ...',
    "tests/test_asks.py": 'def test_it(request):\n    request.getfixturevalue("post")',
}
RAILS = {
    "config/routes.rb": "Rails.application.routes.draw do\n  resources :hats, only: [:index, :new]\nend",
    "app/controllers/hats_controller.rb": "class HatsController < Base\n  def index; end\n  def new; end\nend",
    "app/views/hats/index.html.erb": "<%= hat_label(1) %>",
    "app/helpers/hats_helper.rb": "module HatsHelper\n  def hat_label(hat); end\nend",
    "spec/list_spec.rb": 'describe "a" do\n  it "b" do\n    get "/hats"\n  end\nend',
    "spec/form_spec.rb": 'describe "a" do\n  it "b" do\n    get new_hat_path\n  end\nend',
}
PAGE = "follows literal named"
PROJECTS = {
    "Django": (
        DJANGO,
        {
            "detail": PAGE,
            "Order.grand_total": PAGE,
            "as_money": PAGE,
            "shop/templates/row.html": PAGE,
            "Orders.get_queryset": "url",
            "PAGE_SIZE": "url",
            "Timing.__call__": f"{PAGE} stays url",
            "Coupon.save": "coupon",
            "announce": "coupon",
            "Command.clear": "command",
            "stock": "inherits",
            "lonely": "",
        },
    ),
    "library": (
        LIBRARY,
        {
            "Circle.area": "circle",
            "Shape.__len__": "circle square",
            "CliRunner.run": "fixture",
            "CliRunner": "fixture idle",
            "fetch": "patched",
            "tests/conftest.py": "circle fixture idle patched square",
            "kit/__init__.py": "circle fixture idle patched square",
        },
    ),
    "factory": (FACTORY, {"greet": "hello", "count": "", "log": "hello", "create_app": "hello made"}),
    "fixtures": (FIXTURES, {"make_user": "extends", "make_post": "asks marked"}),
    "Rails": (RAILS, {"hat_label": "list_spec", "HatsController.new": "form_spec"}),
    "injected": (INJECTED, {"SqlStore.put": "CartTest"}),
}


def names(impact):
    return " ".join(sorted(row.path.rpartition("/")[2].partition(".")[0].removeprefix("test_") for row in impact.tests))


@pytest.mark.parametrize("project", PROJECTS)
def test_the_tests_that_run_a_target_are_chosen(open_repo, project):
    files, expected = PROJECTS[project]
    repo = open_repo(files, settings=words_only())
    assert {target: names(repo.impact(target, tests=True)) for target in expected} == expected
    for target, tests in expected.items():  # the greatest depth of a plain impact holds them too
        assert set(tests.split()) <= {*names(repo.impact(target, depth=32, seconds=0)).split(), target}


def test_what_is_not_known_is_named(open_repo):
    more = {
        "tests/test_lost.py": django_test('self.client.get("/nowhere/")'),
        "tool.py": "from shop.models import stock\ndef main():\n    stock()\ndef spare(): ...",
        "pyproject.toml": "[project]",
    }
    repo = open_repo(DJANGO | more, settings=words_only())

    def gaps(target, **options):
        return [(gap.kind, gap.path) for gap in repo.impact(target, seconds=0, **options).gaps]

    assert gaps("spare") == gaps("spare", tests=True) == [("unused", "tool.py")]
    assert gaps("old") == gaps("old", tests=True) == [("request", "tests/test_lost.py")]
    assert gaps("stock", tests=True) == [("process", "tool.py")]
    assert gaps("pyproject.toml", tests=True) == [("configuration", "pyproject.toml")]
    guess = repo.impact("tick", tests=True)
    assert (guess.gaps[0].kind, guess.untested[0].symbol, guess.tests[0].confidence) == ("guess", "tick", "possible")
    assert [row.path for row in repo.impact("grand_total", depth=1, seconds=0).dependents] == [
        "shop/templates/row.html"
    ]


def test_no_test_is_left_out_for_being_far_and_the_nearest_come_first(open_repo):
    chain = "".join(f"def step{at + 1}():\n    step{at}()\n" for at in range(12))
    files = {f"test_far{at}.py": "from core import step12\ndef test_it():\n    step12()" for at in range(11)}
    files |= {"core.py": f"def step0(): ...\n{chain}", "test_near.py": "import core\ndef test_it():\n    core.step0()"}
    repo = open_repo(files, settings=words_only())
    every, near = (repo.impact("step0", tests=True, depth=depth) for depth in (None, 3))
    assert ([row.distance for row in every.tests], every.complete) == ([1, *[13] * 11], True)
    assert (names(near), near.complete, near.notice) == ("near", False, "A greater depth adds 11 test files.")


def test_the_size_of_a_project_changes_no_answer(open_repo):
    def answers(repo):
        asked = ({"depth": 32, "seconds": 0}, {"seconds": 0}, {"tests": True})
        return [repo.impact(target, **options) for target in ("Timing.__call__", "stock") for options in asked]

    small = answers(open_repo(DJANGO, settings=words_only()))
    assert names(small[2]) == f"{PAGE} stays url"
    padding = {f"tables{at}.py": "rows = 1" + "\n" * 50_000 + "columns = 1" for at in range(4)}
    assert answers(open_repo(padding, settings=words_only())) == small
