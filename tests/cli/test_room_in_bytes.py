"""Room, the optimum and the floor go by bytes. The logs here come from a cache that is simulated
in the test; tests/unit/test_mixed_sizes.c compares random runs with an exhaustive search."""

import random

import pytest

from support import refusal, stats, why

MIB = 2**20


def simulate(path, sizes, order, room, choose_victim):
    """Writes the log of a GPU that reads the tiles in that order, over a link of 1 MiB a
    millisecond, and returns its loads. `sizes` and `room` are in MiB. `choose_victim` gets the
    resident tiles, from the least recently used."""
    rows = [f"0,,register,ram,,A,{tile},0,{size * MIB}" for tile, size in enumerate(sizes)]
    held, time, loads = [], 0, 0
    for tile in order:
        if tile in held:
            held.remove(tile)
        else:
            while sum(sizes[other] for other in held) + sizes[tile] > room:
                victim = choose_victim(held)
                held.remove(victim)
                rows.append(f"{time},,evict,gpu0,,A,{victim},0")
            rows.append(f"{time},{time + sizes[tile]},load,gpu0,ram,A,{tile},0")
            rows.append(f"{time},{time + sizes[tile]},wait,gpu0")
            time, loads = time + sizes[tile], loads + 1
        held.append(tile)
        rows.append(f"{time},{time + 1},task,gpu0,,A,{tile},0")
        time += 1
    path.write_text("\n".join(["time,end,event,node,from,matrix,x,y,bytes", *rows, ""]))
    return loads


def oldest(held):
    return held[0]


@pytest.mark.parametrize("room", [80, 40, 8])
def test_lru_in_bytes(tmp_path, room):
    sizes = [1] * 60 + [8] * 20
    order = random.Random(1).choices(range(80), k=400)
    simulate(tmp_path / "run.csv", sizes, order, 80, oldest)
    flags = ["--room", f"{room}MiB"] if room < 80 else []
    gpu = stats(tmp_path / "run.csv", "--policy", "lru", *flags)["nodes"][1]
    assert gpu["loads"] == simulate(tmp_path / "true.csv", sizes, order, room, oldest)
    assert gpu["peak_bytes"] == room * MIB


def test_room_in_tiles_is_so_many_of_the_largest(tmp_path):
    path = tmp_path / "run.csv"
    simulate(path, [1, 1, 1, 4], [0, 1, 2, 3] * 3, 7, oldest)
    assert stats(path, "--room", "1tiles")["nodes"][1]["peak_bytes"] == 4 * MIB
    assert "give at least 4096KiB" in refusal("stats", path, "--room", "3MiB")


def test_the_floor_holds_when_the_large_tile_is_kept(tmp_path):
    """One tile of 100 MiB is read between pairs of small ones, with room for it and one of them.
    LRU loads it 10 times, and the best choice once."""
    sizes = [100] + [1] * 20
    order = [tile for pair in range(10) for tile in (0, 2 * pair + 1, 2 * pair + 2)]
    simulate(tmp_path / "lru.csv", sizes, order, 101, oldest)
    simulate(tmp_path / "best.csv", sizes, order, 101, max)
    assert why(tmp_path / "lru.csv")["floor_ms"] <= why(tmp_path / "best.csv")["makespan_ms"] == 50
    assert stats(tmp_path / "lru.csv")["totals"]["bytes_above_optimal"] == 900 * MIB
