"""A small project with code, tests, rules and a decision record."""

SHOP = {
    "README.md": "# Shop\n\nSells things on the web. It is small.\n",
    "shop/__init__.py": "",
    "shop/auth/__init__.py": '"""Sign-in and sessions."""\n\nfrom shop.auth.session import Session\n',
    "shop/auth/session.py": '''
        """Sessions and their lifetime."""

        from shop.store.rows import load_row


        class Session:
            """A signed-in user."""

            def is_expired(self, now):
                # INV-AUTH-EXPIRY
                return now > self.started + _lifetime()

            def renew(self, now):
                self.started = now


        def open_session(token):
            return load_row(token)


        def _lifetime():
            return 1800
    ''',
    "shop/store/README.md": "# Store\n\nKeeps rows on disk.\n",
    "shop/store/rows.py": "def load_row(key):\n    return key\n\n\ndef save_row(key):\n    return key\n",
    "shop/web/views.py": '''
        from shop.auth import Session


        def check_password(user, password):
            """Compare a password with the stored hash."""
            return user.hash == hash(password) and not Session().is_expired(0)
    ''',
    "tests/test_session.py": """
        from shop.auth import Session


        class TestSession:
            def test_expires(self):
                # INV-AUTH-EXPIRY
                assert Session().is_expired(9999)

            def test_nothing(self):
                assert "Session is_expired"  # Session
    """,
    "docs/rules.md": """
        # Rules

        - **INV-AUTH-EXPIRY**: A session expires after 30 minutes
          without a request.
        - **INV-AUTH-RENEW**: `Session.renew` never shortens a session.
    """,
    "docs/adr/0007-rows-on-disk.md": """
        # 7. Keep rows on disk

        ## Decision

        Everything in `shop/store/rows.py` writes through to the disk.
    """,
    "docs/guide.md": "# Guide\n\n## Signing in\n\nCall `open_session()` with a token.\n",
}
