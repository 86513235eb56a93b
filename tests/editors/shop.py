"""The small project that the editors open."""

from support import git

SHOP = {
    "shop/__init__.py": '"""A small shop."""\n',
    "shop/auth/__init__.py": "",
    "shop/auth/passwords.py": '''
        import hashlib


        def hash_password(password, salt):
            """Derive the digest that is stored for a password."""
            return hashlib.sha256(salt + password.encode()).hexdigest()


        def check_password(password, salt, digest):
            """Compare a password with its stored digest."""
            return hash_password(password, salt) == digest
    ''',
    "shop/auth/sessions.py": '''
        from shop.auth.passwords import check_password
        from shop.net.retry import limit_retries


        def log_in(user, password):
            """Open a session for a customer."""
            return limit_retries(lambda: check_password(password, user.salt, user.digest))
    ''',
    "shop/net/__init__.py": "",
    "shop/net/retry.py": '''
        MAX_ATTEMPTS = 3


        def limit_retries(send):
            """Retries are limited: give up after a few attempts."""
            for _ in range(MAX_ATTEMPTS):
                if reply := send():
                    return reply
            raise TimeoutError
    ''',
    "shop/web/__init__.py": "",
    "shop/web/views.py": '''
        from shop.auth.sessions import log_in

        @app.post("/login")
        def login_page(request):
            """Handle the form."""
            return log_in(request.user, request.form["secret"])
    ''',
    "tests/test_passwords.py": """
        from shop.auth.passwords import check_password


        def test_wrong_digest():
            assert not check_password("a", b"b", "c")
    """,
    "données/支払 #1.js": "/*😀*/function refundPayment() {}\n",
    "NOTES": "Nothing here has a file type.\n",
}

# Those who request its route.
REQUESTERS = {
    "front/form.js": "export function submit() {\n  return fetch('/login', { method: 'POST' })\n}\n",
    "tests/test_login.py": "def test_login(client):\n    client.post('/login')\n",
}

# From an older version, so that only its line breaks and the quoted source tell the line.
TRACE = """Traceback (most recent call last):
  File "/srv/shop/auth/sessions.py", line 7, in log_in
  File "/srv/shop/auth/passwords.py", line 30, in check_password
    return hash_password(password, salt) == digest
TypeError: can't concat str to bytes
"""


def commit_twice(root):
    """The second commit changes `limit_retries` alone."""
    file = root / "shop/net/retry.py"
    text = file.read_text()
    file.write_text(text.replace("TimeoutError", "Exception"))
    for command in (["init"], ["add", "."], ["commit", "-m", "Open the shop"]):
        git(root, *command)
    file.write_text(text)
    git(root, "commit", "-am", "Raise a timeout")
