"""Matrices recovered from what programs really register, in FxT files made for the purpose."""

import csv
import itertools

import pytest

from fxt import READ, WRITE, Recording
from support import stats, tilereel


@pytest.fixture
def run():
    return Recording()


@pytest.fixture
def shapes(run, tmp_path):
    def read(*flags):
        return [(matrix["name"], matrix["columns"], matrix["rows"], matrix["tiles"])
                for matrix in stats(run.write(tmp_path / "run"), *flags)["matrices"]]
    return read


@pytest.fixture
def on_gpu(run, tmp_path):
    """The tiles that are on the GPU at the end."""
    def read(*flags):
        table = tilereel("state", run.write(tmp_path / "run"), "--at", "100%", "--nodes", "gpu",
                         "--csv", *flags).stdout
        return [(row["matrix"], int(row["x"]), int(row["y"]))
                for row in csv.DictReader(table.splitlines())]
    return read


def grid(columns, rows):
    return list(itertools.product(range(columns), range(rows)))


def test_first_coordinate_is_the_column(run, shapes, on_gpu):
    tiles = {at: run.register("A", at) for at in grid(3, 2)}
    run.use(tiles[2, 1])
    assert shapes() == [("A", 3, 2, 6)]
    assert on_gpu() == [("A", 2, 1)]


def test_partition_in_two_levels(run, shapes, on_gpu):
    run.register("A", shape=(16, 24))
    for _ in range(3):
        run.register(shape=(16, 8))
    tiles = {at: run.register() for at in grid(3, 2)}
    run.use(tiles[2, 0])
    assert shapes() == [("A", 3, 2, 6)]
    assert on_gpu() == [("A", 2, 0)]


def test_partition_by_rows_first_with_unequal_tiles(run, shapes, on_gpu):
    heights, widths = (8, 8, 3), (8, 5)
    run.register("A", shape=(19, 13))
    for height in heights:
        run.register(shape=(height, 13))
    tiles = {(x, y): run.register(shape=(height, width))
             for y, height in enumerate(heights) for x, width in enumerate(widths)}
    run.use(tiles[0, 2])
    assert shapes() == [("A", 2, 3, 6)]
    assert on_gpu() == [("A", 0, 2)]


def test_partitioned_vector(run, shapes, on_gpu):
    run.register("x", shape=(40,))
    run.use([run.register(shape=(10,)) for _ in range(4)][3])
    assert shapes() == [("x", 4, 1, 4)]
    assert on_gpu() == [("x", 3, 0)]


def test_large_handle_that_a_task_uses_is_not_a_parent(run, shapes):
    run.use(run.register("big", shape=(8, 16)))
    for x in range(2):
        run.use(run.register("A", (x, 0)))
    assert shapes() == [("big", 1, 1, 1), ("A", 2, 1, 2)]


def test_no_names_or_coordinates_gives_a_block_that_grid_corrects(run, shapes, on_gpu):
    run.use([run.register() for _ in range(12)][7])
    assert shapes() == [("data", 4, 3, 12)]
    assert shapes("--grid", "6x2", "--rename", "data=A") == [("A", 6, 2, 12)]
    assert on_gpu("--grid", "6x2") == [("data", 1, 1)]
    assert shapes("--grid", "3x2") == [("data", 3, 2, 6), ("data#2", 3, 2, 6)]


def test_coordinates_in_names(run, shapes, on_gpu):
    tiles = {(x, y): run.register(f"A({y},{x})") for x, y in grid(3, 2)}
    run.use(tiles[2, 1])
    assert shapes() == [("A", 3, 2, 6)]
    assert on_gpu() == [("A", 2, 1)]


def test_one_dimension(run, shapes, on_gpu):
    run.use([run.register("v", (x,), shape=(8,)) for x in range(5)][4])
    assert shapes() == [("v", 5, 1, 5)]
    assert on_gpu() == [("v", 4, 0)]


@pytest.mark.parametrize("rest, names", [((), ["T[0]", "T[1]"]),
                                         ((4, 9), ["T[0,4,9]", "T[1,4,9]"])])
def test_further_dimensions_are_slices(run, shapes, on_gpu, rest, names):
    tiles = {(x, y, z): run.register("T", (x, y, z, *rest)) for z in (0, 1) for x, y in grid(3, 2)}
    run.use(tiles[2, 0, 1])
    assert shapes() == [(name, 3, 2, 6) for name in names]
    assert on_gpu() == [(names[1], 2, 0)]


def test_triangle_keeps_its_gaps(run, shapes):
    for x, y in grid(4, 4):
        if x <= y:
            run.register("L", (x, y))
    assert shapes() == [("L", 4, 4, 10)]


def test_sparse_coordinates_are_packed_and_still_reported_as_given(run, shapes, on_gpu):
    for at in [(0, 0), (960, 0), (1_999_999_999, 960)]:
        tile = run.register("S", at)
    run.use(tile)
    assert shapes() == [("S", 3, 2, 3)]
    assert on_gpu() == [("S", 1_999_999_999, 960)]


@pytest.mark.parametrize("at", [(1_296_987_776, 32_765), (5, -2_056_366_464), (2**31 - 1, 0)])
def test_bits_of_an_address_are_no_coordinates(run, shapes, tmp_path, at):
    for _ in range(4):
        run.use(run.register("weight", at))
    for x in range(3):
        run.use(run.register("A", (x, 0)))
    assert shapes() == [("weight", 2, 2, 4), ("A", 3, 1, 3)]
    assert any("4 handles, such as" in note for note in stats(tmp_path / "run")["notes"])


@pytest.mark.parametrize("exists", [lambda x, y: x <= y, lambda x, y: x >= y, lambda x, y: True],
                         ids=["lower", "upper", "full"])
def test_tags_that_hold_a_grid(run, shapes, on_gpu, exists):
    """The tag is a matrix's own number, and then column * rows + row. Owners are on a 2x2 grid."""
    tiles = {(x, y): run.register() for x, y in grid(6, 6) if exists(x, y)}
    for (x, y), tile in tiles.items():
        run.share(tile, (3 << 24) + 6 * x + y, 2 * (y % 2) + x % 2)
    place = (1, 4) if exists(1, 4) else (4, 1)
    run.use(tiles[place])
    assert shapes() == [("M1", 6, 6, len(tiles))]
    assert on_gpu() == [("M1", *place)]


def test_tags_that_only_count_give_no_grid(run, tmp_path):
    for tag in range(12):
        run.share(run.use(run.register()), tag, 0)
    [matrix] = stats(run.write(tmp_path / "run"))["matrices"]
    assert matrix["grid_from"] == "registration order"


def test_unnamed_tiles_are_grouped_by_their_place_among_the_operands(run, shapes):
    for _ in range(9):
        source, middle, result = (run.register() for _ in range(3))
        run.task((source, READ), (middle, WRITE), node=0, name="up")
        run.task((middle, READ), (result, WRITE), node=0, name="down")
    assert shapes() == [(name, 3, 3, 9) for name in ("up input", "up output", "down output")]


def test_negative_coordinates(run, shapes, on_gpu):
    tiles = {(x, y): run.register("halo", (x - 1, y - 1)) for x, y in grid(3, 4)}
    run.use(tiles[0, 0])
    assert shapes() == [("halo", 3, 4, 12)]
    assert on_gpu() == [("halo", -1, -1)]


def test_unnamed_twins_registered_in_turn(run, shapes, on_gpu):
    tiles = {(at, matrix): run.register(at=at) for at in grid(2, 2) for matrix in range(3)}
    run.use(tiles[(1, 0), 1])
    assert shapes() == [(f"M{n}", 2, 2, 4) for n in (1, 2, 3)]
    assert on_gpu() == [("M2", 1, 0)]


def test_runtime_buffer_is_no_tile(run, shapes):
    run.use(run.register("A", (0, 0)))
    run.register(home=-1)
    assert shapes() == [("A", 1, 1, 1)]


def test_unequal_tiles_count_their_own_bytes(run, tmp_path):
    for x, size in enumerate((1000, 24)):
        tile = run.register("A", (x, 0), size=size)
        run.load(tile)
        run.task((tile, READ))
    gpu = stats(run.write(tmp_path / "run"))["nodes"][1]
    assert (gpu["loaded_bytes"], gpu["peak_bytes"], gpu["optimal_is_approximate"]) == (
        1024, 1024, True)


def test_eviction_invalidation_and_reloads(run, tmp_path):
    tile = run.use(run.register("A", (0, 0)))
    run.evict(tile)
    run.use(tile)  # an avoidable reload
    run.evict(tile)
    run.task((tile, READ | WRITE), node=0)
    run.use(tile)  # a reload that the write made necessary
    run.emit(0x5182, tile, 1)
    run.task((tile, WRITE), node=0)
    run.use(tile)  # no reload: the copy was invalidated
    gpu = stats(run.write(tmp_path / "run"))["nodes"][1]
    assert [gpu[key] for key in ("loads", "evictions", "invalidations", "reloads",
                                 "avoidable_reloads")] == [4, 2, 1, 2, 1]


@pytest.mark.parametrize("name, shown, cell", [
    ("exactly8", "exactly8", None),
    ("é€😀 ÿ", "é€😀 ÿ", None),
    ('a,"b";c', 'a,"b";c', None),
    ("%s%n</script>", "%s%n</script>", None),
    ("=1+1", "=1+1", "'=1+1"),
    ("\x1b[2Jx\ny\u202e", "\ufffd[2Jx\ufffdy\ufffd", None),
    (b"caf\xe9", "caf\ufffd", None),
    ("é" * 400, "é" * 100, None),
])
def test_names_stay_harmless_text(run, shapes, on_gpu, tmp_path, name, shown, cell):
    run.use(run.register(name, (0, 0)))
    assert shapes() == [(shown, 1, 1, 1)]
    assert on_gpu() == [(cell or shown, 0, 0)]
    assert shown in tilereel("stats", tmp_path / "run").stdout
