"""A small application with a front end, tests and a workflow."""

SHOP = {
    "api/__init__.py": "",
    "api/app.py": """
        from fastapi import APIRouter, Depends, FastAPI
        from api import helpers, store
        def signed_in(): ...
        router = APIRouter(prefix="/orders", dependencies=[Depends(signed_in)])
        @router.post("")
        def place(order):
            helpers.slug(order)
            return store.add(order)
        @router.get("")
        def listing(): ...
        app = FastAPI()
        app.include_router(router, prefix="/api")
    """,
    "api/helpers.py": "def slug(text):\n    return fold(text)\ndef fold(text): ...\n",
    "api/store.py": "def add(order):\n    session.add(order)\n",
    "api/cli.py": "from api import store\ndef run():\n    store.add(1)\n",
    "web/components/ui/button.tsx": 'import { Slot } from "@radix-ui/react-slot";\nexport function Button() {}\n',
    "web/client.ts": """
        export function send(order) {
          return fetch(`${BASE}/orders`, { headers: auth(), method: "POST" });
        }
        export const lost = () => axios.get("/api/refunds");
    """,
    "web/Form.tsx": """
        import { Button } from "./components/ui/button";
        import { send } from "./client";
        export function Form() {
          return <Button onClick={() => send(1)} />;
        }
    """,
    "web/package.json": '{\n"scripts": {\n"lint": "node check.js"\n}\n}\n',
    "web/check.js": "console.log(1);\n",
    "package.json": '{\n"scripts": {\n"lint": "true"\n}\n}\n',
    "tests/test_orders.py": 'def test_place(client):\n    url = "/api/orders"\n    client.post(url)\n',
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "api.cli:run"\n',
    "Makefile": "check: seed\n\t./scripts/check.sh\nseed:\n\tshop --demo\n",
    "scripts/check.sh": '#!/bin/sh\necho api/store.py\npython "$ROOT/scripts/verify.py"\n',
    "scripts/verify.py": "print(1)\n",
    ".github/workflows/ci.yml": """
        name: CI
        on: push
        jobs:
          test:
            needs: lint
            steps:
              - run: make check
          lint:
            steps:
              - run: npm run lint
                working-directory: web
    """,
}
