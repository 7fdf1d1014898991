"""Settings for the lemmas' property tests, and the mark of a false twin."""

import pytest
from hypothesis import HealthCheck, Phase, settings

seeded = settings(
    max_examples=100,
    phases=[Phase.generate, Phase.shrink],
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)


def false_twin(test):
    """The test passes just if Hypothesis falsifies the property."""
    searching = settings(seeded, max_examples=1000, phases=[Phase.generate])(test)

    def falsified():
        with pytest.raises(AssertionError):
            searching()

    return falsified
