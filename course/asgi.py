"""Static files and event streams are served here in ASGI; pages go to Django on a small pool.

A stream through Django would hold a thread and a database connection for as long as it is open.
"""

from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from servestatic import ServeStaticASGI

from course import assets
from course.startup import start_django

PAGE_THREADS = 4


def build() -> Any:
    start_django()

    from course.live.streams import with_streams

    handler: Any = WSGIHandler()
    pages: Any = WSGIMiddleware(handler, workers=PAGE_THREADS)
    presenters: Any = WSGIMiddleware(handler, workers=1)

    async def django(scope: Any, receive: Any, send: Any) -> None:
        # A presenter's click must not queue behind a hall's votes.
        await (presenters if scope["path"].endswith("/drive/") else pages)(scope, receive, send)

    site = ServeStaticASGI(with_streams(django), max_age=0, autorefresh=settings.DEBUG)
    served = assets.folders() if settings.DEBUG else assets.compressed_folders()
    for prefix, folder in served.items():
        site.add_files(folder, prefix)
    return site


application = build()
