from django import template

from course.talk.polls import as_asked

register = template.Library()
register.filter(as_asked)
