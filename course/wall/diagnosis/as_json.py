"""A diagnosis as the JSON that `inspect` prints. Its keys only ever grow."""

from dataclasses import asdict

from course.wall.diagnosis.findings import Cost, Finding, Remedy
from course.wall.diagnosis.report import Diagnosis
from course.wall.wire import Json


def as_json(diagnosis: Diagnosis) -> Json:
    price, coverage = diagnosis.price, diagnosis.coverage
    heaviest = [
        {
            "title": finding.title,
            "tokens": weight.size,
            "calls": weight.calls,
            "share": round(diagnosis.share(weight.total), 4),
            **_evidence_and_remedy(finding, diagnosis),
        }
        for weight, finding in zip(diagnosis.heaviest, diagnosis.heavy, strict=True)
    ]
    findings = [
        {"kind": f.kind, "title": f.title, "detail": f.detail, **_evidence_and_remedy(f, diagnosis)}
        for f in diagnosis.faults
    ]
    return {
        "tokens_not_logged": coverage.not_logged if coverage else None,
        "compactions": [asdict(each) for each in diagnosis.compactions],
        "price": asdict(price) if price else None,
        "heaviest": heaviest,
        "findings": findings,
        "prescription": _remedy(diagnosis.prescription, diagnosis),
    }


def _evidence_and_remedy(finding: Finding, diagnosis: Diagnosis) -> Json:
    return {
        "tokens_in_all": finding.tokens,
        **_dollars("dollars", diagnosis.cost_of(finding)),
        "iteration": finding.iteration,
        "block": finding.block or None,
        "remedy": _remedy(finding.remedy, diagnosis),
        "advice": None if finding.remedy else finding.advice,
    }


def _remedy(remedy: Remedy | None, diagnosis: Diagnosis) -> Json | None:
    if remedy is None:
        return None
    saving = remedy.saving
    return {
        "policy": remedy.policy.model_dump(mode="json", exclude_defaults=True),
        "tokens_saved": saving.saved,
        "uncached_tokens_saved": saving.uncached_before - saving.uncached_after,
        **_dollars("dollars_saved", diagnosis.saved_by(remedy)),
        "is_estimate": saving.is_estimate,
    }


def _dollars(name: str, cost: Cost) -> Json:
    plain, cached = (amount and round(amount, 8) for amount in cost)
    return {name: plain, f"{name}_with_cache": cached}
