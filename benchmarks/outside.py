"""The ordinary agent on MiniWoB++ task types drawn at random, judged by each page's own reward.

.venv/bin/python benchmarks/outside.py --base-url URL --model NAME [--no-tree] [--count 20] [--draw 1] [TYPE...]
"""

import argparse
import math
import random

from wob.pages import staged, task_types

from mio_cua import Task
from mio_cua.agent.run import run_task
from mio_cua.planners.factory import planner_for


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("types", nargs="*")
    for name in ("--provider", "--base-url", "--model"):
        parser.add_argument(name)
    parser.add_argument("--no-tree", dest="tree", action="store_false")
    parser.add_argument("--max-steps", type=int, default=25)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--draw", type=int, default=1, help="the seed of the draw and of the episodes")
    settings = vars(parser.parse_args())
    types, count, draw = (settings.pop(name) for name in ("types", "count", "draw"))
    ends = []
    for name in types or random.Random(draw).sample(task_types(), count):
        with staged(**settings) as stage:
            task = Task(instruction=stage.show(name, draw))
            result = run_task(stage.session, planner_for(stage.session.settings), task)
            stage.session.scope.limit(math.inf)
            reward = stage.reward()
        ends.append((result, (reward or 0) > 0.99))
        print(
            f"{name}: reward {reward}, {result.status}, {result.steps} steps ({result.task_id})",
            flush=True,
        )
    false = sum(result.status == "SUCCESS" and not won for result, won in ends)
    print(f"{sum(won for _, won in ends)} of {len(ends)} won; false successes: {false}")
    print(f"steps: {sum(r.steps for r, _ in ends)}, input tokens: {sum(r.usage.input_tokens for r, _ in ends)}")


if __name__ == "__main__":
    main()
