"""The server's Prometheus metrics. No label holds anything that a caller chose."""

from collections.abc import Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from facedown.server.scheduler import Scheduler

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics(Collector):
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.registry = CollectorRegistry()
        self._calls = Counter(
            "facedown_calls",
            "Finished calls.",
            ["transport", "method", "code"],
            registry=self.registry,
        )
        self._seconds = Histogram(
            "facedown_call_seconds",
            "The time of a call, queueing included.",
            ["method"],
            buckets=_SECONDS,
            registry=self.registry,
        )
        # Finding a series by its labels takes longer than counting in it.
        self._calls_of, self._seconds_of = cache(self._calls.labels), cache(self._seconds.labels)
        self.registry.register(self)
        ProcessCollector(registry=self.registry)

    def count_call(self, transport: str, method: str, code: str, seconds: float) -> None:
        self._calls_of(transport, method, code).inc()
        self._seconds_of(method).observe(seconds)

    def collect(self) -> Iterator[Metric]:
        scheduler = self._scheduler
        for name, summary, value in (
            ("cores", "Cores that searches may use.", scheduler.cores),
            ("busy_cores", "Cores that are searching.", scheduler.busy_cores),
            ("searches", "Searches that are running or waiting.", scheduler.searches),
            ("reserved_bytes", "Memory held or promised.", scheduler.reserved_bytes),
        ):
            yield GaugeMetricFamily(f"facedown_{name}", summary, value)
        for name, summary, total in (
            ("iterations", "Iterations of finished searches.", scheduler.iterations),
            ("search_seconds", "Core time given to searches.", scheduler.core_seconds),
        ):
            yield CounterMetricFamily(f"facedown_{name}", summary, total)
