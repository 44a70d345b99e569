"""What an experiment's runs do and do not show, in plain sentences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from course.agent.tally import FEWEST_PAIRS, SIGNIFICANCE, ArmTally, Row
from course.lib.stats import exact_paired_p
from course.lib.wording import counted

NEARLY_ALL = 0.85


@dataclass(frozen=True)
class Setting:
    """One position of a dial, and the arms that have it."""

    words: str
    arms: tuple[str, ...]


@dataclass(frozen=True)
class Finding:
    """One dial, by an exact sign test over seeds. With one arm a side, that is McNemar's test.

    Each seed counts once, since its runs share one order of lines and so are not independent.
    """

    dial: str
    ahead: Setting
    behind: Setting
    passes: tuple[int, int]
    wins: int
    losses: int
    seeds: int

    @classmethod
    def of(cls, dial: str, first: Setting, second: Setting, rows: Sequence[Row]) -> "Finding":
        judged = [row for row in rows if row.is_judged and row.arm in first.arms + second.arms]
        finished = Counter(row.seed for row in judged)
        seeds = [seed for seed, runs in finished.items() if runs == 2 * len(first.arms)]
        passed = {(row.seed, row.arm) for row in judged if row.outcome == "passed"}
        a, b = (
            [sum((seed, arm) in passed for arm in setting.arms) for seed in seeds]
            for setting in (first, second)
        )
        leads = [mine - theirs for mine, theirs in zip(a, b, strict=True)]
        wins, losses = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
        if wins >= losses:
            return cls(dial, first, second, (sum(a), sum(b)), wins, losses, len(seeds))
        return cls(dial, second, first, (sum(b), sum(a)), losses, wins, len(seeds))

    @property
    def p_value(self) -> float:
        return exact_paired_p(self.wins, self.losses)

    @property
    def is_clear(self) -> bool:
        return self.p_value < SIGNIFICANCE

    @property
    def is_leaning(self) -> bool:
        return not self.is_clear and self.wins - self.losses >= 2

    @property
    def headline(self) -> str:
        if self.seeds < FEWEST_PAIRS:
            return "Too few seeds to tell."
        if self.is_clear:
            return f"The model did better {self.ahead.words}."
        return "No clear difference." if self.wins else "No difference showed."

    @property
    def sentence(self) -> str:
        runs = counted(self.seeds * len(self.ahead.arms), "run")
        counts = (
            f"It passed {self.passes[0]} of {runs} {self.ahead.words}, "
            f"and {self.passes[1]} {self.behind.words}."
        )
        if self.seeds < FEWEST_PAIRS:
            return f"{counts} It takes {FEWEST_PAIRS} seeds with a verdict in every cell."
        if not self.wins:
            return f"{counts} The two were level on every seed, which does not prove them equal."
        by_seed = f"{self.wins} went better {self.ahead.words} and {self.losses} worse"
        doubt = "Luck would rarely do that" if self.is_clear else "Luck could well do that"
        return f"{counts} Of {self.seeds} seeds, {by_seed}. {doubt} (p = {self.p_value:.2g})."


def findings_of(rows: Sequence[Row]) -> list[Finding]:
    """The wall's finding, and the tool's if it was run. Each pools both settings of the other."""
    suffixes = ("", "+tool") if any(row.arm == "lean+tool" for row in rows) else ("",)
    lean, crowded = (
        Setting(f"on the {wall} wall", tuple(wall + suffix for suffix in suffixes))
        for wall in ("lean", "crowded")
    )
    findings = [Finding.of("The wall", lean, crowded, rows)]
    if "+tool" in suffixes:
        with_tool = Setting("with the tool", ("crowded+tool", "lean+tool"))
        without = Setting("without the tool", ("crowded", "lean"))
        findings.append(Finding.of("The tool", with_tool, without, rows))
    return findings


def beats_chance(arm: ArmTally) -> bool:
    """Without options there is no chance level, so a single pass counts."""
    return arm.passed > 0 and arm.interval is not None and arm.interval[0] > (arm.chance or 0)


def control_sentence(control: ArmTally) -> str:
    counts = f"With no material it passed {control.passed} of {counted(control.judged, 'run')}"
    if beats_chance(control):
        return f"{counts}, which is more than guessing explains. It can answer without reading."
    return f"{counts}, which does not clearly beat guessing." if control.judged else f"{counts}."


def next_steps(
    findings: Sequence[Finding], cells: Sequence[ArmTally], control: ArmTally | None
) -> list[str]:
    passed, judged = sum(cell.passed for cell in cells), sum(cell.judged for cell in cells)
    if min(finding.seeds for finding in findings) < FEWEST_PAIRS:
        return [f"Run it on more seeds, so that at least {FEWEST_PAIRS} finish in every cell."]
    has_effect = any(finding.is_clear for finding in findings)
    is_easy = not has_effect and passed >= NEARLY_ALL * judged
    is_hard = not has_effect and not any(map(beats_chance, cells))
    steps = {
        "Reword the question or the options, until the material is the only way to the answer.": (
            control is not None and beats_chance(control)
        ),
        "The task is easy for this model. Add extraneous lines that resemble the needed ones, "
        "such as older versions and near misses. They do more harm than unrelated text.": is_easy,
        "No cell clearly beat guessing. Open a failed lean run: is a needed line missing, or "
        "does the answer take more steps than this model can make?": is_hard,
        "One side leads, by too little to trust. Choose a larger number of seeds now, run that "
        "once, and take what comes.": any(finding.is_leaning for finding in findings),
        "Open a failed run, and find the line that misled the model.": (
            passed < judged and not is_hard
        ),
        "Write the tool, to turn the second dial.": len(findings) == 1,
        "Add the control, to see whether the model needs the material at all.": control is None,
        "Try a second case from the same work. One question says little about a field.": (
            has_effect
        ),
    }
    return [step for step, applies in steps.items() if applies]
