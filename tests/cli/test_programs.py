"""The ways in which real programs use StarPU, in FxT files made for the purpose. Recorded runs of
each way are checked by test_truth.py; these are the variants that nobody recorded."""

import csv
import itertools
import random

import pytest

from fxt import COMMUTE, CPU, CUDA, READ, REDUCE, SCRATCH, THREAD, WRITE, Recording, text
from support import stats, tilereel, trace


@pytest.fixture
def save(tmp_path):
    def write(*recordings):
        for rank, recording in enumerate(recordings):
            recording.write(tmp_path / f"rank{rank}")
        return tmp_path
    return write


def lawful(path):
    found = stats(path)
    assert found["warnings"] == [] and found["failed_laws"] == []
    return found


def shapes(found):
    return [(matrix["columns"], matrix["rows"], matrix["tiles"]) for matrix in found["matrices"]]


def links(found):
    return {(link["from"], link["to"]): link["transfers"] for link in found["links"]}


def resident(path, when):
    table = tilereel("state", path, "--at", when, "--csv").stdout
    return [(row["node"], int(row["x"]), int(row["y"]))
            for row in csv.DictReader(table.splitlines())]


def ranks(count, gpus=0):
    recordings = [Recording(gpus) for _ in range(count)]
    for rank, recording in enumerate(recordings):
        recording.join(rank, count)
    return recordings


def test_a_paused_recording_gets_a_note_and_no_advice():
    result = tilereel("stats", trace("chameleon-potrf-warmup"))
    assert result.stderr == ""
    assert "the figures cover the recorded part" in result.stdout
    assert "--no-transpose" in result.stdout and "remove" not in result.stdout


def test_the_note_says_how_much_of_the_makespan_is_pauses():
    """The markers are at 1360.3 and 1877.5 ms, and at 2040.7 and 2557.9 ms."""
    assert "includes 1.03 s of pauses" in stats(trace("chameleon-potrf-repeated"))["notes"][0]


def test_a_run_that_was_never_recorded_says_so_and_nothing_else(tmp_path):
    result = tilereel("render", trace("chameleon-untraced"), "-o", tmp_path / "x.png", status=1)
    assert "--trace" in result.stderr and "STARPU_FXT_EVENTS" not in result.stderr


def test_a_tile_that_lives_through_a_pause_is_where_it_is_next_seen(save):
    run = Recording()
    moved, idle = run.use(run.register("A", (0, 0))), run.register("A", (1, 0))
    run.pause()
    run.resume()
    run.load(moved, source=1, node=0)  # so the GPU wrote it during the pause
    resumed = run.time // 10**6 - 5
    run.task((moved, READ), (idle, READ), node=0)
    path = save(run)
    assert resident(path, f"{resumed}ms") == [("r0n0", 1, 0), ("r0n1", 0, 0)]
    ram = lawful(path)["nodes"][0]
    assert (ram["evictions"], ram["invalidations"], ram["peak_tiles"]) == (0, 0, 2)


def test_an_event_just_before_the_marker_belongs_after_it(save):
    run = Recording()
    run.pause()
    tile = run.register("A", (0, 0), home=-1)
    run.emit(0x5133, 0, 1, 256, 1, 0, tile)
    run.time -= 999_000
    run.resume()
    run.emit(0x5184, tile, 1)
    run.task((tile, READ))
    assert lawful(save(run))["nodes"][0]["peak_tiles"] == 1


def test_a_task_ends_with_the_recording(save):
    run = Recording()
    run.use(run.register("A", (0, 0)))
    run.events.pop()  # its end
    run.pause()
    run.time += 10**9
    run.register("B", (0, 0))
    assert lawful(save(run))["makespan_ms"] == 3


def test_flat_tiles_are_another_matrix_and_edge_tiles_are_not(save):
    """As QR registers them when first used: T's tiles between A's."""
    run = Recording()
    for row, column in itertools.product(range(3), range(2)):
        width = 5 if column == 1 else 8
        run.use(run.chameleon_tile((row, column), (3 if row == 2 else 8, width)))
        if column <= row:
            run.use(run.chameleon_tile((row, column), (2, width)))
    found = lawful(save(run))
    assert shapes(found) == [(3, 2, 6), (3, 2, 5)]
    assert all(matrix["transposed"] for matrix in found["matrices"])


def test_matrices_are_told_apart_on_ranks_that_lack_some(save):
    """A is a lower triangle, B one column and C 4 by 4, on 2 by 2 ranks. All are registered in the
    pause, where tags are lost, and each rank sends its first tile of each to the next rank."""
    recordings = ranks(4)
    places = {0: [(m, n) for m in range(4) for n in range(m + 1)], 16: [(m, 0) for m in range(4)],
              20: list(itertools.product(range(4), repeat=2))}
    firsts = {}
    for run in recordings:
        run.pause()
    for base, (m, n) in ((base, at) for base in places for at in places[base]):
        owner = 2 * (m % 2) + n % 2
        firsts.setdefault((owner, base), []).append(((m, n), base + m + 4 * n,
                                                     recordings[owner].chameleon_tile((m, n))))
    for run in recordings:
        run.time = 10**8
        run.resume()
    for (owner, _), tiles in firsts.items():
        at, tag, handle = tiles[0]
        recordings[owner].task(*((tile, READ) for _, _, tile in tiles), node=0)
        recordings[owner].send(handle, (owner + 1) % 4, tag)
        other = recordings[(owner + 1) % 4]
        copy = other.chameleon_tile(at, home=-1)
        other.share(copy, tag, owner)
        other.receive(copy, owner, tag)
    assert shapes(lawful(save(*recordings))) == [(4, 4, 10), (4, 1, 4), (4, 4, 16)]


def test_workspaces_are_told_apart_by_their_tags_whatever_the_order_on_each_rank(save):
    """Two matrices of tiles that are alike, as QR's TS and TT, registered when first used."""
    recordings = ranks(2)
    places = list(itertools.product(range(2), range(4), range(4)))
    random.Random(1).shuffle(places)
    for matrix, m, n in places:
        run = recordings[m % 2]
        tile = run.chameleon_tile((m, n), (2, 8))
        run.share(tile, 16 * matrix + m + 4 * n, m % 2)
        run.task((tile, WRITE), node=0, name=f"kernel{matrix}")
    path = save(*recordings)
    assert shapes(lawful(path)) == [(4, 4, 16)] * 2
    for matrix in "M1", "M2":
        assert len({event["task"] for m, n in ((0, 0), (1, 2), (3, 3), (2, 1)) for event in stats(
            path, "--tile", f"{matrix}:{m},{n}")["tile"]["events"] if event["task"]}) == 1


def test_a_message_that_comes_before_its_tag_leaves_no_tile_of_its_own(save):
    sender, receiver = ranks(2)
    tile = sender.register("A", (0, 0))
    sender.share(tile, 7, 0)
    sender.send(tile, 1, 7)
    receiver.time = sender.time
    receiver.receive(receiver.register(), 0, 7)
    copy = receiver.register("A", (0, 0), home=-1)
    receiver.share(copy, 7, 0)
    receiver.owner(copy, 0)
    receiver.task((copy, READ), node=0)
    found = lawful(save(sender, receiver))
    assert (shapes(found), found["nodes"][1]["peak_bytes"]) == ([(1, 1, 1)], 256)


def test_handles_of_different_sizes_are_never_one_tile(save):
    sender, receiver = ranks(2)
    tile, other = sender.register("A", (0, 0)), receiver.register("A", (0, 0), size=512)
    sender.task((tile, READ | WRITE), node=0)
    receiver.task((other, READ | WRITE), node=0)
    found = stats(save(sender, receiver))
    assert (len(found["matrices"]), [node["peak_bytes"] for node in found["nodes"]]) == (
        2, [256, 512])


def test_a_recursive_task_only_submits_others(save):
    """It lists an operand that it never fetches, and is recorded twice."""
    run = Recording()
    tile = run.register("A", (0, 0))
    for _ in range(2):
        run.emit(0x5102, 90, 0, 1, 1)
        run.emit(0x511B, 90, tile, 256, READ)
        run.emit(0x5189, 90, 1, 0)
        run.emit(0x5103, 90)
    run.task((tile, READ), name="control_sync_jobids")
    run.use(tile)
    assert lawful(save(run))["tasks"] == 1


def test_copies_find_their_owner_where_messages_name_no_handle(save):
    """As in StarPU 1.3. Rank 0 registers two matrices in the pause, and sends a tile of each."""
    owner, other = ranks(2)
    owner.pause()
    tiles = [owner.chameleon_tile((m, 0)) for _ in range(2) for m in range(2)]
    owner.resume()
    owner.task(*((tile, READ) for tile in tiles), node=0)
    other.time = owner.time
    for tag in (3, 1):
        owner.emit(0x5205, 1, tag, 512, 0, THREAD)
        copy = other.chameleon_tile((1, 0), home=-1)
        other.share(copy, tag, 0)
        other.owner(copy, 0)
        other.emit(0x521B, 0, tag, 0, THREAD)
        other.task((copy, READ), node=0)
    path = save(owner, other)
    assert shapes(lawful(path)) == [(2, 1, 2), (2, 1, 2)]
    assert "r1n0,M2,1,0,shared" in tilereel("state", path, "--at", "task:2", "--csv").stdout


def test_a_whole_that_is_partitioned_twice_keeps_its_tiles(save):
    run = Recording()
    whole = run.register("A", shape=(8, 16))
    for _ in range(2):
        parts = [run.use(run.register()) for _ in range(2)]
        for part in parts:
            run.task((part, READ | WRITE), node=0)
            run.invalid(part, 1)
        for part in parts:
            run.unregister(part)
    run.unregister(whole)
    found = lawful(save(run))
    assert shapes(found) == [(2, 1, 2)]
    assert [(node["loads"], node["peak_bytes"]) for node in found["nodes"]] == [(0, 512), (4, 512)]


def test_a_transfer_of_a_whole_is_one_load_even_for_the_optimum():
    gpu = stats(trace("partition-after-use"))["nodes"][1]
    assert (gpu["loads"], gpu["optimal_loads"], gpu["compulsory_loads"]) == (1, 1, 1)


def test_shadows_count_once(save):
    run = Recording()
    run.register("x", shape=(34,))
    for _ in range(3):
        run.use(run.register(shape=(14,)))
    found = lawful(save(run))
    assert shapes(found) == [(3, 1, 3)]
    assert found["nodes"][0]["peak_bytes"] == 34 * 4


def test_the_parts_of_a_temporary_whole(save):
    run = Recording()
    whole = run.register(shape=(16,), home=-1)
    parts = [run.register(shape=(8,), home=-1) for _ in range(2)]
    run.task((whole, WRITE), node=0)
    for part in parts:
        run.owner(part, 0)
    run.invalid(whole, 0)
    for handle in (*map(run.use, parts), whole):
        run.unregister(handle)
    found = lawful(save(run))
    assert shapes(found) == [(2, 1, 2)]
    assert found["nodes"][0]["peak_bytes"] == 64


def test_scratch_is_no_tile_but_its_task_is_work(save):
    run = Recording()
    scratch, tile = run.register("work"), run.register("A", (0, 0))
    run.task((scratch, SCRATCH))
    start = run.events[-3][0]
    run.load(tile)
    run.task((tile, READ), (scratch, SCRATCH))
    found = lawful(save(run))
    assert [matrix["name"] for matrix in found["matrices"]] == ["A"]
    assert found["window"]["from_ms"] == start / 10**6


def test_a_reduction_into_an_empty_tile_leaves_no_buffer(save):
    run = Recording()
    total = run.register(home=-1)
    run.task((total, REDUCE))
    buffer = run.register(home=1)
    run.load(buffer, source=1, node=0)
    run.task((total, WRITE), (buffer, READ), node=0, name="data_cpy")
    found = lawful(save(run))
    assert shapes(found) == [(1, 1, 1)]
    assert (links(found), found["nodes"][1]["peak_tiles"]) == ({("r0n1", "r0n0"): 1}, 0)


def test_a_private_partial_sum_is_no_copy(save):
    owner, helper = ranks(2)
    total, share = owner.register("sum", (0, 0)), helper.register("sum", (0, 0), home=-1)
    owner.share(total, 5, 0)
    helper.share(share, 5, 0)
    helper.owner(share, 0)
    helper.task((share, READ | WRITE | COMMUTE), node=0)
    helper.send(share, 0, 5)
    buffer = owner.register(home=-1)
    owner.receive(buffer, 1, 5)
    owner.task((total, READ | WRITE | COMMUTE), (buffer, READ), node=0,
               name="redux_prio_tree_redux_cl")
    found = lawful(save(owner, helper))
    assert (shapes(found), links(found)) == ([(1, 1, 1)], {("r1n0", "r0n0"): 1})
    assert found["nodes"][1]["peak_tiles"] == 0


def test_the_program_writes_a_tile():
    life = stats(trace("host-writes"), "--tile", "A:0,0")["tile"]["events"]
    assert [(event["event"], event["node"]) for event in life
            if event["task"] == "the program"] == [("written", "r0n0")]


def test_an_operand_that_stays_in_ram_is_read_there():
    life = stats(trace("operand-in-ram"), "--tile", "pivots:1,0")["tile"]["events"]
    assert [event["node"] for event in life if event["event"] == "read"] == ["r0n0", "r0n0"]


def test_a_message_from_one_gpu_to_another(save):
    sender, receiver = ranks(2, gpus=1)
    tile, copy = sender.register("A", (0, 0)), receiver.register("A", (0, 0), home=-1)
    sender.share(tile, 7, 0)
    receiver.share(copy, 7, 0)
    sender.load(tile)
    sender.task((tile, READ | WRITE))
    sender.send(tile, 1, 7)
    receiver.time = sender.time
    receiver.receive(copy, 0, 7, node=1)
    receiver.task((copy, READ))
    assert links(lawful(save(sender, receiver))) == {("r0n0", "r0n1"): 1, ("r0n1", "r1n1"): 1}


def test_peers_in_a_sub_communicator_are_found_by_their_tags(save):
    """The communicators are {0, 2} and {1, 3}, and in each, rank 0 sends to rank 1."""
    recordings = ranks(4)
    for first in (0, 1):
        sender, receiver = recordings[first], recordings[first + 2]
        tile, copy = sender.register("A", (first, 0)), receiver.register("A", (first, 0), home=-1)
        sender.send(tile, 1, 40 + first)
        receiver.receive(copy, 0, 40 + first)
    assert links(lawful(save(*recordings))) == {("r0n0", "r2n0"): 1, ("r1n0", "r3n0"): 1}


def test_sub_communicators_with_the_same_tags_are_a_warning():
    """A ring over all four ranks, and pairs (0, 2) and (1, 3) with three messages out, one back."""
    found = stats(trace("sub-communicator"))
    ring = {(f"r{rank}n0", f"r{(rank + 1) % 4}n0"): 1 for rank in range(4)}
    assert links(found) == {**ring, ("r0n0", "r2n0"): 3, ("r1n0", "r3n0"): 3, ("r2n0", "r0n0"): 1,
                            ("r3n0", "r1n0"): 1}
    assert "sub-communicators" in found["warnings"][0]


def names(save, nodes_first, workers, nodes_after=(), old=False):
    run = Recording(gpus=None)
    for node in nodes_first:
        run.emit(0x5122, node, THREAD)
    for number, (kind, node) in enumerate(workers):
        run.emit(0x5100, kind, number, 0, node, 0, 0, THREAD + number)
    for node in nodes_after:
        run.emit(0x5122, node, THREAD)
    run.emit(0x517C, 0x5000, 256, *([] if old else [-1]), 0, *text("M8x8x4"))
    found = stats(save(run))
    return ([node["name"] for node in found["nodes"]],
            [worker["name"] for worker in found["workers"]])


def test_sycl_device(save):
    assert names(save, (0, 1), [(0x108, 1), (CPU, 0)]) == (["RAM", "GPU 0"], ["SYCL0", "CPU0"])


def test_cuda_worker_alone(save):
    assert names(save, (0, 1), [(CUDA, 1)]) == (["RAM", "GPU 0"], ["CUDA0_0"])
    assert names(save, (0, 1), [(0x102, 1)], old=True) == (["RAM", "GPU 0"], ["CUDA0_0"])
    assert names(save, (0, 1), [(0x102, 1)]) == (["RAM", "GPU 0"], ["OpenCL0"])


def test_numa_node_without_workers_is_no_disk(save):
    assert names(save, (0, 1), [(CPU, 0)], nodes_after=(2,))[0] == ["RAM 0", "RAM 1", "Disk"]
