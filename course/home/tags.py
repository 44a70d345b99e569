from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def static(path: str) -> str:
    """Django's own goes through a storage backend, which a page pays for twenty times."""
    return f"{settings.STATIC_URL}{path}"
