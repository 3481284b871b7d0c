"""What `stats --tile` says of one tile, and what counts as a write to it."""

import pytest

from pictures import still
from support import stats, tilereel, trace


def history(run, tile):
    return stats(run, "--tile", tile)["tile"]["events"]


def test_a_release_ends_a_copy(tmp_path):
    log = tmp_path / "run.csv"
    log.write_text("time,event,node,matrix,x,y\n1,register,r0n0,A,0,0\n2,load,r1n0,A,0,0\n"
                   "3,release,r0n0,A,0,0\n4,unregister,,A,0,0\n")
    assert [(event["time_ms"], event["event"], event["node"]) for event in history(log, "A:0,0")
            if event["time_ms"] >= 3] == [(3, "released", "r0n0"), (4, "released", "r1n0"),
                                          (4, "unregistered", None)]


def test_history_gives_the_state_after_the_last_task():
    """Each rank unregisters the tile at its own time."""
    holders = set()
    for event in history(trace("mpi-1.4"), "A:0,1"):
        if event["event"] in ("at home", "resident"):
            holders.add(event["node"])
        elif event["event"] in ("evicted", "invalidated", "released"):
            holders.remove(event["node"])
        elif event["event"] == "unregistered":
            break
    assert event["event"] == "unregistered" and holders == set()
    assert ",A,0,1," not in tilereel("state", trace("mpi-1.4"), "--csv", "--at",
                                     f"{event['time_ms'] - 0.001}ms").stdout


@pytest.mark.parametrize("kind, writes", [("write", True), ("reduce", False), ("scratch", False)])
def test_numbers_history_and_picture_agree_on_a_write(tmp_path, kind, writes):
    run = tmp_path / "run.csv"
    run.write_text("time,event,node,matrix,x,y,kind,end\n0,task,gpu0,,,,,0.5\n"
                   "1,load,gpu0,A,0,0\n2,evict,gpu0,A,0,0\n"
                   f"3,task,gpu0,A,0,0,{kind},4\n5,load,gpu0,A,0,0\n6,task,gpu0,A,0,0,,7\n")
    assert stats(run)["nodes"][0]["avoidable_reloads"] == (0 if writes else 1)
    assert any(event["event"] == "written" for event in history(run, "A:0,0")) == writes
    picture = still(tmp_path, "render", run, "--view", "order", "--hide", "legend",
                    "--color=heat=#ff00ff #ff00ff")
    assert (picture == (255, 0, 255)).all(2).any() == writes
