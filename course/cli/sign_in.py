"""Print a new one-time sign-in link."""

from argparse import ArgumentParser, Namespace

from course.cli.output import add_format, report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("user", nargs="?", metavar="USER", help="a username; by default the owner")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.site.startup import open_database

    open_database()
    from course.classroom import links
    from course.web.server import last_address

    user = links.user_named(arguments.user)
    path = links.issue(user)
    url = last_address() + path
    report(arguments, {"path": path, "url": url, "user": user.username}, url)
    return 0
