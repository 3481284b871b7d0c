"""The CSV event log: what its rows mean, how people save it, and what is refused."""

import csv
import gzip
import io
import random
import subprocess
import sys

import pytest

from support import ROOT, refusal, stats, tilereel, trace, traffic, why

HEADER = "time,event,node,matrix,x,y"
ROWS = ["0.5,load,gpu0,A,0,0", "1,load,ram,B,2,1", "1.5,load,gpu0,A,1,0",
        "1000.25,evict,gpu0,A,0,0", "1000.25,load,gpu0,A,1,1", "1200,evict,gpu0,A,1,0",
        "1200,load,gpu0,A,0,0"]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"


@pytest.fixture
def save(tmp_path):
    def save(content):
        path = tmp_path / "run.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
    return save


def resident(path, when):
    return tilereel("state", path, "--at", when, "--csv").stdout.splitlines()[1:]


def pick(items, *keys):
    return [tuple(item[key] for key in keys) for item in items]


def test_six_columns_are_enough(save):
    path = save(CLEAN)
    run = stats(path)
    assert pick(run["matrices"], "name", "columns", "rows", "tiles") == [("A", 2, 2, 3),
                                                                         ("B", 1, 1, 1)]
    assert pick(run["nodes"], "id", "name", "kind", "loads", "evictions", "reloads",
                "peak_tiles") == [("r0n0", "ram", "RAM", 1, 0, 0, 1),
                                  ("r0n1", "gpu0", "GPU", 4, 2, 1, 2)]
    assert run["window"] == {"from_ms": 0.5, "to_ms": 1200}
    assert resident(path, "1000.25ms") == ["r0n0,B,2,1,owner", "r0n1,A,1,0,owner",
                                           "r0n1,A,1,1,owner"]


def test_what_a_log_leaves_out_is_unknown(save):
    run = stats(save(CLEAN))
    assert (run["tasks"], run["moved_bytes"], run["worst"]["reloading"][0]["bytes"]) == (None,) * 3
    assert set(pick(run["nodes"], "loaded_bytes", "peak_bytes", "optimal_loads",
                    "avoidable_reloads", "wait_ms")) == {(None,) * 5}
    [warning] = run["warnings"]
    assert "bytes column" in warning and "task rows" in warning
    assert " 0 B" not in tilereel("stats", save(CLEAN)).stdout


def rewritten(change=lambda row: row, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(map(change, csv.reader(CLEAN.splitlines())))
    return text.getvalue()


def scaled(heading, factor):
    return rewritten(lambda row: [heading if row[0] == "time" else repr(float(row[0]) * factor),
                                  *row[1:]])


def shuffled(seed):
    return "\n".join([HEADER, *random.Random(seed).sample(ROWS, len(ROWS))]) + "\n"


SAVED = {
    "columns reversed": rewritten(lambda row: row[::-1]),
    "capitals": CLEAN.replace(HEADER, HEADER.title()).replace("load", "LOAD"),
    "a node spelt two ways": CLEAN.replace("evict,gpu0", "evict,GPU 0"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "semicolons and points": CLEAN.replace(",", ";"),
    "quoted decimal commas": rewritten(lambda row: [row[0].replace(".", ","), *row[1:]]),
    "tabs": CLEAN.replace(",", "\t"),
    "quotes": rewritten(quoting=csv.QUOTE_ALL),
    "padded": CLEAN.replace(",", " ,  "),
    "byte-order mark": "\ufeff" + rewritten(quoting=csv.QUOTE_ALL),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,,,\n"),
    "title": 'sep=,\nThe "LRU" run; time, in ms\n\n' + CLEAN,
    "comments": "# " + CLEAN.replace("\n1,", "\n# warm now\n#9,load,gpu0,A,7,7\n1,"),
    "two files joined": CLEAN.replace("\n1.5", f"\n{HEADER}\n1.5"),
    "data frame": rewritten(lambda row: ["", *row] if row[0] == "time" else
                            ["7", *row[:4], row[4] + ".0", row[5] + ".0"]),
    "seconds": scaled("Time (s)", 1e-3),
    "microseconds": scaled("time_us", 1e3),
    "exponents": CLEAN.replace("1200", "1.2E+03"),
    "packed": gzip.compress(CLEAN.encode()),
    **{f"shuffled {seed}": shuffled(seed) for seed in range(6)},
}


@pytest.mark.parametrize("way", SAVED)
def test_is_read_as_people_save_it(save, way):
    assert stats(save(SAVED[way])) == stats(save(CLEAN))


@pytest.mark.parametrize("row, cause", [
    ("2,evict,gpu0,A,5,5", "cannot evict A:5,5, which is not resident on gpu0"),
    ("2,evict,ram,A,0,0", "not resident on ram"),
    ("0.25,evict,gpu0,A,0,0", "not resident on gpu0 at 0.25 ms"),
    ("2,lod,gpu0,A,5,5", 'event is "lod", but must be one of: load, evict'),
    ("soon,load,gpu0,A,5,5", 'time is "soon"'),
    ("nan,load,gpu0,A,5,5", 'time is "nan"'),
    ("#N/A,load,gpu0,A,5,5", 'time is "#N/A"'),
    ('"1,5",load,gpu0,A,5,5', "one decimal mark"),
    ("1,5,load,gpu0,A,5,5", "has 7 cells, but the header has 6"),
    ("99999999999999999999999,load,gpu0,A,5,5", "less than 126 years"),
    ("99999999999,load,gpu0,A,5,5", "more than a year after line 2"),
    ("2,load,gpu0,A,5.5,5", 'x is "5.5", but must be a whole number'),
    ("2,load,gpu0,A,1.000,5", "no thousands separator"),
    ("2,load,gpu0,A,5,3000000000", "from -2000000000 to 2000000000"),
    ("2,load,gpu0,A,5", "has no y"),
    ("2,load,gpu0,,,", "has no matrix"),
    ("2,load,,A,5,5", "has no node"),
    ('2,load,gpu0,"A,5,5', "quotation mark"),
    ("2,wait,gpu0", 'needs the column "end"'),
    ("2,load,gpu0,\0,5,5", "NUL"),
    pytest.param("2,load,gpu0," + "A" * 2**21 + ",5,5", "the limit", id="long"),
])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_impossible_row_is_reported_with_its_line(save, row, cause, line_end):
    path = save(line_end.join([HEADER, *ROWS[:2], "", row, *ROWS[2:], ""]))
    result = tilereel("stats", path, status=1)
    [message] = result.stderr.splitlines()
    assert f"{path}: line 5: " in message and cause in message


@pytest.mark.parametrize("content, cause", [
    (HEADER + "\n", "no event"),
    (CLEAN.replace("time", "time (cycles)"), "line 1: the column \"time (cycles)\" has no unit"),
    (CLEAN.replace("matrix", "node"), "two columns are named node"),
    (CLEAN.replace("event", "action"), 'needs the column "event"'),
    (CLEAN.encode("utf-16"), "save it as CSV in UTF-8"),
    (HEADER + '\n999,load,a,A,0,0\n"1,500",load,a,A,1,0\n', "line 3: the ',' in the time could"),
    ("time;event;node;matrix;x;y\n999;load;a;A;0;0\n1.500;load;a;A;1;0\n", "line 3: the '.'"),
    (HEADER + ",end\n5,load,a,A,0,0,2\n", "line 2: ends before it starts"),
    (HEADER + ",task\n5,task,a,,,,t\n5,use,,A,0,0,u\n", "line 3: no task row"),
    (HEADER + ",task\n5,task,a,,,,t\n6,task,a,,,,t\n", "line 3: line 2 has the same task"),
    (HEADER + "\n5,register,,A,0,0\n4,load,a,A,0,0\n", "line 3: A:0,0 is not registered until"),
    (HEADER + "\n5,unregister,,A,0,0\n6,load,a,A,0,0\n", "line 3: A:0,0 has been unregistered"),
    (HEADER + "\n0,load,r5000n0,A,0,0\n", "must be below 4096"),
    (HEADER + ",value\n0,teleport,a,A,0,0,\n0,version,,,,,5\n", "line 3: the log is of version 5"),
])
def test_a_refusal_names_its_cause(save, content, cause):
    [message] = tilereel("stats", save(content), status=1).stderr.splitlines()
    assert cause in message


@pytest.mark.parametrize("content, loads, warning", [
    (CLEAN + "1300,load,gpu0,A,0,0\n", 5, "line 9: the tile is resident on that node already"),
    (CLEAN + "1300,load,gp", 4, "incomplete: the file is cut in line 9"),
    (CLEAN + "0,start\n", 4, "incomplete: it has a start row and no stop row"),
    (CLEAN + "1300,load,gpu0,a,0,0\n", 5, "only in letter case"),
    (CLEAN.replace(",y\n", ",y,byte\n"), 4, 'the nearest is "bytes"'),
    (CLEAN.replace(",y\n", ",y,bytes\n") + "1300,load,gpu0,A,9,9,64\n", 5, "line 2: the load has"),
])
def test_a_doubt_is_a_warning(save, content, loads, warning):
    run = stats(save(content))
    assert run["nodes"][1]["loads"] == loads
    assert [text for text in run["warnings"] if warning in text]


def test_nodes_are_numbered_by_kind_and_name(save):
    names = ["ssd", "gpu10", "cache", "rank 1 cuda 0", "gpu2", "host", "r0n1", "Rank 1"]
    run = stats(save(HEADER + "".join(f"\n0,load,{name},A,0,0" for name in names)))
    assert pick(run["nodes"], "id", "name", "kind") == [
        ("r0n0", "host", "RAM"), ("r0n1", "rank 0 Node 1", "Node"), ("r0n2", "gpu2", "GPU"),
        ("r0n3", "gpu10", "GPU"), ("r0n4", "cache", "Node"), ("r0n5", "ssd", "Disk"),
        ("r1n0", "Rank 1", "RAM"), ("r1n1", "rank 1 cuda 0", "GPU")]


def test_an_accent_may_be_written_either_way(save):
    run = stats(save(HEADER + "\n0,load,m\u00e9m,\u00c9,0,0\n1,evict,me\u0301m,E\u0301,0,0\n"))
    assert pick(run["nodes"], "name", "evictions") == [("m\u00e9m", 1)]


def test_a_clock_from_1970_keeps_its_nanoseconds(save):
    run = stats(save("time_ns,event,node,matrix,x,y\n1798000000000000001,load,a,A,0,0\n"
                     "1798000000000000004,evict,a,A,0,0\n"))
    assert run["window"] == {"from_ms": 0, "to_ms": 3e-6}
    assert "1798000000000.000001 ms" in run["notes"][0]


def test_a_log_with_one_instant_keeps_its_order(save):
    rows = [f"0,{event},a,A,{x},0" for x in (0, 1, 0) for event in ("load", "evict")]
    run = stats(save("\n".join([HEADER, *rows])))
    assert pick(run["nodes"], "loads", "reloads", "peak_tiles") == [(3, 1, 1)]


def test_the_order_column_settles_ties(save):
    run = stats(save(HEADER + ",order\n0,load,a,A,0,0,1\n1,evict,a,A,0,0,3\n1,load,a,A,1,0,2\n"))
    assert run["nodes"][0]["peak_tiles"] == 2


def test_messages_need_no_tiles(save):
    run = stats(save("time,event,node,from,bytes\n0,load,rank 1,rank 0,1KiB\n"
                     "1,load,rank 1,rank 0,8\n"))
    assert traffic(run) == [{"from": "r0n0", "to": "r1n0", "transfers": 2, "bytes": 1032}]
    assert (run["matrices"], run["nodes"][1]["evictions"], run["warnings"]) == ([], None, [])


def test_version_1_opens_whole():
    path = trace("log-version-1")
    run = stats(path, "--states")
    assert (run["tasks"], run["window"]) == (2, {"from_ms": 2, "to_ms": 8})
    assert pick(run["matrices"], "name", "tiles", "grid_from") == [
        ("=A", 2, "coordinates"), ("P", 1, "partitioning"), ("N", 1, "names"),
        ("O", 1, "registration order"), ("C", 1, "--grid")]
    assert pick(run["nodes"], "name", "kind", "loads", "loaded_bytes", "prefetches", "evictions",
                "invalidations", "avoidable_reloads", "peak_bytes", "optimal_loads") == [
        ("Host", "RAM", 0, 0, 0, 0, 1, 0, 1000, 0),
        ("rank 0 GPU 3", "GPU", 3, 4000, 1, 1, 0, 1, 3000, 1),
        ("rank 0 Disk", "Disk", 1, 1000, 0, 0, 0, 0, 1000, 0),
        ("Peer", "Node", 1, 64, 0, 0, 0, 0, 2000, 0),
        ("rank 2 RAM", "RAM", *[None] * 8)]
    assert pick(run["links"], "from", "to", "bytes") == [
        ("r0n0", "r0n1", 1000), ("r0n1", "r0n2", 1000), ("r0n2", "r0n1", 1000),
        ("r1n0", "r0n1", 2000), ("r2n0", "r1n0", 64)]
    assert pick(run["workers"], "name", "busy_ms", "wait_ms") == [("CUDA3", 3, 1),
                                                                  ("main", 0, 0.25)]
    assert run["worst"]["reported"] == [{"from_ms": 6, "to_ms": 7, "tool": "Scalasca", "rank": 1,
                                         "name": "Late sender", "duration_ms": 0.25}]
    assert run["states"] == [{"name": "Sleeping", "type": "Runtime", "count": 4,
                              "duration_ms": 1.5}]
    assert run["warnings"] == ["rank 2 is missing"]
    assert run["notes"][0].startswith("every word of version 1")
    assert resident(path, "5.2ms") == ["r0n2,'=A,0,0,owner", "r1n0,'=A,1,0,owner"]
    assert resident(path, "5.25ms")[0] == "r0n1,'=A,1,0,shared"
    assert resident(path, "9ms") == ["r0n1,'=A,1,0,owner"]


def test_version_2_opens_whole():
    path = trace("log-version-2")
    run = stats(path)
    assert run["window"] == {"from_ms": 1, "to_ms": 9}
    assert pick(run["matrices"], "name", "tiles", "grid_from", "transposed") == [
        ("A", 2, "partitioning", True), ("pivots", 1, "coordinates", False)]
    assert pick(run["nodes"][:2], "loads", "evictions", "reloads", "avoidable_reloads",
                "optimal_loads") == [(0, 0, 0, 0, 0), (2, 1, 1, 0, 2)]
    assert [(law["law"], law["count"], law["first"]["node"]) for law in run["failed_laws"]] == [
        (5, 3, "r0n2")]
    assert resident(path, "3ms").count("r0n1,A,1,0,shared") == 1


def test_version_4_opens_whole():
    path = trace("log-version-4") / "run.csv"
    run = stats(path)
    assert pick(run["matrices"], "name", "grid_from") == [("A", "MPI tags")]
    assert pick(run["nodes"][:3], "peak_bytes", "loads", "requested_evictions") == [
        (7000, 0, 0), (2000, 3, 1), (5000, 0, 0)]
    assert (run["nodes"][1]["allocating_ms"], run["nodes"][2]["optimal_loads"]) == (1, 0)
    assert pick(run["workers"][:2], "name", "busy_ms") == [("left", 3), ("right", 1)]
    assert [(law["law"], law["count"]) for law in run["failed_laws"]] == [(6, 2)]
    assert why(path)["graph"] == {"from": "trace", "dependencies": 3, "depth": 2}
    assert "migrated" in [row["event"] for row in stats(path, "--tile", "A:0,0")["tile"]["events"]]
    for name, window in (("0", (1, 6)), ("0.1", (5, 6)), ("0#2", (8, 9))):
        found = stats(path, f"--from=iteration:{name}", f"--to=iteration:{name}")["window"]
        assert tuple(found.values()) == window


@pytest.mark.parametrize("time", [0, 8])
def test_a_worker_joins_a_task_while_it_runs(save, time):
    path = save(f"time,event,node,end,task,worker\n1,task,cpu,3,t,a\n{time},join,cpu,,t,b\n")
    assert "line 3: the task runs from 1 ms to 3 ms" in refusal("stats", path)


def test_a_resize_of_a_tile_that_has_ended_gets_a_warning(save):
    path = save(HEADER + ",bytes\n0,load,gpu0,A,0,0,8\n1,unregister,,A,0,0\n2,resize,,A,0,0,9\n")
    assert "unregistered by then" in tilereel("stats", path).stderr


@pytest.mark.parametrize("left_out, kind", [((), "forced"), (("finish",), None),
                                            (("finish", "cut"), "needless")])
def test_finish_and_cut_bear_on_a_verdict(save, left_out, kind):
    """A:1,0 is evicted in the instant in which A:0,0 is used for the last time before the cut."""
    rows = (trace("log-version-4") / "run.csv").read_text().splitlines(keepends=True)
    path = save("".join(row for row in rows if row.split(",")[1] not in ("violation", *left_out)))
    assert [row["kind"] for row in why(path)["evictions"]] == [kind, "requested"]


@pytest.mark.parametrize("rows, cause", [
    ("0,load,gpu0,A,0,0,no,1\n0,carry,,A,1,0,,2", "line 3: no load row has this row's value"),
    ("0,load,gpu0,A,0,0,no,1\n1,load,gpu0,A,0,0,no,1\n0,carry,,A,1,0,,1", "several load rows"),
    ("0,load,gpu0,A,0,0,,1\n0,carry,,A,1,0,,1", "line 2: this load has carry rows; set its gain")])
def test_a_carried_tile_needs_its_one_load(save, rows, cause):
    assert cause in refusal("stats", save(f"{HEADER},gain,value\n{rows}\n"))


@pytest.mark.parametrize("room, loads", [(48, 48), (3, 2 * 4**3 + 4**2)])
def test_the_lru_example(room, loads):
    """With room for all, each tile is loaded once; with room for 3, only C's tile is reused."""
    log = subprocess.check_output([sys.executable, ROOT / "examples/lru.py", "--tiles", "4",
                                   "--room", str(room)], encoding="utf-8")
    result = tilereel("stats", "-", "--csv", input=log)
    [cache] = csv.DictReader(result.stdout.splitlines())
    assert result.stderr == ""
    assert [int(cache[key]) for key in ("tasks", "loads", "evictions", "peak_tiles",
                                        "optimal_loads")] == [64, loads, loads - room, room, loads]


def test_tile_on_many_nodes_has_one_copy_on_each(save):
    rows = [f"{time},{event},gpu{node},A,0,0"
            for time, event in enumerate(["load", "evict", "load"]) for node in range(30)]
    run = stats(save("\n".join([HEADER, *rows, "3,unregister,,A,0,0\n"])))
    assert pick(run["nodes"], "id", "loads", "reloads", "peak_tiles") == [
        (f"r0n{node}", 2, 1, 1) for node in range(30)]


@pytest.mark.parametrize("ordered", [True, False])
def test_tasks_of_one_instant_keep_their_order(save, ordered):
    """gpu1 writes the tile before gpu0 reads it, so one load serves both of gpu0's tasks."""
    rows = ["0,load,gpu1,A,0,0,", "1,task,gpu1,A,0,0,read write", "1,load,gpu0,A,0,0,",
            "1,task,gpu0,A,0,0,read", "2,task,gpu0,A,0,0,read"]
    if ordered:
        rows = [f"{row},{order}" for order, row in enumerate(rows)][::-1]
    run = stats(save("\n".join([HEADER + ",kind" + ",order" * ordered, *rows, ""])))
    assert pick(run["nodes"], "name", "loads", "optimal_loads", "compulsory_loads")[0] == (
        "gpu0", 1, 1, 1)


def test_order_sets_tasks_among_the_loads_and_evictions_of_one_instant(save, tmp_path):
    """A simulator with no clock: room for one tile, and tasks on A, B and A again."""
    steps = ["load A", "task A", "evict A", "load B", "task B", "evict B", "load A", "task A"]
    path = save("order,time,node,x,y,bytes,event,matrix\n" + "".join(
        f"{order},0,gpu0,0,0,8,{step.replace(' ', ',')}\n" for order, step in enumerate(steps)))
    tilereel("export", path, "-o", tmp_path / "again.csv")
    for run in (stats(path), stats(tmp_path / "again.csv")):
        assert run["warnings"] == []
        assert pick(run["nodes"], "loads", "optimal_loads", "compulsory_loads") == [(3, 3, 2)]


@pytest.mark.parametrize("word", ["NA", "None", "nan", "<NA>"])
def test_word_for_a_missing_value_is_an_empty_cell(save, word):
    whole = trace("log-version-3") / "run.csv"
    header, *rows = csv.reader(io.StringIO(whole.read_text()))
    text = io.StringIO()
    csv.writer(text).writerows([["", *header], *(
        [number, *(cell or word for cell in row + [""] * (len(header) - len(row)))]
        for number, row in enumerate([*rows, []]))])
    assert stats(save(text.getvalue())) == stats(whole)


def test_missing_value_is_no_node(save):
    run = stats(save(HEADER + ",from\n0,load,gpu0,A,0,0,ram\n1,load,gpu0,A,1,0,NA\n"))
    assert pick(run["nodes"], "name", "loads") == [("ram", 0), ("gpu0", 2)]
    assert 'line 2: node is "None"' in refusal("stats", save(HEADER + "\n0,load,None,A,0,0\n"))


def test_names_that_look_like_missing_values_stay_names(save, tmp_path):
    path = save(HEADER + ",end,name,bytes\n0,load,gpu0,NA,0,0,,,8\n1,task,gpu0,NA,0,0,2,None,\n")
    tilereel("export", path, "-o", tmp_path / "again.csv")
    for log in (path, tmp_path / "again.csv"):
        assert pick(stats(log)["matrices"], "name") == [("NA",)]
        assert pick(stats(log, "--states")["states"], "name") == [("None",)]


def test_whole_numbers_with_exponents(save):
    path = save(HEADER + "\n0,load,gpu0,A,1.25e+06,1e+05\n")
    assert resident(path, "0ms") == ["r0n0,A,1250000,100000,owner"]
    for cell in ("1.25e1", "1e-1", "1e99"):
        assert f'y is "{cell}"' in refusal("stats", save(HEADER + f"\n0,load,gpu0,A,0,{cell}\n"))


def test_matrices_past_the_limit_get_a_note_and_are_all_exported(save, tmp_path):
    path = save(HEADER + ",bytes\n" + "".join(f"{i},load,gpu0,B{i},7,9,8\n" for i in range(300)))
    run = stats(path)
    assert pick(run["matrices"], "name", "tiles") == [
        *((f"B{i}", 1) for i in range(256)), ("other data", 44)]
    [note] = run["notes"]
    assert "has 300 matrices, and the limit is 256" in note
    tilereel("export", path, "-o", tmp_path / "again.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "again.csv").read_text())))
    assert [(row["matrix"], row["x"], row["y"]) for row in rows if row["event"] == "load"] == [
        (f"B{i}", "7", "9") for i in range(300)]
    assert stats(tmp_path / "again.csv") == run


def test_headings_as_r_reads_them_back(save):
    run = stats(save('"","X","time..s.","event","node","matrix","x","y"\n'
                     '"1",1,2,"load","gpu0","A",0,0\n"2",2,3,"load","gpu0","A",0,1\n'))
    assert run["window"] == {"from_ms": 2000, "to_ms": 3000}
    assert pick(run["matrices"], "columns", "rows") == [(1, 2)]


def test_eviction_at_the_instant_of_its_task_asks_for_an_order(save):
    run = stats(save(HEADER + "\n0,load,gpu0,A,0,0\n1,task,gpu0,A,0,0\n1,evict,gpu0,A,0,0\n"))
    assert "add an order column" in run["warnings"][-1]


def test_reloads_at_the_instant_of_the_last_task_are_no_thrashing(save):
    rows = [f"0,{event},gpu0,A,0,0" for event in ["load", "task", "evict"] * 8]
    run = stats(save(HEADER + ",order\n" + "".join(f"{row},{i}\n" for i, row in enumerate(rows))))
    assert run["thrashing"] is None and run["nodes"][0]["reloads"] == 7


def test_a_heading_may_have_a_blank_for_its_underscore(tmp_path):
    (tmp_path / "run.csv").write_text("time,event,node,end,Iteration,Sub Iteration\n"
                                      "0,task,gpu0,10,0,0\n10,task,gpu0,30,0,1\n")
    assert stats(tmp_path / "run.csv", "--from", "iteration:0.1")["scope"]["from_ms"] == 10
