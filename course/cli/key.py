"""Print a new personal key, with which an agent can call this site's models."""

from argparse import ArgumentParser, Namespace

from course.cli.output import add_format, report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("user", nargs="?", metavar="USER", help="a username; by default the owner")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.site.startup import open_database

    open_database()
    from course.classroom import links
    from course.endpoint import keys
    from course.web.server import last_address

    user = links.user_named(arguments.user)
    key = keys.issue(user, "From the command line")
    report(arguments, {"key": key, "base_url": f"{last_address()}/v1", "user": user.username}, key)
    return 0
