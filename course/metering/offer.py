"""What the instructor allows."""

from course import config
from course.agent.models import Model
from course.agent.prices import list_price
from course.agent.state import Caps
from course.classroom.models import User
from course.errors import BadInputError
from course.metering.models import Allowance, AllowedModel
from course.wall.turns import Price

NO_MODEL = "No model is ready yet. The lab's first page can fetch one."


def allowance() -> Allowance:
    return Allowance.objects.filter(id=1).first() or Allowance(id=1)


def run_caps() -> Caps:
    allowed = allowance()
    return Caps(allowed.iterations, allowed.output_tokens, allowed.seconds)


def models_for(user: User | None) -> list[Model]:
    """The instructor's list. Staff also have the server's own model, as all do with no list."""
    names = list(AllowedModel.objects.values_list("name", flat=True))
    if not names or (user and user.teaches):
        names.insert(0, config.model_name())
    return [Model(name) for name in dict.fromkeys(names)]


def ready_model(user: User | None) -> Model:
    if model := next((model for model in models_for(user) if model.is_present), None):
        return model
    raise BadInputError(NO_MODEL)


def stated_price(model: Model) -> Price | None:
    row = AllowedModel.objects.filter(name=model.name).first()
    if row is None or row.input_price is None or row.output_price is None:
        return None
    return Price(row.input_price, row.output_price)


def price_of(model: Model) -> Price | None:
    return stated_price(model) or list_price(model)
