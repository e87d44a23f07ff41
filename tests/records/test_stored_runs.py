"""Run folders: of every format version, cut short, damaged, and pruned."""

import json
import os
import shutil
import time
from pathlib import Path

import av
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.offline import SCENARIOS, play, stored, written
from support.process import ROOT

from mio_cua import Task, UsageError
from mio_cua.records.format import VERSION
from mio_cua.records.history import find_run, run_folders
from mio_cua.records.pruning import prune, sparing_runs
from mio_cua.records.reader import Run, lock_of
from mio_cua.records.report.page import write_page
from mio_cua.records.report.timeline import timeline
from mio_cua.records.report.video import write_video
from mio_cua.routines.generate.routine import routine_of, save_routine
from mio_cua.simulation.generate.scenario import write_run

SAMPLE = ROOT / "artifacts/v1"


def copy_of_sample(folder, **header):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(SAMPLE, folder)
    (folder / "run.json").write_text(json.dumps(json.loads((SAMPLE / "run.json").read_bytes()) | header))
    return folder


def check_opens_whole(run):
    assert [(step.call.tool, step.receipt.diff) for step in run.steps][2] == ("key", ["display: 456 → 56088"])
    assert run.frame(run.steps[2].after).image.shape[:2] == run.scene(run.steps[2].after).window.box[:1:-1]
    write_page(run, Path("run.html"))
    write_run(run, "sample", Path("scenario.yaml"), images=True)
    save_routine(routine_of(run, {}), Path("routine.yaml"))
    assert [play("scenario.yaml", task).verified for task in ("", Task(routine="routine.yaml"))] == [True, True]


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_the_sample_of_each_version_opens_whole(version):
    check_opens_whole(Run(ROOT / f"artifacts/v{version}"))


@settings(max_examples=30)
@given(cut=st.integers(0, 6000), looks=st.integers(0, 5))
def test_a_run_that_is_cut_anywhere_opens(home, cut, looks):
    folder = copy_of_sample(home / "run", result=None)
    whole = (SAMPLE / "steps.jsonl").read_bytes()[:cut]
    (folder / "steps.jsonl").write_bytes(whole)
    for file in sorted((folder / "looks").glob("*.json"))[looks:]:
        file.rename(file.with_suffix(".json.part"))
    run = Run(folder)
    write_page(run, home / "run.html")
    assert (run.status, len(run.events) - whole.count(b"\n") in (0, 1)) == ("KILLED", True)
    assert [moment.step for moment in timeline(run) if moment.step] == run.steps


def test_a_newer_or_damaged_run_is_refused_by_name(home):
    with pytest.raises(UsageError, match="format version 2 is newer than version 1"):
        Run(copy_of_sample(home / "new", version=2, task=7))
    (copy_of_sample(home / "run") / "steps.jsonl").write_text("{}\n")
    with pytest.raises(UsageError, match=r"steps\.jsonl, line 1: it is damaged"):
        Run(home / "run").summary() and Run(home / "run").steps


def runs(folder, count):
    ids = [f"20270101-00000{n}-abcde{n}" for n in range(count)]
    made = [
        copy_of_sample(folder / id_, task_id=id_, started=f"2027-01-01T00:00:0{n}+00:00") for n, id_ in enumerate(ids)
    ]
    for age, run in enumerate(made):
        os.utime(run / "run.json", (age, age))
    return made


def test_finding_a_run(home):
    first, second = runs(home, 2)
    (home / "mine").mkdir()
    (home / "mine/run.json").write_text("[]")
    assert run_folders(home) == [second, first]
    assert [find_run(home, name).folder for name in ("last", "abcde0", first.name, SAMPLE)] == [
        second,
        first,
        first,
        SAMPLE,
    ]
    for name, message in {"abcde": "2 runs have", "zz": "There is no run", "": "There is no run"}.items():
        with pytest.raises(UsageError, match=message):
            find_run(home, name)


def test_pruning_removes_whole_old_runs_of_ours_and_nothing_else(home):
    killed, going, renamed, annotated, newer, old, recent, newest = runs(home, 8)
    for folder in (killed, going):
        copy_of_sample(folder, task_id=folder.name, result=None)
        os.utime(folder / "run.json", (0, 0))
    copy_of_sample(newer, task_id=newer.name, version=2)
    os.utime(newer / "run.json", (0, 0))
    renamed = renamed.rename(home / "keep this")
    (annotated / "looks/notes.txt").write_text("mine")
    mine = written(".notes.pruned", "mine").absolute()
    size = sum(path.stat().st_size for path in newest.rglob("*"))
    with lock_of(going):
        prune(home, int(4.5 * size), keep=newest)
        assert set(home.iterdir()) == {going, renamed, annotated, newer, recent, newest, mine}, old
        prune(home, 0, keep=newest)
        assert set(home.iterdir()) == {going, renamed, annotated, newer, newest, mine}


def test_a_run_that_can_be_resumed_loses_only_its_screenshots(home):
    killed, finished, newest = runs(home, 3)
    copy_of_sample(killed, task_id=killed.name, result=None)
    steps = len(Run(killed).steps)
    assert list(killed.rglob("*.png"))
    prune(home, 0, keep=newest)
    assert (finished.exists(), list(killed.rglob("*.png"))) == (False, [])
    assert (len(Run(killed).steps), bool(Run(killed).scene(Run(killed).last_look))) == (steps, True)


def test_a_batch_keeps_its_first_records_whole_while_it_runs(home):
    earlier, first, newest = runs(home, 3)
    with sparing_runs(home, time.time()):
        os.utime(first / "run.json")
        prune(home, 0, keep=newest)
    assert (set(home.iterdir()), bool(list(first.rglob("*.png"))), earlier.exists()) == ({first, newest}, True, False)
    prune(home, 0, keep=newest)
    assert not first.exists()


def test_a_video_shows_each_step_before_and_after():
    run = stored(play(SCENARIOS / "calculator.yaml"))
    for name in ("run.gif", "run.mp4"):
        write_video(run, Path(name))
    with PIL.Image.open("run.gif") as gif, av.open("run.mp4") as mp4:
        assert gif.n_frames == 8  # there is no window before the first step, and a last frame for the result
        gif.seek(7)
        frames = [frame.to_ndarray(format="rgb24") for frame in mp4.decode(video=0)]
        last = PIL.Image.fromarray(frames[-1]).crop((0, 0, *gif.size))
        difference = [abs(a - b) for a, b in zip(last.tobytes(), gif.convert("RGB").tobytes(), strict=True)]
    assert (len(frames), sum(difference) / len(difference) < 4) == (82, True)
    with pytest.raises(UsageError, match=r"\.gif or \.mp4"):
        write_video(run, Path("run.avi"))


@pytest.mark.parametrize("draft", ["run.json.part", ".a1_b2c3d/run.json", "looks/.a1_b2c3d/0009.png"])
def test_a_draft_that_a_crash_left_does_not_keep_a_run(home, draft):
    old, newest = runs(home, 2)
    (old / draft).parent.mkdir(exist_ok=True)
    (old / draft).write_text("half")
    prune(home, 0, keep=newest)
    assert not old.exists()
