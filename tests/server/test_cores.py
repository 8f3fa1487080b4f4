"""A container's CPU quota, from files laid out as Linux does."""

import math

import pytest

from facedown.base import cores

V1 = {"cpu/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("membership", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000\n"}, 1.5),
        ("0::/", {"cpu.max": "max 100000\n"}, math.inf),
        ("0::/pod/app", {"pod/cpu.max": "50000 100000", "pod/app/cpu.max": "max 100000"}, 0.5),
        ("4:cpu,cpuacct:/docker/abc", V1 | {"cpu/cpu.cfs_quota_us": "300000\n"}, 3),
        ("4:cpu,cpuacct:/", V1 | {"cpu/cpu.cfs_quota_us": "-1\n"}, math.inf),
        (None, {}, math.inf),
    ],
)
def test_the_tightest_quota_counts(tmp_path, membership, files, quota):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | ({"proc/self/cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cores.cpu_quota(tmp_path) == quota


def test_a_server_takes_no_more_cores_than_the_quota(start_server, monkeypatch):
    monkeypatch.setattr(cores, "cpu_quota", lambda: 0.4)
    assert start_server(cores=None, http_port=None).scheduler.cores == 1
