"""tilereel's check of itself: each law is broken on purpose."""

import json

import pytest

from fxt import READ, Recording
from pictures import still
from support import refusal, stats, tilereel


def tile_leaves_a_node_that_lacks_it():
    run = Recording(gpus=2)
    for x in range(3):
        run.load(run.register("A", (x, 0)), source=2)
    run.task()
    return [run]


def task_reads_what_never_came():
    run = Recording()
    run.use(run.register("A", (0, 0)))
    run.task((run.register("A", (1, 0), home=-1), READ))
    return [run]


def tile_arrives_with_no_load():
    run = Recording()
    tile = run.register("A", (0, 0))
    run.emit(0x5184, tile, 1)
    run.task((tile, READ))
    return [run]


def message_to_oneself_that_nobody_receives():
    recordings = [Recording(gpus=0), Recording(gpus=0)]
    for rank, run in enumerate(recordings):
        run.join(rank, 2)
        tile = run.register("A", (rank, 0))
        run.task((tile, READ), node=0)
        run.send(tile, 1, 3 + rank)
    recordings[1].emit(0x5184, tile, 0)
    return recordings


def planned_part_of_an_unknown_whole():
    run = Recording()
    run.use(run.register("A", (0, 0)))
    part = run.register("B", (0, 0), size=4, description="v4")
    run.owner(part, 0)
    run.use(part)
    return [run]


RESIDENCY = {"evictions", "invalidations", "reloads", "avoidable_reloads", "wasted_prefetches"}
PEAKS = {"peak_tiles", "peak_bytes"}
OPTIMUM = {"optimal_loads", "compulsory_loads", "order_loads", "choice_loads"}
LOADS = {"loads", "loaded_bytes", "sent_bytes"}
CASES = [
    (tile_leaves_a_node_that_lacks_it, 1, 3, (9, "r0n2", "A:0,0"), RESIDENCY | PEAKS),
    (task_reads_what_never_came, 2, 1, (19, "r0n1", "A:1,0"), RESIDENCY | PEAKS | OPTIMUM),
    (tile_arrives_with_no_load, 3, 1, (None, "r0n1", None), OPTIMUM),
    (message_to_oneself_that_nobody_receives, 4, 1, (11, "r1n0", "A:1,0"), LOADS | OPTIMUM),
    (planned_part_of_an_unknown_whole, 5, 1, (18, "r0n0", "B:0,0"), PEAKS | OPTIMUM)]


def saved(recordings, folder):
    folder.mkdir()
    for rank, recording in enumerate(recordings):
        recording.write(folder / f"rank{rank}")
    return folder


@pytest.mark.parametrize("make, law, count, place, unknown", CASES)
def test_a_broken_law_is_reported_once_and_its_figures_are_unknown(tmp_path, make, law, count,
                                                                   place, unknown):
    path = saved(make(), tmp_path / "run")
    result = tilereel("stats", path, "--json")
    found = json.loads(result.stdout)
    [failure] = found["failed_laws"]
    first, tile = failure["first"], failure["first"]["tile"]
    assert (failure["law"], failure["count"]) == (law, count)
    assert (first["time_ms"], first["node"], tile and "{matrix}:{x},{y}".format(**tile)) == place
    assert result.stderr.count("law ") == 1 and f"law {law} (" in result.stderr
    assert f"fails {count} time" in result.stderr

    [node] = [node for node in found["nodes"] if node["id"] == place[1]]
    assert {key for key in RESIDENCY | PEAKS | OPTIMUM | LOADS if node[key] is None} >= unknown
    assert node["tasks"] is not None and (law == 4 or node["loads"] is not None)
    assert all(link["from"] != link["to"] for link in found["links"])

    tilereel("export", path, "-o", tmp_path / "run.csv")
    assert {**stats(tmp_path / "run.csv"), "format": "FxT"} == found


def test_other_nodes_keep_their_figures_but_totals_do_not(tmp_path):
    path = saved(task_reads_what_never_came(), tmp_path / "run")
    assert stats(path)["nodes"][0]["peak_tiles"] == 1
    assert "Law 2 fails" in tilereel("stats", path).stdout
    runs = json.loads(tilereel("compare", path, path, "--json").stdout)["runs"]
    assert runs[0]["totals"]["evictions"] is None and runs[0]["totals"]["loads"] == 1


def test_a_frame_shows_no_count_that_is_unknown(tmp_path):
    path = saved(task_reads_what_never_came(), tmp_path / "run")
    drawn = still(tmp_path, "render", path)
    assert (drawn == still(tmp_path, "render", path, "--hide", "gauges")).all()


def test_no_view_judges_evictions_that_a_law_puts_in_doubt(tmp_path):
    path = saved(task_reads_what_never_came(), tmp_path / "run")
    assert "evictions cannot be judged" in refusal("render", path, "--view", "next-use", "-o",
                                                   tmp_path / "a.png")


def test_a_log_need_not_say_that_tiles_start_in_ram(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text("time,event,node,matrix,x,y,from\n0,load,gpu0,A,0,0,ram\n1,task,gpu0,A,0,0\n"
                    "2,task,ram,A,1,0\n")
    assert stats(path)["failed_laws"] == []
    path.write_text(path.read_text() + "3,task,gpu0,A,1,0\n")
    assert [law["law"] for law in stats(path)["failed_laws"]] == [2]
