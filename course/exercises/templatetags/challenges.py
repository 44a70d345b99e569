from django import template

from course.exercises.kinds.challenge_walls import best_in_class

register = template.Library()
register.filter(best_in_class)
