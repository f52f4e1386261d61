from types import SimpleNamespace

import pytest

from ginsim.running.folder.ledger import Entry
from ginsim.running.meter import Meter
from ginsim.running.tally import Tally


def test_progress_goes_by_time_when_matchups_differ_in_speed():
    left = [100, 100]
    meter = Meter(SimpleNamespace(matchups=left, unplayed=lambda matchup: range(left[matchup])))

    def play(matchup, deal_sets, seconds):
        left[matchup] -= deal_sets
        fields = {"start": 0, "stop": deal_sets, "shards": {}, "tally": Tally(), "seconds": 0}
        return meter.count(Entry(matchup=matchup, cpu_seconds=seconds, **fields))

    assert play(0, 100, 1) == pytest.approx(0.5)
    assert play(1, 10, 9.9) == pytest.approx(0.109)
    assert play(1, 90, 89.1) == pytest.approx(1)
