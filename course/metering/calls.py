"""The one metered model call: reserve the worst case, call, then settle for what it cost."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from django.db import transaction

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
Save = Callable[[Reply], object]


@dataclass(frozen=True)
class MeteredModel:
    """A model, and who pays for it. Permission and price are read once, and the caps every call."""

    payer: User | Cohort
    """A class pays for the thoughts that are written about it."""
    model: Model
    allowed: AllowedModels = field(default_factory=AllowedModels)

    def call(
        self, request: Request, cancelled: Cancelled, save: Save = lambda reply: None
    ) -> Reply:
        """`save` is given any reply that may have cost money, in the same commit as its charge."""
        if self._refusal:
            raise ModelError(self._refusal, "quota")
        return gateway.with_retries(partial(self._attempt, request, cancelled, save), cancelled)

    @cached_property
    def _refusal(self) -> str:
        return self.allowed.refusal(self.payer, self.model) if isinstance(self.payer, User) else ""

    def _attempt(self, request: Request, cancelled: Cancelled, save: Save) -> Reply:
        price = self.allowed.price_of(self.model)
        if price and not price.is_free:
            return self._charged_attempt(request, cancelled, save, price)
        reply = gateway.attempt(self.model, request, cancelled, self.allowed.listed)
        if reply.cost or self.allowed.may_cost(self.model):
            save(reply)
        return reply

    def _charged_attempt(
        self, request: Request, cancelled: Cancelled, save: Save, price: Price
    ) -> Reply:
        """Each attempt has a reservation of its own, since a provider may bill for each."""
        most_read = count_tokens(json.dumps(vars(request))) * TOKENIZER_MARGIN + PREAMBLE_TOKENS
        worst = price.at_worst(most_read, request.parameters["max_tokens"])
        charge = ledger.reserve(self.payer, self.model, worst, cancelled)
        try:
            renewing = _renewing(charge, cancelled)
            reply = gateway.attempt(self.model, request, renewing, self.allowed.listed)
        except ModelError as fault:
            if fault.may_be_billed:
                ledger.settle(charge, self._cost(fault.reply, price) if fault.reply else None)
            else:
                charge.delete()
            raise
        reply = replace(reply, cost=self._cost(reply, price))
        with transaction.atomic():
            ledger.settle(charge, reply.cost)
            save(reply)
        return reply

    def _cost(self, reply: Reply, price: Price) -> float | None:
        """A price that the owner stated overrides the cost that litellm worked out."""
        is_stated = self.allowed.stated_price(self.model) is not None
        if reply.prompt_tokens is None or (reply.cost is not None and not is_stated):
            return reply.cost
        written = reply.completion_tokens or 0
        return price.of(reply.prompt_tokens, written, reply.cached_tokens, reply.cache_write_tokens)


def metered_call(
    payer: User | Cohort, model: Model, request: Request, cancelled: Cancelled
) -> Reply:
    return MeteredModel(payer, model).call(request, cancelled)


def _renewing(charge: Charge, cancelled: Cancelled) -> Cancelled:
    """Wrap `cancelled`, which the gateway polls while it waits, to keep the reservation alive."""
    renewed = time.monotonic()

    def poll() -> bool:
        nonlocal renewed
        if time.monotonic() - renewed > ledger.LEASE.total_seconds() / 4:
            renewed = time.monotonic()
            ledger.renew(charge)
        return cancelled()

    return poll
