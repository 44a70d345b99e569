"""A diagnosis in words. The page and `inspect` say the same things."""

from collections.abc import Iterator
from dataclasses import dataclass

from course.lib.wording import counted, dollars
from course.wall.diagnosis.findings import Cost, Finding, Remedy, one_line
from course.wall.diagnosis.report import Diagnosis
from course.wall.replay import Saving

ASSUMPTION = "Savings assume the same decisions, and a cache that never expires."
NO_PRESCRIPTION = "No rule that was tried would have made this run cheaper."
MAX_COMPACTIONS = 5
MAX_RULE_LENGTH = 70


@dataclass(frozen=True)
class SavingText:
    tokens: str
    money: str
    warning: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.tokens, self.money)))


@dataclass(frozen=True)
class Row:
    """A finding, with either a rule or advice."""

    finding: Finding
    share: str
    rules: str = ""
    saving: SavingText | None = None
    """None if an earlier row has the same rule."""
    advice: str = ""


def rows(diagnosis: Diagnosis, findings: list[Finding]) -> Iterator[Row]:
    """A rule acts on all blocks of its kind, so its saving is given once, and not for each."""
    offered = set()
    for finding in findings:
        share, remedy = _percent(diagnosis.share(finding.tokens)), finding.remedy
        if remedy is None:
            yield Row(finding, share, advice=f"{finding.advice} {_at_stake(diagnosis, finding)}")
            continue
        rules = (one_line(rule, MAX_RULE_LENGTH) for rule in remedy.policy.rules.splitlines())
        saving = None if remedy.policy in offered else saving_text(diagnosis, remedy)
        offered.add(remedy.policy)
        yield Row(finding, share, "; ".join(rules), saving)


def saving_text(diagnosis: Diagnosis, remedy: Remedy) -> SavingText:
    saving, money = remedy.saving, diagnosis.saved_by(remedy)
    spared = saving.uncached_before - saving.uncached_after
    if saving.saved >= max(spared / 10, 1):
        tokens = f"{_tokens(saving.saved, saving)} ({_percent(diagnosis.share(saving.saved))})"
        amount = _money(money)
    else:
        tokens = f"{_tokens(spared, saving)} from missing the cache"
        amount = _signed(money.cached) if money.cached else ""
    warnings = []
    if saving.costs_more_with_cache:
        warnings.append(f"breaks the cache, and {'costs' if money.cached else 'may cost'} more")
    if saving.missing:
        warnings.append(f"loses {counted(saving.missing, 'block')} marked as needed")
    warning = f"It {', and it '.join(warnings)}." if warnings else ""
    about = "about " if amount and saving.is_estimate else ""
    return SavingText(tokens, about + amount, warning)


def _at_stake(diagnosis: Diagnosis, finding: Finding) -> str:
    cost, tokens = diagnosis.cost_of(finding), counted(finding.tokens, "token")
    if finding.is_about_the_cache:
        extra = f", which cost {dollars(cost.cached)} more" if cost.cached else ""
        return f"{tokens} missed the cache{extra}."
    return f"In all it took {': '.join(filter(None, (tokens, _money(cost))))}."


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "<1%"


def _tokens(number: int, saving: Saving) -> str:
    """An estimate keeps only two significant figures."""
    if saving.is_estimate:
        return f"about {counted(round(number, 2 - len(str(number))), 'token')}"
    return counted(number, "token")


def _money(cost: Cost) -> str:
    if cost.plain is None or not any(cost):
        return ""
    plain = _signed(cost.plain)
    if cost.cached is None:
        return f"{plain} with no cache"
    if (cached := _signed(cost.cached)) == plain:
        return f"{plain}, with a cache or without"
    return f"{cached} with a cache, {plain} without"


def _signed(amount: float) -> str:
    return f"−{dollars(-amount)}" if amount <= -0.0001 else dollars(max(round(amount, 9), 0))


def price_text(diagnosis: Diagnosis) -> str:
    price, model = diagnosis.price, diagnosis.priced_as or diagnosis.transcript.origin.model
    if price is None:
        cause = f"no list price is known for {one_line(model)}" if model else "no model is named"
        return f"Money is unknown, since {cause}."
    if price.is_free:
        return "This model costs nothing to call."
    reading = diagnosis.as_it_ran
    cost = f"{dollars(price.of(reading.tokens, 0))} with no cache"
    if price.cache_read is None:
        rates = f"{dollars(price.input)} a million tokens; no cache price is known"
    else:
        rates = f"{dollars(price.input)} a million tokens, {dollars(price.cache_read)} cached"
        cost = f"{dollars(reading.cached_cost)} with a cache, and {cost}"
    return f"At the list price of {one_line(model)} ({rates}), reading these walls costs {cost}."


def notes(diagnosis: Diagnosis) -> list[str]:
    """What to know before trusting the counts."""
    transcript, found = diagnosis.transcript, []
    if transcript.subagent:
        found.append(
            f"This is the sub-agent {transcript.subagent}. "
            "Its calls are not in the main conversation’s counts."
        )
    if coverage := diagnosis.coverage:
        is_partial = coverage.calls < len(transcript.iterations)
        scope = f"For {counted(coverage.calls, 'call')}, the" if is_partial else "The"
        cached = f" ({coverage.cached:,} from its cache)" if coverage.cached else ""
        note = (
            f"{scope} provider reported {coverage.reported:,} input tokens{cached}, "
            f"and we count {coverage.counted:,}."
        )
        if coverage.not_logged:
            note += (
                f" So about {coverage.not_logged / coverage.reported:.0%} of the walls, "
                f"{coverage.not_logged // coverage.calls:,} tokens a call, is not in the log: "
                "perhaps a system prompt, tools, images or reasoning. Tokenizers differ too."
            )
        found.append(note)
    if compactions := diagnosis.compactions:
        shown = [
            f"iteration {each.iteration} ({each.before:,} to {each.after:,} tokens)"
            for each in compactions[:MAX_COMPACTIONS]
        ]
        more = ", …" if len(compactions) > MAX_COMPACTIONS else "."
        found.append(f"{counted(len(compactions), 'compaction')}, before {', '.join(shown)}{more}")
    return found
