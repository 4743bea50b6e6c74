import os

import pytest

from harness.execute import machine

LAYOUTS = {
    "version 2": (
        "0::/jobs/mine",
        {"jobs/cpu.max": "350000 100000", "jobs/mine/cpu.max": "max 100000"},
        {"memory.max": "max", "jobs/memory.max": "2000", "jobs/mine/memory.max": "3000"},
    ),
    "version 1": (
        "4:memory:/mine\n2:cpu,cpuacct:/mine\n1:pids:/other",
        {
            "cpu/cpu.cfs_quota_us": "-1",
            "cpu/cpu.cfs_period_us": "100000",
            "cpu/mine/cpu.cfs_quota_us": "300000",
            "cpu/mine/cpu.cfs_period_us": "100000",
        },
        {"memory/mine/memory.limit_in_bytes": "2000", "memory/other/memory.limit_in_bytes": "9"},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_tightest_limit_from_our_cgroup_up_holds(layout, tmp_path, monkeypatch):
    own, cpu, memory = LAYOUTS[layout]
    for name, text in {"own": own, **cpu, **memory}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert (machine.core_count(), machine.machine_memory()) == (3, 2000)
