"""``zoo sweep``: plan the rows, run what is not yet done, and tabulate."""

from argparse import Namespace

from zoo.cli.notes import note_if_sample
from zoo.cli.sweep.jobs import rehearse, run_jobs
from zoo.cli.sweep.plan import make_plan
from zoo.cli.sweep.results import write_results
from zoo.console import counted, note


def run(arguments: Namespace) -> None:
    plan = make_plan(arguments)
    rehearse(plan.rows)
    pending = [job for row in plan.rows for job in row.jobs if not job.is_done]
    total = sum(len(row.jobs) for row in plan.rows)
    note(f"Sweep in {plan.folder}: {counted(len(plan.rows), 'row')}, {counted(total, 'run')}, {len(pending)} to do.")
    note_if_sample(config := plan.rows[0].jobs[0].config)
    run_jobs(pending, arguments.jobs)
    print(f"\nTest scores of {config['name']} on {config['data']['source']}")
    write_results(plan).show()
    note(f"Tables are in {plan.folder}: results.md, results.csv and results.tex.")
