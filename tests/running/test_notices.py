import re
import sys
from types import SimpleNamespace

import pytest

from ginsim.running import notices
from ginsim.running.scheduling.progress import ProgressMeter
from ginsim.running.storage.ledger import Entry
from ginsim.running.tally import Tally


def metered(*left):
    """A function that plays some of a matchup's deal sets, and gives the meter's estimate."""
    left = list(left)
    meter = ProgressMeter(
        SimpleNamespace(matchups=left, unplayed=lambda matchup: range(left[matchup]))
    )

    def play(matchup, deal_sets, seconds):
        left[matchup] -= deal_sets
        fields = {"start": 0, "stop": deal_sets, "shards": {}, "tally": Tally(), "seconds": 0}
        return meter.count(Entry(matchup=matchup, cpu_seconds=seconds, **fields))

    return play


@pytest.fixture
def shown(monkeypatch, capsys):
    """Feeds one bar a share and a count of hands every 20 seconds, and gives what it printed."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(notices, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def feed(*updates):
        with notices.Notices().bar() as show:
            for done, hands in updates:
                clock.now += 20
                show(done, hands)
        return capsys.readouterr().err.splitlines()

    return feed


def percents(lines):
    return [int(number) for number in re.findall(r"(\d+)%", "".join(lines))]


def test_progress_goes_by_time_when_matchups_differ_in_speed():
    play = metered(100, 100)
    assert play(0, 100, 1) == pytest.approx(0.5)
    assert play(1, 10, 9.9) == pytest.approx(0.109)
    assert play(1, 90, 89.1) == pytest.approx(1)


def test_one_long_game_does_not_sway_the_estimate():
    play = metered(10)
    assert [play(0, 1, seconds) for seconds in (2, 9, 1, 7)] == pytest.approx([0.1, 0.2, 0.3, 0.4])


def test_steady_progress_is_shown_as_it_is(shown):
    assert shown((0.25, 40_000), (0.5, 80_000), (1, 160_000)) == [
        "25%  2,000 hands/s  0:01:00 left",
        "50%  2,000 hands/s  0:00:40 left",
        "100%  2,667 hands/s  0:00:00 left",
    ]


@pytest.mark.parametrize("shares", [(0.79, 0.76, 0.85, 0.82, 1), (0.5, 0.1, 0.2, 0.6, 1)])
def test_the_share_grows_even_when_the_estimate_falls(shown, shares):
    seen = percents(shown(*((done, 10 * turn) for turn, done in enumerate(shares, 1))))
    assert seen == sorted(set(seen))
    assert len(seen) == 5 and seen[-1] == 100


def test_a_new_meter_carries_on_from_the_share_shown(shown):
    assert shown((0.6, 6_000), (0.25, 400), (0.5, 800)) == [
        "60%  300 hands/s  0:00:13 left",
        "70%  20 hands/s  0:01:00 left",
        "80%  20 hands/s  0:00:40 left",
    ]


def test_a_terminal_is_shown_the_same_share(shown, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    drawn = []
    monkeypatch.setattr("rich.progress.Progress.update", lambda *_, **new: drawn.append(new))
    shown((0.6, 6_000), (0.25, 400))
    assert [new["completed"] for new in drawn] == pytest.approx([0.6, 0.7])
    assert percents(new["description"] for new in drawn) == [60, 70]


@pytest.mark.parametrize(
    ("hands", "rate"),
    [(50, "2.5 hands/s"), (8, "2.5 s/hand"), (1, "20.0 s/hand"), (0, "no hands yet")],
)
def test_a_slow_rate_is_readable(shown, hands, rate):
    assert shown((0.5, hands)) == [f"50%  {rate}  0:00:20 left"]
