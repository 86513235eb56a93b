from languages.workspaces import check_links


def test_a_namespace_package_in_a_src_layout_is_found_from_another_project():
    check_links(
        """
        === pkgs/my-core/src/core/db/conn.py
        === apps/web/main.py
        from core.db import conn
        from core.db.conn import connect
        import core.db
        """,
        """
        apps/web/main.py:1 import pkgs/my-core/src/core/db/conn.py
        apps/web/main.py:2 import pkgs/my-core/src/core/db/conn.py [connect]
        """,
    )


def test_a_module_in_a_package_hides_no_library():
    check_links(
        """
        === shop/__init__.py
        === shop/urls.py
        import django.urls
        from urls import path
        import redis
        === shop/logging.py
        import logging
        === shop/redis.py
        === docker/Dockerfile
        === deploy.py
        import docker
        """,
        """
        shop/urls.py:1 external django.urls
        shop/urls.py:2 external urls
        shop/urls.py:3 external redis
        shop/logging.py:1 external logging
        deploy.py:1 external docker
        """,
    )


def test_relative_imports_take_submodules_or_names():
    check_links(
        """
        === a/__init__.py
        from .core import run as start
        === a/core.py
        from . import start, util
        from .gone import x
        from ... import outside
        === a/util.py
        from .core import *
        def later():
            import a.core
        """,
        """
        a/__init__.py:1 import a/core.py [run] reexport
        a/core.py:1 import a/__init__.py [start]
        a/core.py:1 import a/util.py
        a/core.py:2 unresolved .gone
        a/core.py:3 unresolved ...
        a/util.py:1 import a/core.py reexport
        a/util.py:3 import a/core.py
        """,
    )


def test_imports_for_the_type_checker_are_marked():
    check_links(
        """
        === a.py
        if t.TYPE_CHECKING:
            from b import B
        else:
            import c
        if not TYPE_CHECKING:
            import b
        === b.py
        === c.py
        """,
        """
        a.py:2 type-import b.py [B]
        a.py:4 import c.py
        a.py:6 import b.py
        """,
    )


def test_manifests_name_source_folders_and_a_tie_gives_no_edge():
    check_links(
        """
        === one/pyproject.toml
        tool.setuptools.packages.find.where = ["code"]
        === one/code/alpha/__init__.py
        === one/code/common.py
        === two/setup.py
        setup(package_dir={"": "py"})
        === two/py/beta.py
        import common
        === two/py/common.py
        === tools/run.py
        import alpha, beta, common
        """,
        """
        two/py/beta.py:1 import two/py/common.py
        tools/run.py:1 import one/code/alpha/__init__.py
        tools/run.py:1 import two/py/beta.py
        tools/run.py:1 unresolved common
        """,
    )


def test_a_workspace_that_is_itself_a_package_knows_its_name():
    check_links(
        """
        === __init__.py
        === a.py
        import shop.b, shop.c, shop.redis
        import redis
        === b.py
        === c.py
        === redis.py
        """,
        """
        a.py:1 import b.py
        a.py:1 import c.py
        a.py:1 import redis.py
        a.py:2 external redis
        """,
    )


def test_renamed_packages_and_the_paths_of_test_settings():
    check_links(
        """
        === pyproject.toml
        tool.setuptools.package-dir = { acme = "code/impl" }
        === code/impl/core.py
        === old/setup.py
        setup(package_dir={"legacy.io": "files"})
        === old/files/read.py
        === older/setup.cfg
        [options]
        package_dir =
            ancient = stuff
        === older/stuff/__init__.py
        === pytest.ini
        [pytest]
        pythonpath = . tools/helpers
        === tools/helpers/fakes.py
        === tests/test_all.py
        import acme.core
        import legacy.io.read
        import ancient
        import fakes
        """,
        """
        tests/test_all.py:1 import code/impl/core.py
        tests/test_all.py:2 import old/files/read.py
        tests/test_all.py:3 import older/stuff/__init__.py
        tests/test_all.py:4 import tools/helpers/fakes.py
        """,
    )
