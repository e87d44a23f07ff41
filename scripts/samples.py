"""Makes scenarios/ and the README's GIF anew, from real runs. It needs Linux.

Run it after scripts/check.py:  .venv/bin/python scripts/samples.py
With --run it also stores a sample of the current run format in artifacts/, which is done once for each version.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from environment import ROOT

from mio_cua import Agent
from mio_cua.config.settings import Settings
from mio_cua.records.format import LOCK_FILE, VERSION
from mio_cua.records.reader import Run
from mio_cua.records.report.video import write_video
from mio_cua.runners.smoke import load_tasks, run_smoke
from mio_cua.simulation.generate.scenario import write_run

SAMPLED = "calculator"
FILMED = 'open calculator; click "1"; click "2"; click "3"; type "*456"; click "="; expect "56088"'

if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="runs-") as runs:
        settings = Settings(provider="steps", language="en", desktop="virtual", artifact_dir=Path(runs))
        filmed = Agent(settings).run(FILMED)
        if not (filmed.verified and filmed.artifacts):
            sys.exit(filmed.summary)
        (ROOT / "docs" / "run.gif").unlink(missing_ok=True)
        write_video(Run(Path(filmed.artifacts)), ROOT / "docs" / "run.gif")
        for task in load_tasks([ROOT / "smoke"], [], settings):
            verdict = run_smoke(task, settings)
            if verdict.failed or not verdict.result.artifacts:
                sys.exit(f"{task.id} failed: {verdict.result.summary}")
            run, file = Run(Path(verdict.result.artifacts)), ROOT / "scenarios" / f"{task.id}.yaml"
            file.unlink(missing_ok=True)
            shutil.rmtree(file.with_suffix(".images"), ignore_errors=True)
            print(f"{file.name}: {write_run(run, task.id, file, images=True)} screens")
            if task.id == SAMPLED and "--run" in sys.argv:
                shutil.copytree(
                    run.folder, ROOT / "artifacts" / f"v{VERSION}", ignore=shutil.ignore_patterns(LOCK_FILE)
                )
