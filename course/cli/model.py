"""Download the embedded model ahead of time."""

from argparse import ArgumentParser, Namespace

from course import config
from course.agent.embedded.weights import EMBEDDED, KNOWN, LATEST, Weights
from course.cli.output import add_format, print_stderr, report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("pull",), help="fetch it, or resume fetching it")
    parser.add_argument(
        "--model", choices=(EMBEDDED, *KNOWN), help="by default, the one LEANWALL_MODEL names"
    )
    add_format(parser)


def run(arguments: Namespace) -> int:
    weights = KNOWN.get(arguments.model or config.model_name(), KNOWN[LATEST])
    fetch(weights)
    document = {"model": weights.title, "path": str(weights.path)}
    report(arguments, document, f"{weights.title} is ready at {weights.path}")
    return 0


def fetch(weights: Weights) -> None:
    """Download a model if it is missing, with progress bars on standard error."""
    if weights.path.exists():
        return
    from rich.console import Console
    from rich.progress import Progress, TaskID

    from course.agent.embedded.download import pull

    print_stderr(f"Fetching {weights.title} ({weights.size}) into {weights.path.parent}")
    stages: dict[str, TaskID] = {}
    with Progress(console=Console(stderr=True), redirect_stdout=False) as bars:

        def show(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage)
            bars.update(stages[stage], completed=done, total=total)

        pull(weights, show)
