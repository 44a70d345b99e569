from django import template

from course.classroom import clock

register = template.Library()
register.filter("in_zone", clock.shown)
register.filter("typed_in_zone", clock.typed)
