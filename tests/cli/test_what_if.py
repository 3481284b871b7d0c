"""`--policy` and `--room`, against the separate replays of hindsight.json and against real runs.
tests/unit/test_simulation.c tries them on random programs."""

import json
import subprocess

import pytest

from support import SHARED, THOROUGH, hindsight, need, refusal, stats, tilereel, trace, why

SMALL = trace("log-version-3") / "run.csv"


def gpu_loads(run):
    return sum(node["loads"] for node in run["nodes"] if node["kind"] == "GPU")


@pytest.mark.parametrize("name", ["versus-dmdas", "gemm", *(
    ["versus-darts", "versus-eager", "versus-lws", "cholesky-dmdas"] if THOROUGH else [])])
def test_loads_of_each_policy(name):
    policies = ["optimal", "lru", "fifo"]
    runs = json.loads(tilereel("compare", trace(name), "--json",
                               *(f"--policy={policy}" for policy in policies)).stdout)["runs"]
    for policy, run in zip(policies, runs, strict=True):
        loads = {node["id"]: node["loads"] for node in run["nodes"]}
        assert run["label"] == f"simulated {policy}" and run["failed_laws"] == []
        for expected in hindsight(name):
            assert loads[expected["id"]] == expected[f"{policy}_loads"]


@pytest.mark.parametrize("name", ["disk-1.3", "chameleon-geqrf", "chameleon-potrf-mpi",
                                  "host-writes-evicted", "partition-evicted", "operand-in-ram",
                                  "reduction"])
def test_real_programs_reach_their_optimum_and_obey_the_laws(name):
    recorded, ideal = stats(trace(name)), stats(trace(name), "--policy", "optimal")
    kind = "GPU" if "GPU" in {node["kind"] for node in ideal["nodes"] if node["tasks"]} else "RAM"
    loads = [(node["loads"], real["optimal_loads"])
             for node, real in zip(ideal["nodes"], recorded["nodes"]) if node["kind"] == kind]
    assert loads and all(found == optimal for found, optimal in loads)
    assert ideal["failed_laws"] == [] and ideal["tasks"] == recorded["tasks"]


@pytest.mark.parametrize("scheduler", ["eager", "lws", "dmdas"])
def test_the_starpu_policy_foretells_other_memory_sizes(scheduler):
    campaign = SHARED / "campaign"
    if not campaign.exists():
        pytest.skip("the campaign is not shipped, and is not in ../shared")
    for tiles, mebibytes in (27, 100), (54, 220), (90, 320):
        simulated = stats(campaign / f"{scheduler}-n16-m150", "--room", f"{tiles}tiles")
        real = stats(campaign / f"{scheduler}-n16-m{mebibytes}")
        assert simulated["simulated"] == f"starpu policy, room for {tiles} tiles"
        assert gpu_loads(simulated) == pytest.approx(gpu_loads(real), rel=0.2)
        assert simulated["makespan_ms"] == pytest.approx(real["makespan_ms"], rel=0.12)


def test_a_changed_tile_is_written_back_before_it_goes(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text(SMALL.read_text().replace("read,t1", "read write,t1"))
    run = stats(path, "--policy", "lru")
    assert [(link["from"], link["transfers"]) for link in run["links"]] == [
        ("r0n0", 5), ("r0n1", 1)]


def test_a_tile_that_the_task_is_to_write_is_no_better_victim(tmp_path):
    """With room for two, the second task needs A:1,0 and A:2,0, so A:0,0 has to go."""
    path = tmp_path / "run.csv"
    path.write_text("time,event,node,matrix,x,y,kind,task\n0,register,ram,A,0,0\n"
                    "0,register,ram,A,2,0\n1,task,gpu0,A,0,0\n2,task,gpu0,,,,,t\n"
                    ",use,,A,1,0,write,t\n,use,,A,2,0,read,t\n3,task,gpu0,A,0,0\n")
    counts = why(path, "--policy", "optimal", "--room", "2tiles")["eviction_counts"]
    assert (counts["forced"], counts["needless"]) == (1, 0)


def test_room_in_bytes_or_tiles_for_all_nodes_or_one():
    def peaks(*rooms):
        run = stats(trace("gemm"), "--policy", "lru", *(f"--room={room}" for room in rooms))
        return [node["peak_tiles"] for node in run["nodes"][1:]]
    assert peaks("36MiB") == [10, 10]  # a tile has 3.52 MiB
    assert peaks("5tiles", "gpu1=20tiles") == [5, 20]
    assert peaks("gpu1=20tiles", "5tiles") == [5, 20]


@pytest.mark.parametrize("command", [
    ["stats"], ["stats", "--json"], ["stats", "--csv"], ["stats", "--tile", "A:1,0"], ["why"],
    ["why", "--eviction", 1], ["state", "--at", "50%"], ["compare", "--policy", "recorded"]])
def test_every_report_says_that_it_is_simulated(command):
    result = tilereel(command[0], SMALL, *command[1:], "--policy", "fifo")
    assert "simulated" in (result.stdout + result.stderr).lower()


@pytest.mark.parametrize("flags", [[], ["--hide", "title,legend,clock,timeline"],
                                   ["--preset", "ieee-column"], ["--view", "breakdown"]])
def test_every_frame_says_so_whatever_is_hidden(tmp_path, flags):
    need("pdftotext")
    tilereel("render", SMALL, "--policy", "fifo", *flags, "-o", tmp_path / "still.pdf")
    assert b"simulated" in subprocess.check_output(["pdftotext", tmp_path / "still.pdf", "-"])


def test_a_simulated_run_stays_simulated_when_exported(tmp_path):
    run = stats(SMALL, "--policy", "optimal")
    assert stats(SMALL)["simulated"] is None
    tilereel("export", SMALL, "--policy", "optimal", "-o", tmp_path / "ideal.csv")
    assert stats(tmp_path / "ideal.csv") == run
    tilereel("export", SMALL, "--policy", "optimal", "-o", tmp_path / "ideal.trace")
    assert stats(tmp_path / "ideal.trace")["simulated"] == "optimal policy, room for 2 tiles"
    old = stats(trace("log-version-3") / "simulated.csv")
    assert (old["simulated"], old["makespan_ms"]) == ("my own policy", None)


@pytest.mark.parametrize("name, flags, status, cause", [
    ("gemm", ["--room", "2tiles"], 1, "needs 3 tiles at once; give at least 3tiles"),
    ("gemm", ["--room", "54"], 2, "54tiles"),
    ("gemm", ["--room", "ram=9tiles"], 2, "names no node that evicts"),
    ("gemm", ["--room", "9tiles", "--room", "20tiles"], 2, "twice for all nodes"),
    ("gemm", ["--policy", "belady"], 2, ": give optimal"),
    ("gemm", ["--policy", "lru", "--policy", "fifo"], 2, "`tilereel compare`"),
    ("gemm", ["--policy", "recorded", "--room", "9tiles"], 2, "--room is for a simulated run"),
    ("filtered", ["--policy", "lru"], 1, "give --room"),
    ("mpi-1.4", ["--room", "9tiles"], 1, "nothing can be evicted"),
    ("paje-simgrid-fox", ["--policy", "lru"], 1, "which tiles each task used"),
])
def test_refusals(name, flags, status, cause):
    assert cause in refusal("stats", trace(name), *flags, status=status)
