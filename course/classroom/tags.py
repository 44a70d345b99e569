from django import template

from course.classroom import addresses, clock

register = template.Library()
register.filter("qr_code", addresses.qr_code)
register.filter("in_zone", clock.shown)
register.filter("typed_in_zone", clock.typed)
