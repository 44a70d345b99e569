"""The one metered model call: reserve the worst case, call, then settle for what it cost."""

import json
from collections.abc import Callable
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet, Sum

from course.agent import gateway
from course.agent.faults import ModelError
from course.agent.models import Model
from course.classroom.models import User
from course.metering.models import Allowance, Charge
from course.metering.offer import models_for, price_of, stated_price
from course.wall.tokens import count_tokens
from course.wall.transcript import Reply
from course.wall.wire import Request

# A provider's tokenizer differs from ours, and it adds a preamble about the tools.
TOKENIZER_MARGIN, PREAMBLE_TOKENS = 1.5, 500


def metered_call(
    user: User, model: Model, request: Request, cancelled: Callable[[], bool]
) -> Reply:
    if model not in models_for(user):
        raise ModelError(f"Your instructor no longer allows {model.title}.", "quota")
    price = price_of(model)
    if price is None or not (price.input or price.output):
        return gateway.complete(model, request, cancelled)

    most_read = count_tokens(json.dumps(request.to_json())) * TOKENIZER_MARGIN + PREAMBLE_TOKENS
    charge = _reserve(user, model, price.of(most_read, request.parameters["max_tokens"]))
    try:
        reply = gateway.complete(model, request, cancelled)
    except ModelError as fault:
        if not fault.may_be_billed:
            charge.delete()
        raise
    if reply.prompt_tokens and (reply.cost is None or stated_price(model)):
        reply = replace(reply, cost=price.of(reply.prompt_tokens, reply.completion_tokens or 0))
    if reply.cost is not None:
        Charge.objects.filter(id=charge.id).update(dollars=reply.cost)
    return reply


def spent(charges: QuerySet[Charge]) -> float:
    return charges.aggregate(total=Sum("dollars"))["total"] or 0


@transaction.atomic
def _reserve(user: User, model: Model, dollars: float) -> Charge:
    caps, _ = Allowance.objects.select_for_update().get_or_create(id=1)
    if not user.teaches and spent(Charge.objects.filter(user=user)) + dollars > caps.per_student:
        raise _over("your", caps.per_student)
    # Staff and people learning alone have no class, and share one cap of the same size.
    if spent(Charge.objects.filter(cohort=user.cohort)) + dollars > caps.per_class:
        raise _over("the class's", caps.per_class)
    return Charge.objects.create(user=user, cohort=user.cohort, model=model.name, dollars=dollars)


def _over(whose: str, cap: float) -> ModelError:
    message = (
        f"This call could pass {whose} spending cap of ${cap:,.2f}. The site's owner can raise it."
    )
    return ModelError(message, "quota")
