"""How many cores this process may keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path


def usable_cores() -> int:
    """Those it may run on, or its container's CPU quota, rounded up, if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, math.ceil(min(cores or 1, cpu_quota())))


@cache
def cpu_quota(root: Path = Path("/")) -> float:
    """In cores: the tightest of any control group that holds this process."""
    quotas = [math.inf]
    for folder in _control_groups(root):
        # Version 2, then version 1. They write "max" and -1 for no quota.
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                quota, period = (int(n) for f in files for n in (folder / f).read_text().split())
                quotas += [quota / period] if quota > 0 else []
    return min(quotas)


def _control_groups(root: Path) -> Iterator[Path]:
    """With their ancestors. A container may see its own group at the top of the mount."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                group = Path(name.lstrip("/"))
                for part in (group, *group.parents):
                    yield root / "sys/fs/cgroup" / ("cpu" if controllers else "") / part
