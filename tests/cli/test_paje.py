"""StarPU's paje.trace, whole, varied and damaged."""

import csv
import json
import lzma
import random
import re
import shutil

import pytest

from paje import (CONTAINERS, DATA, DEFINITIONS, EVENTS, PAJE, TASKS, TYPES, handle, header,
                  records, task, write)
from support import refusal, stats, tilereel, trace

GPU = {"name": "GPU 0", "tasks": 2, "loads": 3, "loaded_bytes": 768, "evictions": 1, "reloads": 1,
       "avoidable_reloads": 1, "peak_tiles": 2, "optimal_loads": 2, "wait_ms": 2.5}


def read(path):
    result = tilereel("stats", path, "--json")
    return json.loads(result.stdout), result.stderr.splitlines()


def shapes(found):
    return [(m["name"], m["columns"], m["rows"], m["tiles"]) for m in found["matrices"]]


def links(found):
    return [(k["from"], k["to"], k["transfers"], k["bytes"]) for k in found["links"]]


def check_whole(found):
    assert {key: found["nodes"][1][key] for key in GPU} == GPU
    assert found["window"] == {"from_ms": 4, "to_ms": 11}
    assert shapes(found) == [("A", 2, 2, 3)]
    assert links(found) == [("r0n0", "r0n1", 3, 768), ("r0n1", "r0n0", 1, 256)]


def without(pattern, text=PAJE):
    return re.sub(rf"(?m)^{pattern}.*\n", "", text)


def line_of(text, start):
    return 1 + next(i for i, line in enumerate(text.splitlines()) if line.startswith(start))


def shuffled():
    lines = (CONTAINERS + EVENTS).splitlines(keepends=True)
    random.Random(1).shuffle(lines)
    return header() + TYPES + "".join(lines)


def renumbered_with_fields_reversed():
    definitions = {100 - number: " ".join([text.split()[0], *reversed(text.split()[1:])])
                   for number, text in DEFINITIONS.items()}
    body = TYPES + CONTAINERS + EVENTS
    lines = [re.findall(r'"[^"]*"|\S+', line) for line in body.splitlines()]
    return header(definitions) + "".join(
        "\t".join([str(100 - int(words[0])), *reversed(words[1:])]) + "\n" for words in lines)


def with_old_field_names():
    definitions = {number: text.replace("StartContainer", "SourceContainer")
                   .replace("EndContainer", "DestContainer")
                   .replace("Value Alias Type", "Value Alias EntityType")
                   .replace("Type Alias Type", "Type Alias ContainerType")
                   for number, text in DEFINITIONS.items()}
    return header(definitions) + TYPES + CONTAINERS + EVENTS


def with_handles_on_copies_only():
    """As StarPU 1.3 writes links."""
    return re.sub(r"(?m)^24 (\S+) F p 256 mm(\d) com_(\d) (\w+) .*",
                  lambda m: f"22 {m[1]} DCo mm{1 - int(m[2])} 0 {m[4]} {m[3]} 256 mm{m[2]}\n"
                            f"18 {m[1]} F p 256 mm{m[2]} com_{m[3]}", PAJE)


SAME_RUN = {
    "plain": PAJE,
    "crlf": PAJE.replace("\n", "\r\n"),
    "cr": PAJE.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + PAJE,
    "no last line end": PAJE.rstrip(),
    "comments and blanks": "# a run\n\n" + PAJE.replace("\n", "  # so\n\n  "),
    "decimal commas": re.sub(r"(\d)\.(\d)", r"\1,\2", PAJE),
    "exponents": PAJE.replace(" 11.0 ", " 1.1e1 "),
    "containers by name": header() + TYPES + CONTAINERS + EVENTS.replace("mm", "MEMMANAGER"),
    "one key for every link": re.sub(r"com_\d", "k", PAJE),
    "events backwards": header() + TYPES + CONTAINERS + "\n".join(EVENTS.splitlines()[::-1]) + "\n",
    "renumbered": renumbered_with_fields_reversed(),
    "old field names": with_old_field_names(),
    "1.3 links": with_handles_on_copies_only(),
    "no task states": without("[12]0 [49].0", PAJE.replace('10 5.0 w0 WS "I"', "")
                              .replace('10 1.5 w0 WS "Fi"', "")),
    "work stealing": PAJE + "18 4.0 WSL p 0 w0 steal_0\n19 4.0 WSL p 0 w0 steal_0\n",
}


@pytest.mark.parametrize("name", SAME_RUN)
def test_one_run_however_it_is_written(tmp_path, name):
    found, warnings = read(write(tmp_path, SAME_RUN[name]))
    if name == "no task states":
        assert found["nodes"][1]["wait_ms"] is None
        found["nodes"][1]["wait_ms"] = GPU["wait_ms"]
    check_whole(found)
    assert warnings == []


def test_shuffled_lines_name_containers_before_their_creation(tmp_path):
    found, warnings = read(write(tmp_path, shuffled()))
    check_whole(found)
    assert len(warnings) == 1 and "has not been created" in warnings[0]


def test_memory_node_that_is_never_created(tmp_path):
    text = without("7 0 m[mn]1")
    found, warnings = read(write(tmp_path, text))
    check_whole(found)
    assert len(warnings) == 1
    assert f"line {line_of(text, '7 0 t9')}: names a container" in warnings[0]
    assert "(11 times)" in warnings[0]


def test_each_kind_of_fault_is_one_warning_with_its_first_line(tmp_path):
    text = PAJE + "99 1 x\n98 1 x\n9 soon SI mm0 c0\n9 1 SI\n9 1 SI\n9 1 SI\n18 9 F p 8 mm0 k\n"
    found, warnings = read(write(tmp_path, text))
    check_whole(found)
    last = PAJE.count("\n")
    assert [re.search(r"line (\d+): .*\((\d+) time", line).groups() for line in warnings] == [
        (str(last + 1), "2"), (str(last + 3), "1"), (str(last + 4), "3"), (str(last + 7), "1")]


def test_surplus_word_after_a_whole_value(tmp_path):
    text = PAJE.replace('5.0 w0 WS "I"', '5.0 w0 WS "I" 7').replace("SI mm1 a0", "SI mm1 a0 7")
    found, warnings = read(write(tmp_path, text))
    check_whole(found)
    assert len(warnings) == 1 and "more values" in warnings[0]


def test_kernel_named_twice_without_its_job_is_one_task(tmp_path):
    """As StarPU writes with an old libpoti. The second potrf takes no time."""
    text = re.sub(r"(?m)^20 (.*) \d$", r"10 \1", PAJE).replace(
        '10 5.0 w0 WS "I"', '10 5.0 w0 WS "potrf"\n' * 2 + '10 5.0 w0 WS "I"')
    found = stats(write(tmp_path, text, tasks=None), "--states")["states"]
    assert {state["name"]: state["count"] for state in found if state["type"] == "Task"} == {
        "potrf": 2, "trsm": 1}


def test_tasks_of_a_run_with_an_old_libpoti():
    assert stats(trace("paje-starpu-poti-2018"))["totals"]["tasks"] == 240


@pytest.mark.parametrize("containers", ["", "7 0 p P 0 program\n", CONTAINERS], ids=range(3))
def test_header_alone_is_refused(tmp_path, containers):
    line = refusal("stats", write(tmp_path, header() + TYPES + containers))
    assert "this StarPU trace has no events" in line


def test_tile_of_no_size_has_its_home(tmp_path):
    assert stats(write(tmp_path, data=without("Size", DATA)))["nodes"][0]["peak_tiles"] == 3


def test_residency_at_a_moment(tmp_path):
    table = tilereel("state", write(tmp_path), "--at", "7.6ms", "--csv").stdout
    assert sorted(table.splitlines()[1:]) == [
        "r0n0,A,0,0,owner", "r0n0,A,1,0,shared", "r0n0,A,1,1,owner", "r0n1,A,1,0,shared"]


def test_link_that_never_ends_is_counted_once(tmp_path):
    """starpu_fxt_tool starts such a link again at time 0."""
    text = PAJE + ('22 11.5 DCo mm1 0 c0 5 256 mm0\n24 11.5 F p 256 mm0 com_5 c0 "A" 1 1\n'
                   '24 0.0 F p 256 mm0 com_5 c0 "A" 1 1\n')
    found, warnings = read(write(tmp_path, text))
    assert links(found)[0] == ("r0n0", "r0n1", 4, 1024)
    assert warnings == []


def test_without_memory_states(tmp_path):
    found, warnings = read(write(tmp_path, without(r"(22|9 \S+ S[IOS])")))
    gpu = found["nodes"][1]
    assert (gpu["loads"], gpu["evictions"], gpu["reloads"]) == (3, None, None)
    assert len(warnings) == 1 and "-memory-states" in warnings[0]


def test_without_links_nothing_is_called_0(tmp_path):
    found, warnings = read(write(tmp_path, without("(19|22|24) ")))
    gpu = found["nodes"][1]
    assert (gpu["tasks"], gpu["loads"], gpu["evictions"]) == (2, None, None)
    assert len(warnings) == 1 and "-no-bus" in warnings[0]


def test_without_registrations_a_write_back_stays_with_its_tile(tmp_path):
    text = without(r"9 \S+ (un)?register")
    found, warnings = read(write(tmp_path, text))
    check_whole(found)
    assert len(warnings) == 1 and "-no-events" in warnings[0]
    found, _ = read(write(tmp_path, text, DATA + records(handle("a0", "0 0", "B"))))
    assert shapes(found) == [("A", 2, 2, 3), ("B", 1, 1, 1)]
    assert found["nodes"][1]["evictions"] == 1


def test_without_the_records_links_and_states_serve(tmp_path):
    found, warnings = read(write(tmp_path, data=None, tasks=None))
    gpu = found["nodes"][1]
    assert (gpu["tasks"], gpu["evictions"], gpu["reloads"], gpu["optimal_loads"]) == (2, 1, 1, None)
    assert shapes(found) == [("A", 2, 1, 2)]
    assert len(warnings) == 1 and "data.rec" in warnings[0] and "tasks.rec" in warnings[0]


def test_links_that_all_say_0_0_give_no_coordinates(tmp_path):
    found, _ = read(write(tmp_path, PAJE.replace('"A" 1 0', '"A" 0 0'), data=None))
    assert [(m["name"], m["tiles"], m["inferred"]) for m in found["matrices"]] == [("A", 2, True)]


def test_unnamed_tiles_with_no_home_are_kept(tmp_path):
    shutil.copy(trace("paje-1.3") / "paje.trace.xz", tmp_path)
    found, whole = stats(tmp_path), stats(trace("paje-1.3"))
    assert [matrix["tiles"] for matrix in found["matrices"]] == [100]
    for key in "evictions", "reloads", "peak_tiles":
        assert [node[key] for node in found["nodes"]] == [node[key] for node in whole["nodes"]]


def test_records_of_another_run_are_not_believed(tmp_path):
    found, warnings = read(write(tmp_path, data=re.sub(r"(Handle: .)0", r"\g<1>8", DATA),
                                 tasks=records(task("gemm", 20, 21, "a0", "R"))))
    assert (found["tasks"], found["nodes"][1]["optimal_loads"]) == (2, None)
    assert shapes(found) == [("A", 2, 1, 2)]
    assert "lacks 2 of the run's 2 tasks" in warnings[0]
    assert "none of the run's handles" in warnings[1]


def test_records_cut_between_two_are_noticed(tmp_path):
    found, warnings = read(write(tmp_path, data=DATA[:DATA.rindex("Handle")],
                                 tasks=TASKS[:TASKS.index("Name: trsm")]))
    assert (found["tasks"], found["nodes"][1]["optimal_loads"]) == (2, None)
    assert "lacks 1 of the run's 2 tasks" in warnings[0]
    assert "lacks 1 of the run's 3 handles" in warnings[1]


def test_records_are_found_beside_a_named_file_or_under_any_name(tmp_path):
    check_whole(stats(write(tmp_path) / "paje.trace"))
    check_whole(stats(*(path.rename(tmp_path / str(i))
                        for i, path in enumerate(sorted(tmp_path.iterdir())))))


def test_clutter_in_the_folder(tmp_path):
    (write(tmp_path) / "tasks2.rec").write_text(TASKS)
    (tmp_path / "job.log").write_text("JobId: 7\nStartTime: 10:30\n")
    check_whole(stats(tmp_path))


def test_standard_input():
    found = json.loads(tilereel("stats", "-", "--json", input=PAJE).stdout)
    assert found["nodes"][1]["evictions"] == 1


def test_two_paje_files_are_two_runs(tmp_path):
    (write(tmp_path) / "other.trace").write_text(PAJE)
    message = tilereel("stats", tmp_path, status=1).stderr
    assert "other.trace" in message and "paje.trace" in message


@pytest.mark.parametrize("stop", ["24 8.0", " mm0 com_4"])
def test_cut_file_is_incomplete_and_its_figures_stop_there(tmp_path, stop):
    found, warnings = read(write(tmp_path, PAJE[:PAJE.index(stop)]))
    assert (found["tasks"], found["nodes"][1]["loads"], found["nodes"][1]["reloads"]) == (1, 2, 0)
    assert len(warnings) == 1 and "incomplete" in warnings[0]


def test_stopped_recording_is_not_incomplete(tmp_path):
    text = PAJE[:PAJE.index("9 12.1")] + '9 12 prog_event p "stop_profiling"\n'
    found, warnings = read(write(tmp_path, text))
    assert warnings == [] and "cover the recorded part" in found["notes"][0]


def test_task_that_starts_as_its_tile_is_unregistered(tmp_path):
    text = PAJE + '20 12.3 w0 WS "last" 3\n10 12.3 w0 WS "I"\n'
    tasks = TASKS + records(task("last", 12.3, 12.3, "c0", "R"))
    found, _ = read(write(tmp_path, text, tasks=tasks))
    assert (found["tasks"], shapes(found)) == (3, [("A", 2, 2, 3)])


def test_parallel_task_counts_once(tmp_path):
    text = PAJE + '7 0 w1 W t9 CUDA0_1\n20 4.5 w1 WS "potrf" 1\n10 5.0 w1 WS "I"\n'
    tasks = records(task("potrf", 4.5, 5, "a0", "RW", WorkerId=1),
                    task("trsm", 9, 11, "a0 b0", "R R"))
    found, warnings = read(write(tmp_path, text, tasks=tasks))
    assert (found["tasks"], found["nodes"][1]["optimal_loads"], warnings) == (2, 2, [])


def test_rank_prefixes_and_a_missing_rank(tmp_path):
    def on_rank(rank):
        return re.sub(r"\b(p|m[mn]\d|t9|w0|MEM\w+|CUDA0_0)\b", rf"{rank}_\1", CONTAINERS + EVENTS)
    found, warnings = read(write(tmp_path, header() + TYPES + on_rank(2) + on_rank(0), None, None))
    assert [(node["id"], node["name"], node["loads"]) for node in found["nodes"]] == [
        ("r0n0", "rank 0 RAM", 1), ("r0n1", "rank 0 GPU 0", 3), ("r1n0", "rank 1 RAM", None),
        ("r2n0", "rank 2 RAM", 1), ("r2n1", "rank 2 GPU 0", 3)]
    assert "rank 1 of 3 is missing" in warnings[0] and "loads are too few" in warnings[1]


@pytest.mark.parametrize("text, words", [
    (header(), "no event"),
    (PAJE.replace("% Key string\n", ""), "lacks the field Key"),
    (PAJE + "9 1 SI mm64 a0\n", "64 nodes"),
    (PAJE + "9 1 SI 4096_mm0 a0\n", "4096 ranks"),
    (PAJE + "9 1e12 SI mm0 a0\n", "more than a year"),
    (PAJE + "x" * (2 << 20), "is longer than"),
    (PAJE.replace("24 7.0", "\0" * 6), f"line {line_of(PAJE, '24 7.0')}: holds a NUL"),
], ids=lambda value: value if len(value) < 30 else "")
def test_refusals(tmp_path, text, words):
    message = tilereel("stats", write(tmp_path, text), status=1).stderr
    assert words in message and message.count("\n") == 1


@pytest.mark.parametrize("paje, fxt", [("paje-1.3", "disk-1.3"), ("paje-dev", "cholesky-darts"),
                                       ("paje-mpi", "mpi-1.4"), ("paje-phases", "phases")])
def test_same_figures_as_the_fxt_file(paje, fxt):
    found, expected = stats(trace(paje)), {**stats(trace(fxt)), "format": "Paje"}
    # A Paje file has a message's times to about 0.1 µs.
    for link in expected["links"]:
        for key in "busy_ms", "bytes_per_second":
            link[key] = pytest.approx(link[key], rel=1e-3)
    # It does not say which of RAM's workers evicts, so their time cannot be divided as finely.
    if paje == "paje-1.3":
        assert found["nodes"][0]["time_ms"]["making_room"] is None
        for run in found, expected:
            del run["worst"]["waits"]
            for activity in "computing", "loading", "making_room", "idle", "floor":
                del run["totals"][f"{activity}_ms"]
            for node in run["nodes"]:
                del node["time_ms"], node["time_is_estimate"], node["evicting_ms"]
                del node["allocating_ms"]
    # Nor which of RAM's threads allocates. Here that takes a fraction of a millisecond.
    if paje == "paje-mpi":
        for key in "making_room", "idle":
            expected["totals"][f"{key}_ms"] = pytest.approx(expected["totals"][f"{key}_ms"], abs=1)
        for node in expected["nodes"]:
            for key in "making_room", "idle":
                node["time_ms"][key] = pytest.approx(node["time_ms"][key], abs=0.25)
            node["allocating_ms"] = 0
            node["memory_use"] = pytest.approx(node["memory_use"], abs=1e-5)
    assert found == expected


@pytest.mark.parametrize("folder", ["paje-unknown-container", "paje-oddities", "paje-starpu-2015",
                                    "paje-starpu-2014-unsorted"])
def test_files_that_other_tools_refuse(folder):
    paths = sorted(trace(folder).glob("*.trace"))
    assert paths
    for path in paths:
        found, warnings = read(path)
        assert found["nodes"][0]["id"] == "r0n0"
        assert len([line for line in warnings if ": line " in line]) <= 1
        assert not any("incomplete" in line for line in warnings)


def test_kernel_totals_are_those_of_the_tasks():
    """Against tasks.rec, which the totals do not come from when it is out of reach."""
    durations = {}
    for record in lzma.open(trace("paje-phases") / "tasks.rec.xz", "rt").read().split("\n\n"):
        fields = dict(re.findall(r"(\w+): (.*)", record))
        if "WorkerId" in fields:
            durations.setdefault(fields["Name"], []).append(
                float(fields["EndTime"]) - float(fields["StartTime"]))
    text = lzma.open(trace("paje-phases") / "paje.trace.xz", "rt").read()
    table = tilereel("stats", "-", "--states", "--csv", input=text).stdout
    rows = csv.DictReader(table.splitlines())
    assert {row["Name"]: (int(row["Count"]), float(row["Duration"]))
            for row in rows if row["Type"] == "Task"} == {
        name: (len(spans), pytest.approx(sum(spans))) for name, spans in durations.items()}
