"""The benchmark of junk, on a made-up run."""

import runpy

import pytest
from support.process import ROOT
from support.scenes import MAIN, element, scene_of

from mio_cua.config.settings import Settings
from mio_cua.core.redaction import Redactor
from mio_cua.perception.capture import Capture, blank
from mio_cua.perception.scene_builder import Observation
from mio_cua.records.format import Decided, Origin, Result
from mio_cua.records.writer import Recorder, new_run

JUNK = runpy.run_path(str(ROOT / "benchmarks/junk.py"))


def test_each_node_that_was_shown_is_sampled_once_and_labels_give_a_share(tmp_path):
    settings = Settings(artifact_dir=tmp_path / "runs")
    recorder = Recorder(
        new_run({"instruction": "x"}, settings, Origin(planner="model", folder=".", home=".")), settings, Redactor()
    )
    form = element("text", "Name:", 0, 0), element("field", "", 95, 0, value=""), element("button", "OK", 0, 50)
    for scene in (scene_of(*form), scene_of(*form, element("text", "Saved", 0, 100))):
        recorder.add(Decided(look=recorder.look(Observation(scene, Capture(), blank(MAIN.box, False))), calls=[]))
    recorder.finish(Result(status="SUCCESS", summary="", task_id=recorder.task_id))

    JUNK["write_sample"](out := tmp_path / "sample", [tmp_path], 10, 0)
    labels = out / "labels.tsv"
    assert (out / "sheet-0000.png").exists()
    with pytest.raises(SystemExit):
        JUNK["share"](labels)
    labels.write_text(labels.read_text().replace("\t\t", "\tjunk\t", 1).replace("\t\t", "\tok\t"))
    assert JUNK["share"](labels) == "1 of 3 nodes are junk: 33.3% (95% interval 6.1% to 79.2%)"
