"""What a talk's room said and found, kept for later."""

from dataclasses import dataclass

from course.classroom.models import User
from course.talk import polls
from course.talk.models import Question, Talk
from course.talk.pool import Pool, pool_of


@dataclass(frozen=True)
class Experiment:
    title: str
    pool: Pool
    prediction: list[polls.Guess]


@dataclass(frozen=True)
class Review:
    """Staff get every round and question. Others get what was revealed, and their own questions."""

    talk: Talk
    user: User | None
    is_for_staff: bool

    @property
    def poll_results(self) -> list[polls.Results | None]:
        rounds = self.talk.rounds.all()
        visible = rounds if self.is_for_staff else rounds.filter(is_revealed=True)
        return [polls.results(own, most=len(own)) for own in polls.by_poll(visible).values()]

    @property
    def experiments(self) -> list[Experiment]:
        finished = [
            Experiment(kept.title, Pool.from_json(kept.pool), polls.likeliest(kept.prediction))
            for kept in self.talk.results.all()
        ]
        return finished + [
            Experiment(shown.title or shown.lab_id, pool, polls.likeliest(shown.prediction))
            for shown in self.talk.demonstrations.exclude(way="")
            if (pool := pool_of(shown))
        ]

    @property
    def questions(self) -> list[Question]:
        if self.is_for_staff:
            return list(self.talk.questions.filter(is_hidden=False))
        return list(self.talk.questions.filter(author=self.user)) if self.user else []

    @property
    def hidden_questions(self) -> list[Question]:
        return list(self.talk.questions.filter(is_hidden=True)) if self.is_for_staff else []

    @property
    def may_join_the_class(self) -> bool:
        cohort, user = self.talk.cohort, self.user
        is_open = cohort is not None and cohort.is_open and not self.is_for_staff
        return bool(is_open and cohort and user and not user.role_in(cohort))
