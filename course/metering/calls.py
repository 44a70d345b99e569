"""The one metered model call: reserve the worst case, call, then settle for what it cost."""

import json
import time
from dataclasses import replace

from course.agent import gateway
from course.agent.client import Cancelled
from course.agent.faults import ModelError
from course.agent.models import Model
from course.classroom.models import Cohort, User
from course.metering import ledger
from course.metering.allowed import AllowedModels
from course.metering.models import Charge
from course.wall.pricing import Price
from course.wall.tokens import count_tokens
from course.wall.transcript import Reply
from course.wall.wire import Request

# A provider's tokenizer differs from ours, and it adds a preamble about the tools.
TOKENIZER_MARGIN, PREAMBLE_TOKENS = 1.5, 500


def metered_call(
    payer: User | Cohort, model: Model, request: Request, cancelled: Cancelled
) -> Reply:
    """A class pays for the thinking that is done about it."""
    offer = AllowedModels()
    if isinstance(payer, User) and (refusal := offer.refusal(payer, model)):
        raise ModelError(refusal, "quota")
    price = offer.price_of(model)

    def attempt() -> Reply:
        if price is None or price.is_free:
            return gateway.attempt(model, request, cancelled, offer.listed)
        return _charged_attempt(payer, model, request, cancelled, offer, price)

    return gateway.with_retries(attempt, cancelled)


def _charged_attempt(
    payer: User | Cohort,
    model: Model,
    request: Request,
    cancelled: Cancelled,
    offer: AllowedModels,
    price: Price,
) -> Reply:
    """Each attempt has a reservation of its own, since a provider may bill for each."""
    most_read = count_tokens(json.dumps(request.to_json())) * TOKENIZER_MARGIN + PREAMBLE_TOKENS
    worst = price.at_worst(most_read, request.parameters["max_tokens"])
    charge = ledger.reserve(payer, model, worst, cancelled)
    is_stated = offer.stated_price(model) is not None
    try:
        reply = gateway.attempt(model, request, _renewing(charge, cancelled), offer.listed)
    except ModelError as fault:
        if fault.may_be_billed:
            ledger.settle(charge, _cost(fault.reply, price, is_stated) if fault.reply else None)
        else:
            charge.delete()
        raise
    reply = replace(reply, cost=_cost(reply, price, is_stated))
    ledger.settle(charge, reply.cost)
    return reply


def _cost(reply: Reply, price: Price, is_stated: bool) -> float | None:
    if reply.prompt_tokens is None or (reply.cost is not None and not is_stated):
        return reply.cost
    written = reply.completion_tokens or 0
    return price.of(reply.prompt_tokens, written, reply.cached_tokens, reply.cache_write_tokens)


def _renewing(charge: Charge, cancelled: Cancelled) -> Cancelled:
    """The gateway polls this while it waits, which is when the reservation must be kept alive."""
    renewed = time.monotonic()

    def poll() -> bool:
        nonlocal renewed
        if time.monotonic() - renewed > ledger.LEASE.total_seconds() / 4:
            renewed = time.monotonic()
            ledger.renew(charge)
        return cancelled()

    return poll
