"""Find a Chromium and open pages in it, cut off from everything but this machine."""

import functools
import http.server
import json
import os
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

NO_BROWSER = (
    "no Chromium found: install your system's chromium package, "
    "or run `.venv/bin/playwright install chromium`, or set CHROMIUM to its path"
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
CUT_OFF = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# Not a locator, which would walk the tens of thousands of elements of a chapter at each look.
IS_TYPESET = """() => "typeset" in document.documentElement.dataset
  || !document.querySelector("script[src*='maths.js']")"""


def launch(playwright, prefer_shell=False):
    """A headless Chromium, or None if the machine has none.

    The shell is the same engine with no window around it, and opens a page in half the time.
    """
    names = ["chromium-headless-shell"] if prefer_shell else []
    names += ["chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path]
    for name in [os.environ.get("CHROMIUM", ""), *names]:
        if path := shutil.which(name):
            return playwright.chromium.launch(executable_path=path, args=[*QUIET, CUT_OFF])
    return None


def is_outside(url):
    parts = urlsplit(url)
    return parts.scheme in ("http", "https", "ws", "wss") and parts.hostname != "127.0.0.1"


def open_page(browser, address, faults, width=1280, scheme="light", **options):
    """Open an address or a file. Outside requests, missing files and errors go into `faults`."""
    context = browser.new_context(
        viewport={"width": width, "height": 800}, color_scheme=scheme, **options
    )
    context.set_default_timeout(90_000)

    def note_request(request):
        if is_outside(request.url):
            faults.append(f"outside request: {request.url}")

    def note_console(message):
        if message.type == "error":
            faults.append(f"console: {message.text} ({message.location['url']})")

    context.on("request", note_request)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.on("console", note_console)
    page.goto(address.resolve().as_uri() if isinstance(address, Path) else address)
    if options.get("java_script_enabled", True):
        page.wait_for_function(IS_TYPESET)
    return page


def python_call(page, name, *arguments):
    """Call a function of the package in a served page's Python. Typed arrays come back as lists."""
    script = """async ([name, args]) => JSON.stringify(
      await logitlab.python.call(name, ...args), (_, v) => (ArrayBuffer.isView(v) ? [...v] : v))"""
    return json.loads(page.evaluate(script, [name, list(arguments)]))


class _Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve(folder):
    """Serve a folder under its own name, as a site published at a sub-path is. Yield its URL."""
    handler = functools.partial(_Quiet, directory=folder.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}"
        server.shutdown()
