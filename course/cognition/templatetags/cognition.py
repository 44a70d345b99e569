from django import template

from course.cognition.diagram import draw
from course.cognition.recording import recorded_chain

register = template.Library()
register.filter("drawn_as_chain", draw)
register.simple_tag(recorded_chain)
