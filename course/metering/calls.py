"""The one metered model call: reserve the worst case, call, then settle for what it cost."""

import json
from collections.abc import Callable
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet, Sum

from course.agent import gateway
from course.agent.faults import ModelError
from course.agent.models import Model
from course.classroom.models import Cohort, User
from course.metering.models import Allowance, Charge
from course.metering.offer import models_for, price_of, stated_price
from course.wall.tokens import count_tokens
from course.wall.transcript import Reply
from course.wall.wire import Request

# A provider's tokenizer differs from ours, and it adds a preamble about the tools.
TOKENIZER_MARGIN, PREAMBLE_TOKENS = 1.5, 500


def metered_call(
    payer: User | Cohort, model: Model, request: Request, cancelled: Callable[[], bool]
) -> Reply:
    """A class pays for the thinking that is done about it."""
    if isinstance(payer, User) and model not in models_for(payer):
        raise ModelError(f"Your instructor no longer allows {model.title}.", "quota")
    price = price_of(model)
    if price is None or not (price.input or price.output):
        return gateway.complete(model, request, cancelled)

    most_read = count_tokens(json.dumps(request.to_json())) * TOKENIZER_MARGIN + PREAMBLE_TOKENS
    charge = _reserve(payer, model, price.of(most_read, request.parameters["max_tokens"]))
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
def _reserve(payer: User | Cohort, model: Model, dollars: float) -> Charge:
    user, cohort = (payer, payer.cohort) if isinstance(payer, User) else (None, payer)
    caps, _ = Allowance.objects.select_for_update().get_or_create(id=1)
    is_capped = user is not None and not user.teaches
    if is_capped and spent(Charge.objects.filter(user=user)) + dollars > caps.per_student:
        raise _over("your", caps.per_student)
    # Staff and people learning alone have no class, and share one cap of the same size.
    if spent(Charge.objects.filter(cohort=cohort)) + dollars > caps.per_class:
        raise _over("the class's", caps.per_class)
    return Charge.objects.create(user=user, cohort=cohort, model=model.name, dollars=dollars)


def _over(whose: str, cap: float) -> ModelError:
    message = (
        f"This call could pass {whose} spending cap of ${cap:,.2f}. The site's owner can raise it."
    )
    return ModelError(message, "quota")
