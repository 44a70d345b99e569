import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class LoopbackServer:
    """An HTTP server on a free loopback port. Subclasses define `handle(request)`."""

    def __enter__(self):
        handle = self.handle

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                with suppress(ConnectionError):
                    handle(self)

            do_GET = do_HEAD = do_POST = respond  # noqa: N815

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


def send(request, status, body=b"", headers=None, length=None):
    request.send_response(status)
    for name, value in {"Content-Length": length or len(body), **(headers or {})}.items():
        request.send_header(name, str(value))
    request.end_headers()
    if request.command != "HEAD":
        request.wfile.write(body)
