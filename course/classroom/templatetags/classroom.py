from django import template

from course.classroom import addresses, local_time

register = template.Library()
register.filter("qr_code", addresses.qr_code)
register.filter("in_zone", local_time.shown)
register.filter("typed_in_zone", local_time.typed)
