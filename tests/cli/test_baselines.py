"""Which runs a gate or a table sets against each other, in folders of old and new runs."""

import csv
import json

import pytest

from support import (CAMPAIGN, CAMPAIGN_KEY, recorded_bytes, save_figures, slow, stats, tilereel,
                     trace)

GATES = ["moved_bytes>1.05x", "moved_bytes_ratio>1.05"]


def campaign(folder, old, new, grown=1.34):
    """Two versions of two schedulers at two sizes. lws moves half of what eager does, so that it
    stays below eager when, at n=8 alone, it grows."""
    runs = []
    for version in old, new:
        for sched, share in ("eager", 2), ("lws", 1):
            for n in 12, 8:
                factor = grown if (version, sched, n) == (new, "lws", 8) else 1
                path = save_figures(folder / version / f"{sched}-n{n}.json", tasks=n ** 3,
                                    moved_bytes=round(1000 * n * share * factor))
                runs.append(path.relative_to(folder))
    return runs


FLAGS = [["--key", "{version}/{sched}-n{n}"], ["--key", "{build}/{sched}-n{n}"],
         ["--key", "{version}/{sched}-n{n}", "--by", "version"],
         ["--key", "{version}/{sched}-n{n}", "--by", "version,sched"],
         ["--key", "{run}/{sched}-n{n}"], ["--key", "{sched}-n{n}"], ["--key", "*/*-n{n}"], []]


@pytest.mark.parametrize("versions", [("old", "new"), ("0.9", "1.0"), ("1.9", "1.10"),
                                      ("v9", "v10")])
@pytest.mark.parametrize("flags", FLAGS)
@slow
def test_a_run_that_moved_more_never_passes(tmp_path, versions, flags):
    runs = campaign(tmp_path, *versions)
    choices = [runs, sorted(runs), [run for run in runs if "lws" in run.name],
               [run for run in runs if "n8" in run.name],
               sorted(run for run in runs if "n8" in run.name)]
    for chosen in choices:
        for gate in GATES:
            result = tilereel("compare", *chosen, *flags, "--fail-if", gate, cwd=tmp_path,
                              status=None)
            assert result.returncode in (1, 3), chosen


@pytest.mark.parametrize("flags", FLAGS[:4])
def test_runs_that_moved_no_more_pass(tmp_path, flags):
    runs = campaign(tmp_path, "0.9", "1.0", grown=1.04)
    assert tilereel("compare", *runs, *flags, "--fail-if", GATES[0], cwd=tmp_path).stderr == ""


def test_with_only_numbers_for_fields_each_problem_has_its_own_baseline(tmp_path):
    runs = [run for run in campaign(tmp_path, "0.9", "1.0") if "lws" in run.name]
    errors = tilereel("compare", *runs, *FLAGS[0], "--fail-if", GATES[0], cwd=tmp_path,
                      status=3).stderr
    assert "1.0/lws-n8: moved_bytes grew from 7.81 KiB in 0.9/lws-n8" in errors
    assert "holds for 1 run" in errors


def test_a_gate_says_which_pair_it_would_have_missed(tmp_path):
    runs = campaign(tmp_path, "old", "new")
    errors = tilereel("compare", *runs, *FLAGS[0], "--fail-if", GATES[0], cwd=tmp_path,
                      status=1).stderr
    assert "in old/lws-n8 to 10.5 KiB (1.340×), but its baseline is old/eager-n8" in errors
    assert "--by version" in errors
    errors = tilereel("compare", *sorted(runs), *FLAGS[2], "--fail-if", GATES[0], cwd=tmp_path,
                      status=1).stderr
    assert "taken for a baseline" in errors and "give the old runs first" in errors


def test_what_by_names_is_all_that_is_compared(tmp_path):
    runs = campaign(tmp_path, "old", "new")
    tilereel("compare", *runs, *FLAGS[0], "--by", "sched", "--fail-if", GATES[0], cwd=tmp_path)


@pytest.mark.parametrize("change", [{"tasks": 99}, {"working_set_bytes": 900}, {"flops": 9e8}])
@pytest.mark.parametrize("flags", [[], ["--key", "{version}"], ["--key", "{v}", "--by", "v"]])
def test_a_smaller_problem_does_not_pass(tmp_path, change, flags):
    problem = {"tasks": 100, "working_set_bytes": 1000, "flops": 1e9}
    runs = [save_figures(tmp_path / "old.json", moved_bytes=100, **problem),
            save_figures(tmp_path / "new.json", moved_bytes=90, **{**problem, **change})]
    for gate in GATES:
        assert "another problem" in tilereel("compare", *runs, *flags, "--fail-if", gate,
                                             status=1).stderr


def test_traces_of_messages_on_other_ranks_are_other_problems(tmp_path):
    (tmp_path / "saved.json").write_text(json.dumps(stats(trace("tau-fox"))))
    tilereel("compare", tmp_path / "saved.json", trace("tau-fox"), "--fail-if", GATES[0])
    (tmp_path / "two.csv").write_text("time,event,node,from,bytes\n1,load,a,b,8\n")
    for base in tmp_path / "saved.json", trace("tau-fox"):
        assert "another problem" in tilereel("compare", base, tmp_path / "two.csv", "--fail-if",
                                             GATES[0], status=1).stderr


def test_the_tasks_that_merge_a_reduction_are_no_part_of_the_problem(tmp_path):
    def log(name, reducing, merging):
        rows = [f"{i},task,cpu,A,0,0,{i + 1},{'reduce' if i < reducing else 'read write'}"
                for i in range(reducing + merging)]
        (tmp_path / name).write_text("\n".join(["time,event,node,matrix,x,y,end,kind", *rows, ""]))
        return tmp_path / name
    (tmp_path / "saved.json").write_text(json.dumps(stats(log("a.csv", 4, 1))))
    for base in tmp_path / "a.csv", tmp_path / "saved.json":
        tilereel("compare", base, log("b.csv", 4, 3), "--fail-if", "makespan_ms>2x")
        tilereel("compare", base, log("c.csv", 3, 2), "--fail-if", "makespan_ms>2x", status=1)


def test_repeats_of_a_new_run_are_not_its_baseline(tmp_path):
    runs = [save_figures(tmp_path / f"{name}.json", loads=5)
            for name in ("old-a-1", "new-a-1", "new-b-1", "new-b-2")]
    flags = "--key", "{version}-{sched}-{rep}", "--by", "version", "--fail-if", "loads>1x"
    assert "new-b-1: no run is like for like" in tilereel("compare", *runs, *flags, status=1).stderr
    tilereel("compare", *runs[2:], *flags, status=1)
    tilereel("compare", *runs[2:], *flags[:2], *flags[4:])


def save_moved(folder, **moved):
    return [save_figures(folder / f"{name}.json", moved_bytes=amount).relative_to(folder)
            for name, amount in moved.items()]


@pytest.mark.parametrize("old, new, status", [((140, 100, 100), (130, 130, 130), 3),
                                              ((100, 140, 100), (100, 101, 102), 0),
                                              ((100, 100, 100), (100, 130, 100), 3)])
def test_each_new_run_is_judged_against_the_median_of_the_old_repeats(tmp_path, old, new, status):
    runs = save_moved(tmp_path, **{f"{version}-{i}": moved
                                   for version, amounts in (("old", old), ("new", new))
                                   for i, moved in enumerate(amounts)})
    flags = "--key", "{version}-{rep}", "--csv", "--fail-if", GATES[0]
    result = tilereel("compare", *runs, *flags, cwd=tmp_path, status=status)
    assert [float(row["moved_bytes_ratio"]) for row in csv.DictReader(result.stdout.splitlines())
            ] == [moved / 100 for moved in old + new]
    if status:
        assert "from 100 B in old-0 and its repeats (the median of 3)" in result.stderr
        assert tilereel("compare", *sorted(runs), *flags, cwd=tmp_path, status=None).returncode


@pytest.mark.parametrize("old, new", [("base/{}", "{}"), ("b3/{}/stats", "runs/{}"),
                                      ("{}-baseline", "{}"), ("a/x/{}", "b/y/{}"),
                                      ("{}", "new/{}")])
def test_without_a_key_a_run_is_held_to_its_namesake_wherever_that_is(tmp_path, old, new):
    for lws, status in (130, 1), (100, 0):
        runs = save_moved(tmp_path, **{old.format("eager"): 200, old.format("lws"): 100,
                                       new.format("eager"): 100, new.format("lws"): lws})
        tilereel("compare", *runs, "--fail-if", GATES[0], cwd=tmp_path, status=status)


@pytest.mark.parametrize("new, old", [("build-100", "build-99"), ("r100", "r99"), ("100", "99"),
                                      ("nightly", "stable"), ("actual", "golden"),
                                      ("feature", "main")])
@pytest.mark.parametrize("gate", [GATES[0], "moved_bytes>120"])
def test_a_new_run_that_a_shell_lists_first_does_not_pass(tmp_path, new, old, gate):
    runs = save_moved(tmp_path, **{f"{new}/lws": 130, f"{old}/lws": 100})
    assert "taken for a baseline" in tilereel("compare", *runs, "--fail-if", gate, cwd=tmp_path,
                                              status=1).stderr


@pytest.mark.parametrize("moved", [{"1.4/lws": 130, "master/lws": 100},
                                   {"base": 200, "lws": 100, "lws-tuned": 130},
                                   {"m300": 130, "m150": 100}, {"old-v2": 130, "new-v1": 100}])
def test_runs_in_a_sound_order_pass_when_they_moved_less(tmp_path, moved):
    tilereel("compare", *save_moved(tmp_path, **moved), "--fail-if", GATES[0], cwd=tmp_path)


def test_with_only_numbers_for_fields_a_table_goes_by_them(tmp_path):
    runs = save_moved(tmp_path, **{"1024-2": 10, "1024-4": 20, "256-2": 30, "256-4": 40})
    tilereel("compare", *runs, "--key", "{mem}-{gpus}", "--y", "moved_bytes", "-o", "a.md",
             cwd=tmp_path)
    assert (tmp_path / "a.md").read_text().splitlines()[2:] == [
        "| 256 | 2 | 30 |", "| 256 | 4 | 40 |", "| 1024 | 2 | 10 |", "| 1024 | 4 | 20 |"]
    tilereel("compare", *runs[::2], "--key", "{mem}-{gpus}", "--y", "moved_bytes", "-o", "a.md",
             cwd=tmp_path)
    assert (tmp_path / "a.md").read_text().splitlines()[2:] == ["| 256 | 30 |", "| 1024 | **10** |"]


def test_each_seed_may_be_a_problem_of_its_own(tmp_path):
    runs = [save_figures(tmp_path / f"{sched}-{seed}.json", tasks=seed, loads=seed * share)
            for sched, share in (("a", 10), ("b", 9)) for seed in (1, 2, 3)]
    tilereel("compare", *runs, "--key", "{sched}-{seed}", "--fail-if", "loads>1x", "-o",
             tmp_path / "a.md")
    assert "| b | **18** |" in (tmp_path / "a.md").read_text()


def test_conditions_on_ratios_follow_the_rules_for_baselines(tmp_path):
    base, new = (save_figures(tmp_path / f"{name}.json", loads=loads, reloads=reloads)
                 for name, loads, reloads in (("base", 10, 0), ("new", 5, 3)))
    tilereel("compare", new, "--fail-if", "loads_ratio>1.05", status=1)
    tilereel("compare", new, "--fail-if", "diverges_at_task>0", status=1)
    tilereel("compare", base, new, "--fail-if", "reloads_ratio>1.05", status=3)
    tilereel("compare", base, new, "--key", "{name}", "--fail-if", "loads_ratio>0.9")
    base.write_text(json.dumps({"totals": {"loads": 10}, "caveats": ["cut"]}))
    tilereel("compare", base, new, "--fail-if", "loads_ratio>1.05", status=1)


def test_under_a_key_ratios_are_to_each_runs_own_baseline(tmp_path):
    arguments = "compare", *campaign(tmp_path, "old", "new"), *FLAGS[2]
    rows = csv.DictReader(tilereel(*arguments, "--csv", cwd=tmp_path).stdout.splitlines())
    assert [row["moved_bytes_ratio"] for row in rows] == ["1"] * 7 + ["1.34"]
    runs = json.loads(tilereel(*arguments, "--json", cwd=tmp_path).stdout)["runs"]
    assert [run["ratios"]["moved_bytes"] for run in runs] == [1] * 7 + [pytest.approx(1.34)]
    assert [run["baseline"] for run in runs] == [run["label"] for run in runs[:4]] * 2


def test_where_a_run_diverges_is_not_measured_from_another_baseline():
    runs = [run for run in CAMPAIGN
            if "eager" not in run.name and run.name[-8:-5] in ("n12", "-n8")]
    rows = csv.DictReader(tilereel("compare", *runs, *CAMPAIGN_KEY, "--csv").stdout.splitlines())
    assert [(row["n"], row["diverges_at_task"] != "") for row in rows] == [
        ("12", False), ("8", False), ("12", True), ("8", False)]


@pytest.mark.parametrize("flags", [CAMPAIGN_KEY, []])
def test_a_table_bolds_no_run_for_being_a_smaller_problem(tmp_path, flags):
    runs = [run for run in CAMPAIGN if run.name.startswith("lws")]
    tilereel("compare", *runs, *flags, "-o", tmp_path / "a.md")
    text = (tmp_path / "a.md").read_text()
    assert "**" not in text and len(text.splitlines()) == 2 + len(runs)


def test_an_incomplete_run_stays_so_as_a_paje_file(tmp_path):
    (tmp_path / "lacks").write_bytes(recorded_bytes("mpi-1.3"))
    (tmp_path / "cut").write_bytes(recorded_bytes("gemm")[:-30000])
    for name in "lacks", "cut":
        tilereel("export", tmp_path / name, "-o", tmp_path / f"{name}.trace")
        assert "incomplete" in tilereel("compare", tmp_path / f"{name}.trace", "--fail-if",
                                        "moved_bytes>1TiB", status=1).stderr


def test_unknown_sizes_stay_so_in_a_paje_file(tmp_path):
    (tmp_path / "a.csv").write_text("time,event,node,from,end\n1,load,gpu0,ram,2\n")
    tilereel("export", tmp_path / "a.csv", "-o", tmp_path / "a.trace")
    totals = stats(tmp_path / "a.trace")["totals"]
    assert (totals["loads"], totals["moved_bytes"]) == (1, None)
