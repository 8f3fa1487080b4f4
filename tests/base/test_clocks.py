"""What counts as time, given what each system says of a process and of its own clocks."""

from types import SimpleNamespace

import pytest

from facedown.base import clocks


def charged(status, share, resolution):
    """For ten seconds in which a process has this share of a processor."""
    clock = clocks.ProcessClock()
    process = SimpleNamespace(status=lambda: status, threads=list, children=lambda recursive: [])
    for tick in range(1, 401):
        cpu = 50 + tick * 0.025 * share // resolution * resolution
        process.cpu_times = lambda cpu=cpu: (cpu, 0.0)
        clock.sample(process, 0.025)
    return clock.seconds


@pytest.mark.parametrize(
    ("status", "share", "seconds"),
    [
        ("running", 1, 10),
        ("running", 8, 10),
        ("running", 0.1, 1),
        ("running", 0.001, 0),
        ("sleeping", 0, 10),
        ("sleeping", 0.1, 10),
        ("disk-sleep", 0, 10),
        ("stopped", 0, 0),
    ],
)
def test_on_linux(monkeypatch, status, share, seconds):
    monkeypatch.setattr(clocks, "_SHOWS_RUNNABLE", True)
    assert charged(status, share, 0.01) == pytest.approx(seconds, rel=0.12, abs=0.02)


@pytest.mark.parametrize("resolution", [1 / 64, 1e-9], ids=["Windows", "macOS"])
@pytest.mark.parametrize(
    ("status", "share", "seconds"),
    [
        ("running", 8, 10),
        ("running", 0.1, 1),
        ("running", 0.005, 10),
        ("running", 0, 10),
        ("stopped", 0, 0),
    ],
)
def test_where_a_blocked_process_is_called_running(monkeypatch, resolution, status, share, seconds):
    monkeypatch.setattr(clocks, "_SHOWS_RUNNABLE", False)
    assert charged(status, share, resolution) == pytest.approx(seconds, rel=0.12)


@pytest.mark.parametrize(
    ("steady", "of_day", "seconds", "recovery"),
    [
        pytest.param(0.05, 0.05, 0.05, None, id="awake"),
        pytest.param(0.05, -3600, 0.05, None, id="the time of day is set back"),
        pytest.param(7, 7, clocks.TICK_SECONDS, 7, id="frozen"),
        pytest.param(0.01, 3600, clocks.TICK_SECONDS, 15, id="asleep on Linux or macOS"),
        pytest.param(3600, 3600, clocks.TICK_SECONDS, 15, id="asleep on Windows"),
    ],
)
def test_the_awake_clock_leaves_out_stalls(steady, of_day, seconds, recovery):
    clock = clocks.AwakeClock(iter([(0, 0), (steady, of_day)]).__next__)
    assert clock.now() == seconds
    assert clock.recovered_at == (recovery or -float("inf"))
