"""What the web page shows, against the recorded truth and what the commands print."""

import csv
import json
import re
from collections import Counter

import pytest
from PIL import ImageColor
from page import FOLLOW, everywhere
from pictures import ABSENT, GPUS, OWNER, SHARED, true_fills, write_log
from support import AWKWARD, stats, tilereel, trace, truth, why

RUN = "cholesky-dmdas"
DEAD = ImageColor.getrgb("#dccba4")


def table(*arguments):
    return list(csv.DictReader(tilereel(*arguments, "--csv").stdout.splitlines()))


def printed_rows(*arguments):
    """The rows of a table that a command prints, as lists of cells."""
    return [re.split(r"  +", line.strip()) for line in tilereel(*arguments).stdout.splitlines()]


def triangle(centres):
    return [(node, x, y) for node, x, y in centres if x <= y]


def fills_shown(page, columns=16, **options):
    shot, centres = page.grids(columns, **options)
    return {place: tuple(shot[centres[place][::-1]]) for place in triangle(centres)}


def counts_shown(page):
    """By panel, its numbers of loads, reloads and evictions."""
    return [{noun: int(count.replace(",", ""))
             for count, noun in re.findall(r"([\d,]+) ([a-z]+?)s?(?=\d|$)", text)}
            for text in page.texts("#run-panels .counts")]


@everywhere
def test_the_grids_have_the_true_state(page):
    page.make("render", trace(RUN), "--hide", "marks")
    for snapshot in truth(RUN)["reported"]["snapshots"][1::2]:
        page.go(f"#t={snapshot['time_ms']}ms")
        fills = fills_shown(page)
        assert fills == true_fills(snapshot, fills)


@everywhere
def test_every_form_of_moment_gives_what_state_prints(page):
    page.make("render", trace(RUN), "--hide", "marks")
    for when in ("512.25ms", "0.7s", "600000us", "6.5e2MS", "40%", "task:300", "worst"):
        page.go(f"#t={when}")
        held = {(int(row["node"][-1]), int(row["x"]), int(row["y"])):
                OWNER if row["state"] == "owner" else SHARED
                for row in table("state", trace(RUN), "--at", when)}
        assert {place: fill for place, fill in fills_shown(page).items() if fill != ABSENT} == held
        assert f"At {page.time():.12g} ms." in tilereel("state", trace(RUN), "--at", when).stdout
        assert page.text("#problem") == ""


def test_an_iteration_is_the_moment_that_state_takes_it_for(page):
    run = trace("chameleon-potrf-warmup")
    page.make("render", run, at="#t=iteration:3")
    assert f"At {page.time():.12g} ms." in tilereel("state", run, "--at", "iteration:3").stdout
    page.go("#t=iteration:999")
    refused = tilereel("state", run, "--at", "iteration:999", status=2).stderr
    assert page.text("#problem").rstrip(".") in refused


def test_the_overview_and_the_next_uses_agree_with_the_state(page):
    first = json.loads(tilereel("why", trace("gemm"), "--json").stdout)["evictions"][0]
    page.make("render", trace("gemm"), "--hide", "marks", "--matrix", "C",
              at=f"#t={first['time_ms']}ms&view=next-use&nodes={first['node']}")
    page.find(first["better_victim"])
    assert [row[1] for row in page.rows("#details") if row[0] == "GPU 0"] == ["only copy, dead"]
    assert page.canvases_with(DEAD) == [True]

    page.make("render", trace(RUN), "--hide", "marks", "--view", "overview", at="#t=50%")
    holders = {}
    for row in table("state", trace(RUN), "--at", "50%", "--nodes", "gpu"):
        holders.setdefault((0, int(row["x"]), int(row["y"])), []).append(int(row["node"][-1]) - 1)
    fills = fills_shown(page, fills=(ABSENT, *GPUS))
    for place, fill in fills.items():
        assert fill in [GPUS[gpu] for gpu in holders.get(place, [])] or (
            place not in holders and fill == ABSENT)


@pytest.mark.parametrize("flags", [[], ["--from", "500ms"], ["--region", "2-9,4-12"]], ids=str)
def test_counts_at_a_moment_are_those_of_stats(page, flags):
    page.make("render", trace(RUN), "--view", "loads", *flags, at="#t=700ms")
    nodes = stats(trace(RUN), "--to", "700ms", *flags)["nodes"]
    assert counts_shown(page) == [
        {noun: node[f"{noun}s"] for noun in ("load", "reload", "eviction") if node[f"{noun}s"]}
        for node in nodes]


def test_each_heatmap_gives_the_value_that_the_history_implies(page):
    page.make("render", trace(RUN), "--hide", "marks", "--nodes", "gpu1", at="#t=700ms")
    _, centres = page.grids(16)
    rows = [row for row in table("stats", trace(RUN), "--tile", "A:3,5")
            if row["node"] == "r0n2" and float(row["time_ms"]) <= 700]
    events = Counter(row["event"] for row in rows)
    signs = {"resident": -1, "evicted": 1, "invalidated": 1}
    resident = sum(signs.get(row["event"], 0) * float(row["time_ms"]) for row in rows)
    start = stats(trace(RUN))["window"]["from_ms"]
    assert events["resident"] == events["evicted"] + events["invalidated"]
    for view, value in (("loads", events["load"] + events["reload"]), ("reloads", events["reload"]),
                        ("evictions", events["evicted"]), ("age", "absent"),
                        ("presence", f"{100 * resident / (700 - start):.1f}%")):
        page.go(f"#t=700ms&view={view}&nodes=gpu1")
        page.browser.point(centres[0, 0, 15])
        page.browser.point(centres[0, 3, 5])
        assert re.match(rf"A:3,5 · GPU 1: [a-z ]+: {value} · ", page.text("#status")), view


@everywhere
def test_a_tile_has_its_totals_and_its_whole_history(page):
    page.make("render", trace(RUN), "--hide", "marks", at="#t=600ms")
    _, centres = page.grids(16)
    page.tap(centres[2, 3, 5])
    assert page.text("#details-name") == "A:3,5" and page.canvases_with(FOLLOW) == [True] * 3
    assert [row[3].split("/")[1] for row in page.rows("#details")] == ["0", "0", "9"]

    history = printed_rows("stats", trace(RUN), "--tile", "A:3,5")[2:]
    shown = [re.sub(r" \((harmless|needless|forced)\)", "", row)
             for row in page.texts(".history a")]
    assert shown == [" ".join(row) for row in history]
    verdicts = {f"{row['time_ms']} evicted from GPU {int(row['node'][-1]) - 1} ({row['kind']})"
                for row in table("why", trace(RUN)) if row["tile"] == "A:3,5"}
    assert verdicts == set(page.texts(".history .eviction"))

    last = max(i for i, row in enumerate(history) if row[1] == "evicted from GPU 1")
    page.tap(".history a", last)
    assert page.time() == float(history[last][0])
    assert page.rows("#details")[2][1] == "absent"
    assert page.text(".latest").startswith(history[last][0])


def test_a_chosen_tile_stays_the_same_tile_when_its_matrix_ends(page):
    first, second = (matrix["name"] for matrix in stats(trace("phases"))["matrices"][:2])
    page.make("render", trace("phases"), at=f"#t=0%&tile={first}:1,1")
    history = page.texts(".history a")
    page.press("End")
    assert page.text("#details-name") == f"{first}:1,1" and page.texts(".history a") == history
    page.find(f"{second}:1,1")
    assert page.text("#details-name") == f"{second}:1,1" and page.texts(".history a") != history


def test_links_have_the_very_digits_of_stats(page):
    run = trace("otf2-pdgemm-16")
    page.make("render", run, at="#t=100%")
    links = printed_rows("stats", run, "--links")[1:]
    assert len(links) == 32
    for (sender, receiver, transfers, sent, *_), true in zip(links, stats(run)["links"]):
        page.go(f"#t=100%&link={true['from']}-to-{true['to']}")
        assert page.text("#details-name") == f"{sender} → {receiver}"
        assert [row[2] for row in page.rows("#details")] == [transfers, sent, f"{true['bytes']:,}"]
        assert len(page.texts(".history a")) == true["transfers"]


@everywhere
def test_an_arrow_and_a_rank_answer(page):
    run = trace("otf2-pdgemm-16")
    page.make("render", run, at="#t=100%&view=traffic&nodes=r0n0,r1n0&link=r0n0-to-r1n0")
    page.place("#run-panels")
    left, top, right, bottom = map(int, page.boxes("#run-panels canvas")[1])
    ys, xs = (page.browser.screenshot()[top:bottom, left:right] == FOLLOW).all(2).nonzero()
    arrow = left + xs[len(xs) // 2], top + ys[len(xs) // 2]
    page.press("Escape")
    page.tap(arrow)
    assert page.text("#details-name") == "rank 0 → rank 1"

    assert re.search(r"longest wait: rank \d+ waits", page.text("#why"))
    page.tap((left + 2 * xs.min() - xs.max() + (xs.max() - xs.min()) // 2, top + ys.min()))
    assert page.text("#details-name") == "rank 0"
    assert page.rows("#details")[0][2] == str(stats(run)["nodes"][0]["loads"])


@everywhere
def test_the_verdict_and_the_evictions_are_those_of_why(page):
    page.make("render", trace(RUN))
    said, shown = tilereel("why", trace(RUN)).stdout, page.text("#why h2, #why p")
    for line in re.split(r"[.:] ", " ".join(said.split("None cost more")[0].split())):
        assert line in shown
    evictions = table("why", trace(RUN))
    numbers = page.each(".stories > li", "e.value")
    assert numbers[:10] == list(range(1, 11))
    for index in (0, len(numbers) - 1):
        eviction = evictions[numbers[index] - 1]
        page.tap(".stories > li > a", index)
        assert page.time() == float(eviction["time_ms"])
        told = " ".join(tilereel("why", trace(RUN), "--eviction", numbers[index]).stdout.split())
        steps = [f"{i + 1}. {step}" for i, step in enumerate(page.texts(".story li"))]
        assert len(steps) == 4 and told.endswith(" ".join(steps))

    held = page.text("#run-panels .levels").split()[0]
    page.tap(".story li a", 0)
    assert int(page.text("#run-panels .levels").split()[0]) == int(held) + 1


def test_the_page_of_why_opens_on_its_eviction(page):
    page.make("why", trace(RUN), "--eviction", 40)
    assert page.time() == float(table("why", trace(RUN), "--eviction", 40)[0]["time_ms"])
    assert page.address()["eviction"] == "40" and len(page.texts(".story li")) == 4


def test_compared_runs_stay_in_step_and_share_the_chosen_tile(page, tmp_path):
    runs = [write_log(tmp_path / f"{name}.csv", [
        f"{start},task,gpu0,,,,{start + 10 * slow}", f"{start + 2 * slow},load,gpu0,A,0,0",
        f"{start + 6 * slow},evict,gpu0,A,0,0"])
            for name, start, slow in (("quick", 0, 1), ("slow", 100, 2))]
    for flags, expected in (([], ["absent", "only copy"]),
                            (["--align", "progress"], ["only copy"] * 2)):
        page.make("compare", *runs, *flags, at="#t=7ms&tile=A:0,0")
        assert [row[1] for row in page.rows("#details")] == expected
        assert page.canvases_with(FOLLOW) == [True, True]


def test_a_comparison_names_its_worst_moments_and_where_it_diverges(page):
    runs = trace("versus-dmdas"), trace("versus-darts")
    page.make("compare", *runs)
    for run, name in zip(runs, ("dmdas", "darts")):
        page.press("w")
        own = stats(run)
        worst = own["worst"]["reloading"][0]
        assert f"of {name} is the heaviest reloading: {worst['reloads']} " in page.text("#status")
        assert worst["from_ms"] < page.time() + own["window"]["from_ms"] < worst["to_ms"]
    page.go("#diverge")
    assert "differs: dmdas runs" in page.text("#status") and page.text("#problem") == ""


def test_a_difference_counts_the_second_run_less_the_first(page):
    runs = trace("versus-dmdas"), trace("versus-darts")
    page.make("compare", *runs, "--diff", "--view", "reloads", at="#t=100%")
    first, second = (stats(run)["totals"]["reloads"] for run in runs)
    assert f"−{first - second:,} reloads" in page.texts("#run-panels .counts")[-1]


@everywhere
def test_names_stay_text(page, tmp_path):
    quoted = '"' + AWKWARD.replace('"', '""') + '"'
    log = tmp_path / "run.csv"
    log.write_text(f"time,event,node,matrix,x,y,end,name\n0,load,{quoted},{quoted},0,0\n"
                   f"1,task,{quoted},,,,2,{quoted}\n3,evict,{quoted},{quoted},0,0\n")
    page.make("render", log, "--title", f"@script@{AWKWARD}", "--caption", f"0={AWKWARD}",
              "--font", AWKWARD, "--tile", f"{AWKWARD}:0,0")
    assert page.browser.run("document.title") == page.text("h1") == f"@script@{AWKWARD}"
    assert page.text("#caption") == page.text(".title") == AWKWARD
    assert page.text("#details-name") == page.address()["tile"] == f"{AWKWARD}:0,0"
    assert f"evicted from {AWKWARD}" in page.text(".history")
    assert not page.each("b", "e.textContent.includes('&')").count(True)
    source = page.path.read_text()
    assert "<b>" not in source and source.count("</script") == source.count("<script") == 2


def test_transfers_at_once_on_a_link_are_all_told(page, tmp_path):
    log = write_log(tmp_path / "run.csv", ["0,load,gpu0,A,0,0,8,,ram", "2,load,gpu0,A,1,0,9,,ram"])
    page.make("render", log)
    page.tap((page.place("#lane-canvas")[0], page.place("#lane-labels button:last-child")[1]))
    assert page.text("#status") == ("ram → gpu0: A:0,0 (8.00 ms from 0 ms); "
                                    "A:1,0 (7.00 ms from 2 ms)")


def test_the_last_frame_says_what_stats_counts_beyond_it(page):
    page.make("render", trace(RUN), at="#t=100%")
    run = stats(trace(RUN))
    later = run["totals"]["loads"] - stats(trace(RUN), "--to", "100%")["totals"]["loads"]
    assert f"come {later} more loads" in page.text("#status") and "5.24 GiB" in page.text("#status")


def test_a_transfer_from_before_the_window_has_its_own_size(page, tmp_path):
    log = write_log(tmp_path / "run.csv",
                    ["0,load,gpu0,A,0,0,1,,ram,100", "2,load,gpu0,A,1,0,9,,ram,100"])
    page.make("render", log, "--from", "4ms", "--to", "8ms")
    page.tap((page.place("#lane-canvas")[0], page.place("#lane-labels button:last-child")[1]))
    assert page.text("#status") == "ram → gpu0: A:1,0, 100 B (7.00 ms from 2 ms)"


def test_why_opens_with_the_headline_and_has_the_levers(page):
    page.make("render", trace("versus-dmdas"))
    told = why(trace("versus-dmdas"))
    assert page.text("#why h2") == told["headline"]
    advice = tilereel("why", trace("versus-dmdas")).stdout.split("What would help")[1]
    assert page.text("#why").count("--what-if") == advice.count("--what-if") == 5
    for line in re.findall(r"(?m)^ +(\d+ ms)  (\(.*?\) \w+)", advice):
        assert " ".join(line) in page.text("#why")


def test_the_lanes_show_the_path_and_the_cause_of_each_wait(page, tmp_path):
    """gpu1 is idle until gpu0 has written the tile, and then waits for it to load."""
    log = write_log(tmp_path / "run.csv", [
        "0,load,gpu0,A,0,0,0,,ram", "0,task,gpu0,A,0,0,40,write", "40,wait,gpu1,,,,60",
        "40,load,gpu1,A,0,0,60,,gpu0", "60,task,gpu1,A,0,0,100"])
    page.make("render", log)
    lanes = page.texts("#lane-labels button")

    def told(lane, across):
        page.tap((page.place("#lane-canvas", across=across)[0],
                  page.place("#lane-labels button", lanes.index(lane))[1]))
        return page.text("#status")
    assert re.match(r"The path: .* on gpu0.*\(40.0 ms from 0 ms\)", told("The path", 0.2))
    assert told("The path", 0.5) == "The path: waiting for data, gpu0 → gpu1 (20.0 ms from 40 ms)"
    assert told("gpu1", 0.2) == "gpu1: waiting for a task on gpu0 (40.0 ms from 0 ms)"
    assert "on the path" in told("gpu1", 0.8) and "waiting for a task" in page.text("#timeline-key")


def test_the_gap_and_the_divergence_are_a_click_away(page):
    runs = trace("versus-lws"), trace("versus-darts")
    page.make("compare", *runs)
    said = " ".join(tilereel("why", runs[0], "--against", runs[1]).stdout.split())
    assert said.startswith(page.texts("#why p")[0]) and "would close" in page.text("#why")
    page.tap("#divergence")
    other = json.loads(tilereel("compare", *runs, "--json").stdout)["runs"][1]
    assert page.time() == other["divergence"]["time_ms"]
    page.tap("#why a")
    low, high = (float(time[:-2]) for time in page.address()["span"].split(".."))
    assert low < page.time() < high and page.text("#status").startswith("lws loses")
