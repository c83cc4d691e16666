"""Serve a built site to this machine alone, since Python in the page needs an address."""

import contextlib
import functools
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# A browser keeps the reader's work under the address, so the same port is always tried first.
USUAL_PORTS = range(8000, 8020)


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        # An author who builds again must see the new page. Python's files change name instead.
        kept = "max-age=31536000, immutable" if self.path.endswith(".bin") else "no-cache"
        self.send_header("Cache-Control", kept)
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


def _listen(site: Path, port: int | None) -> ThreadingHTTPServer:
    if port is not None and not 0 <= port < 2**16:
        raise ValueError(f"A port is a number up to 65535, not {port}.")
    handler = functools.partial(_Handler, directory=str(site))
    for number in USUAL_PORTS if port is None else [port]:
        try:
            return ThreadingHTTPServer(("127.0.0.1", number), handler)
        except OSError as error:
            reason = f"Port {number} cannot be used ({error.strerror}). Name another with --port."
    raise OSError(reason)


def serve(folder: Path, port: int | None = None) -> None:
    """Serve the site in a folder, or in its `_build/html`, until Ctrl+C."""
    site = folder if (folder / "index.html").exists() else folder / "_build/html"
    if not (site / "index.html").exists():
        raise ValueError(f"{folder.resolve()} holds no site. Run: jupyter-book build {folder}")
    with _listen(site, port) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"Open http://localhost:{server.server_port}/ (Ctrl+C stops)", flush=True)
        server.serve_forever()
