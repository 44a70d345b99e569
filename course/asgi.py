"""Static files and event streams are served here in ASGI; pages go to Django on a small pool.

A stream through Django would hold a thread and a database connection for as long as it is open.
"""

from typing import Any

from django.conf import settings
from servestatic import ServeStaticASGI

from course import assets
from course.startup import start_django


def build() -> Any:
    start_django()

    from course.live.streams import with_streams
    from course.pools import pages

    site = ServeStaticASGI(with_streams(pages), max_age=0, autorefresh=settings.DEBUG)
    served = assets.folders() if settings.DEBUG else assets.compressed_folders()
    for prefix, folder in served.items():
        site.add_files(folder, prefix)
    return site


application = build()
