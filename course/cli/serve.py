"""Start the course: the web server, its worker and, when needed, the embedded model."""

import os
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from threading import Thread

from course import config
from course.cli.output import print_stderr


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
    parser.add_argument("--port", type=int, default=8000, help="the port; 0 picks a free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--no-worker", action="store_true", help="leave runs to `leanwall worker`")


def run(arguments: Namespace) -> int:
    from course.markup.folder import lesson_files
    from course.scenarios import scenarios
    from course.site.startup import open_database
    from course.web import server

    # These raise on a missing folder or a broken scenario, before any page can show it.
    lesson_files(config.lessons_folder())
    scenarios()
    listener = server.listen(arguments.host, arguments.port)
    open_database()
    address = server.publish_address(listener)
    print(f"Leanwall is at {address}/ (Ctrl-C stops it)", flush=True)
    if server.is_exposed(listener) and address.startswith("http:"):
        _announce_network_access()
    _offer_sign_in(address, open_browser=not arguments.no_browser)
    with nullcontext() if arguments.no_worker else server.supervised_worker():
        server.serve(listener)
    return 0


def _announce_network_access() -> None:
    from course.classroom.addresses import network_addresses

    places = " or ".join(network_addresses())
    print_stderr(f"Phones can use {places}." if places else "This machine is on no network yet.")
    print_stderr("Warning: this is plain HTTP, so passwords and work travel unencrypted.")


def _offer_sign_in(address: str, open_browser: bool) -> None:
    from course.classroom import links

    if not sys.stdout.isatty():  # A link in a log file would sign in whoever reads the log.
        print("For the owner's sign-in link, run: leanwall sign-in", flush=True)
        return
    link = address + links.issue(links.owner())
    print(f"Sign in as the owner (this link works once): {link}", flush=True)
    if open_browser and _has_desktop():
        Thread(target=webbrowser.open, args=(link,), daemon=True).start()


def _has_desktop() -> bool:
    """Without a desktop, `webbrowser` starts a text browser here, which uses up the link."""
    return sys.platform != "linux" or bool(
        {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ)
    )
