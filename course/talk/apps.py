from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class TalkConfig(AppConfig):
    name = "course.talk"

    def ready(self) -> None:
        from course.talk import withdrawals
        from course.talk.models import Consent, Question

        # Signals also catch the deletions that cascade from erasing a person.
        post_save.connect(withdrawals.consent_given, Consent)
        post_delete.connect(withdrawals.consent_withdrawn, Consent)
        post_delete.connect(withdrawals.question_deleted, Question)
