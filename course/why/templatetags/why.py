from django import template
from django.db.models import QuerySet

from course.classroom.models import User
from course.cockpit.access import FoundTranscript
from course.markup.lesson import Conversation, Lesson
from course.why.models import Probe
from course.why.sources import script_id

register = template.Library()


@register.simple_tag
def source_id(found: FoundTranscript | None, lesson: Lesson, conversation: Conversation) -> str:
    """The id of the transcript that a cockpit shows, whether it is stored or a lesson's script."""
    return found.id if found else script_id(lesson.slug, conversation.id)


@register.simple_tag
def own_probes(user: object, source: str, number: int) -> QuerySet[Probe]:
    """This person's searches and forks of one iteration, newest first."""
    if not isinstance(user, User):
        return Probe.objects.none()
    own = Probe.objects.filter(owner=user, source=source, number=number)
    return own.defer("sent_json", "replies", "options").order_by("-created_at")
