"""A real browser: Chromium, driven by playwright."""

import asyncio
import os
import shutil
import threading
from contextlib import AsyncExitStack

import pytest


@pytest.fixture(scope="module")
def browser():
    """Of module scope, as playwright keeps an event loop running on this thread, which async tests cannot share."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("BOTCLIENT_REQUIRE_BROWSER") else pytest.skip)("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A page that fails its test if it logs an error, opens a dialog, or asks anyone but loopback for anything."""
    page, faults = browser.new_page(viewport={"width": 1100, "height": 700}), []
    page.set_default_timeout(120_000)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    local = ("http://127.0.0.1:", "file:", "data:")
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def in_background():
    """Enter an async context manager on another thread's loop, until the test ends."""
    loop, stack = asyncio.new_event_loop(), AsyncExitStack()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield lambda manager: asyncio.run_coroutine_threadsafe(stack.enter_async_context(manager), loop).result()
    asyncio.run_coroutine_threadsafe(stack.aclose(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
