"""Runs the installed `abut` command, and looks at its page in Debian's Chromium."""

import contextlib
import re
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

# Only a failure waits this long.
PATIENCE_MS = 120_000


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium")
    assert program, "these tests need chromium on the PATH"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--enable-unsafe-swiftshader"]
        )


@contextlib.contextmanager
def _serve(*words):
    command = [sys.executable, "-m", "abut", *map(str, words), "--port", "0", "--no-browser"]
    server = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job starts with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        address = re.search(r"http://\S+", server.stdout.readline())
        assert address, server.stderr.read()
        yield address[0]
        server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=PATIENCE_MS / 1000)[1] == ""
        assert server.returncode == 0
    finally:
        server.kill()
        print(server.communicate()[1])


@pytest.fixture
def serve():
    """`with serve(*words) as url` runs the command, and checks that Ctrl-C ends it cleanly."""
    return _serve


@pytest.fixture
def visit(browser):
    """`with visit(*words) as page` also opens it, and checks that it asks no other host."""

    @contextlib.contextmanager
    def open_page(*words):
        faults = []

        def refuse(route):
            faults.append(route.request.url)
            route.abort()

        with (
            _serve(*words) as url,
            browser.new_page(viewport={"width": 900, "height": 760}) as page,
        ):
            page.set_default_timeout(PATIENCE_MS)
            page.route(re.compile(rf"^(?!{re.escape(url)}/)https?:"), refuse)
            page.on("pageerror", lambda error: faults.append(error))
            # Software rendering is slow, so draw few pixels.
            page.goto(url + "/?fixedDpr=0.25")
            yield page
        assert not faults

    return open_page
