"""One Django view with no middleware, no database and no template."""

import os

from django.conf import settings
from django.core.asgi import get_asgi_application
from django.http import HttpResponse
from django.urls import re_path

PAGE = b"x" * int(os.environ["SIZE"])
settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], SECRET_KEY="placeholder")
urlpatterns = [re_path("", lambda request: HttpResponse(PAGE))]
application = get_asgi_application()
