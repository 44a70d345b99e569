"""Static files, event streams and agents' calls are served in ASGI; pages go to Django on a pool.

Through Django, a stream or a call would hold a thread and a database connection until it ended.
"""

from typing import Any

from django.conf import settings
from servestatic import ServeStaticASGI

from course.site.startup import start_django
from course.web import static_files


def build() -> Any:
    start_django()

    from course.endpoint.relay import with_endpoint
    from course.live.streams import with_streams
    from course.web.page_threads import pages

    app = with_endpoint(with_streams(pages))
    site = ServeStaticASGI(app, max_age=0, autorefresh=settings.DEBUG)
    served = static_files.folders() if settings.DEBUG else static_files.compressed_folders()
    for prefix, folder in served.items():
        site.add_files(folder, prefix)
    return site


application = build()
