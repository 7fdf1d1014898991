"""Running a batch of tasks."""

from collections.abc import Sequence

from checks.options import Options
from checks.running.tasks import Outcome, Task


def execute(tasks: Sequence[Task], options: Options) -> list[Outcome]:
    """The outcomes in order. A task that crashed or was stopped has the outcome {"failure": why}."""
    return [task.run() for task in tasks]
