"""The whole diagnosis of one transcript."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from heapq import nlargest
from typing import Any

from course.wall.blocks import Block
from course.wall.diagnosis import cache_breaks, heavy, waste
from course.wall.diagnosis.coverage import Compaction, Coverage, compactions_in, coverage_of
from course.wall.diagnosis.findings import Cost, Finding, Remedy
from course.wall.diagnosis.weights import Weight, weigh
from course.wall.policy import Policy
from course.wall.pricing import EXAMPLE_PRICE, Price
from course.wall.replay import Reading, Replayer, Saving
from course.wall.transcript import Transcript

HEAVIEST = 5


@dataclass(frozen=True, eq=False)
class Diagnosis:
    transcript: Transcript
    price: Price | None
    """If None, a saving's costs are at an example price, and serve only to compare rules."""
    priced_as: str = ""
    """The model whose price that is, if a person named one in place of the transcript's own."""
    _savings: dict[Policy, Saving] = field(default_factory=dict, init=False)

    @cached_property
    def heaviest(self) -> list[Weight]:
        weighty = (weight for weight in self._weights if weight.total)
        return nlargest(HEAVIEST, weighty, key=lambda weight: weight.total)

    def share(self, tokens: int) -> float:
        """The part of all reading that this many tokens are."""
        return tokens / (self.as_it_ran.tokens or 1)

    @property
    def as_it_ran(self) -> Reading:
        return self._replayer.total

    def cost_of(self, finding: Finding) -> Cost:
        """What would be saved if the finding were gone altogether."""
        price, tokens = self.price, finding.tokens
        if price is None:
            return Cost(None, None)
        if finding.is_about_the_cache:
            plain = 0.0
            cached = price.of(tokens, 0, stored=tokens) - price.of(tokens, 0, cached=tokens)
        else:
            plain = price.of(tokens, 0)
            cached = price.of(tokens, 0, finding.cached, tokens - finding.cached)
        return Cost(plain, cached if price.knows_cache else None)

    def saved_by(self, remedy: Remedy) -> Cost:
        price, saving = self.price, remedy.saving
        cached = saving.cached_cost_before - saving.cached_cost_after
        return Cost(
            saving.cost_before - saving.cost_after if price else None,
            cached if price and price.knows_cache else None,
        )

    def saving(self, policy: Policy) -> Saving:
        if policy not in self._savings:
            self._savings[policy] = self._replayer.saving(policy)
        return self._savings[policy]

    @cached_property
    def heavy(self) -> list[Finding]:
        return [
            self._with_remedy(heavy.finding_for(weight, self._calls, self._unused, self._patience))
            for weight in self.heaviest
        ]

    @cached_property
    def faults(self) -> list[Finding]:
        """Every finding but the heavy blocks, the costliest first."""
        steps = self._replayer.steps
        found = (
            *waste.old_results(self._weights, self._patience),
            *waste.repeated_results(self._weights, self._calls),
            *waste.superseded_results(self._weights, self._calls),
            *waste.unused_tools(self._weights, self._unused),
            *cache_breaks.cache_breaks(steps, self._calls),
            *cache_breaks.cache_misses(steps),
        )
        return [self._with_remedy(each) for each in sorted(found, key=lambda each: -each.tokens)]

    @cached_property
    def prescription(self) -> Remedy | None:
        """One policy of the offered rules that lose neither money nor anything marked as needed.

        Rules can undo each other's savings, so the best single rule is offered if it does better.
        """
        offered = {f.remedy.policy: f.remedy for f in (*self.heavy, *self.faults) if f.remedy}
        sound = [remedy for remedy in offered.values() if _is_sound(remedy.saving)]
        if not sound:
            return None
        together = self._try(merged([remedy.policy for remedy in sound]))
        choices = [together, *sound] if _is_sound(together.saving) else sound
        return min(choices, key=lambda each: (each.saving.cached_cost_after, each.saving.after))

    @cached_property
    def coverage(self) -> Coverage | None:
        return coverage_of(self.transcript)

    @cached_property
    def compactions(self) -> list[Compaction]:
        return compactions_in(self._replayer.steps)

    def _with_remedy(self, finding: Finding) -> Finding:
        def helps(saving: Saving) -> bool:
            if finding.is_about_the_cache:
                return saving.uncached_after < saving.uncached_before
            return saving.saved > 0

        tried = map(self._try, finding.rules)
        return replace(finding, remedy=next((each for each in tried if helps(each.saving)), None))

    def _try(self, policy: Policy) -> Remedy:
        return Remedy(policy, self.saving(policy))

    @property
    def _patience(self) -> int:
        return heavy.patience_for(len(self.transcript.iterations))

    @cached_property
    def _replayer(self) -> Replayer:
        return Replayer(self.transcript, self.price or EXAMPLE_PRICE)

    @cached_property
    def _weights(self) -> list[Weight]:
        return weigh(self._replayer.steps)

    @cached_property
    def _calls(self) -> dict[str, Block]:
        return {block.key: block for block in self.transcript.blocks if block.kind == "call"}

    @cached_property
    def _unused(self) -> set[str]:
        return waste.never_called(self._weights, self._calls)


def merged(policies: list[Policy]) -> Policy:
    """One policy with the rules of all. Lists of names are joined."""
    rules: dict[str, Any] = {}
    for policy in policies:
        for name, value in policy.model_dump(exclude_defaults=True).items():
            is_list = isinstance(value, tuple)
            rules[name] = tuple(dict.fromkeys((*rules.get(name, ()), *value))) if is_list else value
    if any(policy.mask_after is not None and not policy.mask_only for policy in policies):
        rules.pop("mask_only", None)
    return Policy(**rules)


def _is_sound(saving: Saving) -> bool:
    return not saving.costs_more_with_cache and not saving.missing
