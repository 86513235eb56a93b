"""The tests of the files that a JavaScript runner loads unasked."""

import pytest

from support import words_only

TEST = "test('a', () => {})\n"
JEST = {"package.json": '{"devDependencies": {"jest": "29"}}', "other/b.test.js": TEST}
BOOT = {"boot.js": "import { wipe } from './db'\nbeforeEach(() => wipe())", "db.js": "export function wipe() {}"}


@pytest.mark.parametrize(
    ("changed", "files"),
    [
        (
            "lib/__mocks__/mail.ts",
            {"lib/__mocks__/mail.ts": "export {}", "a.test.js": "vi.mock('./lib/mail')\n" + TEST},
        ),
        (
            "lib/__mocks__/mail.js",
            {
                "lib/__mocks__/mail.js": "export {}",
                "a.test.js": "jest.mock('@/lib/mail')\n" + TEST,
                "own.test.js": "jest.mock('./lib/mail', () => ({}))\n" + TEST,
            },
        ),
        (
            "__mocks__/axios.js",
            {
                "__mocks__/axios.js": "export {}",
                "api.js": "import axios from 'axios'\nexport function get() {}",
                "a.test.js": "import { get } from './api'\n" + TEST,
            },
        ),
        (
            "stub.js",
            {
                "jest.config.js": r"module.exports = { moduleNameMapper: { '^pdf\\.mjs$': '<rootDir>/stub' } }",
                "stub.js": "export {}",
                "a.test.js": "import 'pdf.mjs'\n" + TEST,
            },
        ),
        ("__snapshots__/a.test.js.snap", {"__snapshots__/a.test.js.snap": "exports[`a 1`] = `1`;", "a.test.js": TEST}),
        (
            "wipe",
            BOOT
            | {
                "jest.config.js": "module.exports = { setupFilesAfterEnv: ['<rootDir>/boot'], testMatch: ['**/a.*'] }",
                "a.test.js": TEST,
            },
        ),
        (
            "wipe",
            BOOT
            | {
                "vite.config.js": "export default { test: { projects: [{ test: { include: ['other/*'] } }, "
                "{ test: { include: ['a.*'], setupFiles: './boot.js' } }] } }",
                "a.test.js": TEST,
            },
        ),
    ],
    ids=["mock", "mock by alias", "mock of a package", "mapped package", "snapshot", "set-up", "set-up of one project"],
)
def test_only_the_tests_that_load_it_are_chosen(open_repo, changed, files):
    impact = open_repo(JEST | files, settings=words_only()).impact(changed, tests=True)
    assert [row.path for row in impact.tests] == ["a.test.js"]
