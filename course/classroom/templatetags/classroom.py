from datetime import datetime

from django import template
from django.utils.html import format_html

from course.classroom import addresses, local_time, tabs

register = template.Library()
register.filter("qr_code", addresses.qr_code)
register.filter("in_zone", local_time.format_time)
register.filter("typed_in_zone", local_time.format_for_input)
register.filter(tabs.class_tabs)
register.filter(tabs.class_page_title)


@register.simple_tag(takes_context=True)
def time(context: template.Context, instant: datetime, zone: str = "") -> str:
    """A <time> in the given zone, or else in that of the page's class or of the reader's."""
    page, reader = context.get("request"), context.get("user")
    cohort = getattr(page, "cohort", None) or getattr(reader, "cohort", None)
    shown = local_time.format_time(instant, zone or (cohort.time_zone if cohort else "UTC"))
    return format_html('<time datetime="{}">{}</time>', instant.isoformat(), shown)
