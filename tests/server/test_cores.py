"""A container's CPU quota, from files laid out as Linux does."""

import builtins
import os

import pytest

from facedown.base.cores import usable_cores

V1 = {"cpu/cpu.cfs_period_us": "100000\n"}


@pytest.fixture
def container(tmp_path, monkeypatch):
    """Puts a machine of eight cores, with these files of control groups, in place of this one."""

    def redirected(function):
        def call(path, *arguments, **options):
            if isinstance(path, str):
                path = path.replace("/sys/fs/cgroup", str(tmp_path))
            return function(path, *arguments, **options)

        return call

    def enter(files):
        (tmp_path / "cpu").mkdir()
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        monkeypatch.setattr(builtins, "open", redirected(open))
        monkeypatch.setattr(os.path, "exists", redirected(os.path.exists))
        monkeypatch.setattr(os, "cpu_count", lambda: 8)
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)

    return enter


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "max 100000\n"}, 8),
        (V1 | {"cpu/cpu.cfs_quota_us": "300000\n"}, 3),
        (V1 | {"cpu/cpu.cfs_quota_us": "-1\n"}, 8),
        ({}, 8),
    ],
)
def test_a_quota_counts_rounded_up(container, files, cores):
    container(files)
    assert usable_cores() == cores


def test_a_server_takes_no_more_cores_than_the_quota(start_server, container):
    container({"cpu.max": "40000 100000\n"})
    assert start_server(cores=None, http_port=None).scheduler.cores == 1
