import pytest

from scrapers.browser.load import Machine
from scrapers.browser.renderer import RendererUnavailable
from scrapers.net.client import MEGABYTE


@pytest.fixture
def machine(tmp_path):
    (tmp_path / "turn").touch()
    (tmp_path / "memory").mkdir()
    return Machine(tmp_path, tmp_path / "turn", turn_seconds=0)


def set_pressure(machine, percent):
    (machine.cgroups / "cpu.pressure").write_text(f"some avg10={percent}.00 avg60=1.00\nfull avg10=0.00\n")


@pytest.mark.parametrize(
    ("folder", "limit", "used", "cache"),
    [
        (".", "memory.max", "memory.current", "inactive_file"),
        ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
    ],
)
def test_a_containers_memory_limit_counts_but_its_cache_does_not(machine, folder, limit, used, cache):
    group = machine.cgroups / folder
    (group / limit).write_text(f"{512 * MEGABYTE}\n")
    (group / used).write_text(f"{500 * MEGABYTE}\n")
    (group / "memory.stat").write_text(f"anon 1\n{cache} {100 * MEGABYTE}\n")
    with pytest.raises(RendererUnavailable, match="Only 112 MB"), machine.room_to_render():
        pass


def test_a_group_without_a_limit_leaves_the_machines_memory(machine):
    for name, content in {"memory.max": "max\n", "memory.current": "1\n", "memory.stat": ""}.items():
        (machine.cgroups / name).write_text(content)
    assert machine.free_bytes() > 100 * MEGABYTE


def test_short_of_cpu_one_render_runs_at_a_time(machine):
    set_pressure(machine, 99)
    for _ in range(2):
        with machine.room_to_render(), pytest.raises(RendererUnavailable, match="CPU"), machine.room_to_render():
            pass


def test_with_cpu_to_spare_renders_run_side_by_side(machine):
    set_pressure(machine, 30)
    with machine.room_to_render(), machine.room_to_render():
        assert not machine.is_busy()
