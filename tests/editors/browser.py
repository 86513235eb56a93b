import contextlib
import shutil

from playwright.sync_api import sync_playwright


@contextlib.contextmanager
def chromium_page(**options):
    """Playwright keeps an event loop running meanwhile, so neither async tests nor pynvim can run inside."""
    executable = shutil.which("chromium")
    assert executable, "chromium is not on PATH"
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable) as browser:
        yield browser.new_page(**options)
