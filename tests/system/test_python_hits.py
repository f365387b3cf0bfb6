"""How long the Python client remembers a real hit."""

import math

import pytest
from ghostpool import fusion


@pytest.mark.parametrize(
    "kept, forgotten",
    [([0, 100.1], 102.1), ([math.nan, 101.9], 102), ([101.5, 0, 0.4], 0.6), ([0.1, 2], 2.2)],
)
def test_neither_a_damaged_time_nor_a_reboot_ages_a_real_hit(kept, forgotten):
    memory = fusion.HitMemory()
    memory.note(0.3, 100)
    for time_given in kept:
        memory.note(math.nan, time_given)
        assert memory.recent(time_given) == 0.3
    assert memory.recent(forgotten + 0.01) == math.inf
