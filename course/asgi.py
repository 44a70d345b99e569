"""Static files and event streams are served here in ASGI; pages go to Django on a small pool.

A stream through Django would hold a thread and a database connection for as long as it is open.
"""

from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from servestatic import ServeStaticASGI

from course.startup import start_django

PAGE_THREADS = 4


def build() -> Any:
    start_django()
    from django.contrib.staticfiles.finders import find

    from course import config
    from course.live.streams import with_streams

    handler: Any = WSGIHandler()
    pages: Any = WSGIMiddleware(handler, workers=PAGE_THREADS)
    site = ServeStaticASGI(
        with_streams(pages),
        config.shipped("static"),
        "static",
        max_age=0,
        autorefresh=settings.DEBUG,
    )
    site.add_files(str(find("django_htmx")), "static/django_htmx")
    return site


application = build()
