"""Static files and event streams are served here in ASGI; pages go to Django on a small pool.

A stream through Django would hold a thread and a database connection for as long as it is open.
"""

from typing import Any

from django.conf import settings
from servestatic import ServeStaticASGI

from course.site.startup import start_django
from course.web import static_files


def build() -> Any:
    start_django()

    from course.live.streams import with_streams
    from course.web.page_threads import pages

    site = ServeStaticASGI(with_streams(pages), max_age=0, autorefresh=settings.DEBUG)
    served = static_files.folders() if settings.DEBUG else static_files.compressed_folders()
    for prefix, folder in served.items():
        site.add_files(folder, prefix)
    return site


application = build()
