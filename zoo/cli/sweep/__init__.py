"""``zoo sweep``: plan the rows, run what is not yet done, and tabulate."""

from argparse import Namespace

from zoo.cli.notes import note_if_sample
from zoo.cli.settings import require_trusted_configs
from zoo.cli.sweep.jobs import count_slots, run_jobs
from zoo.cli.sweep.plan import make_plan
from zoo.cli.sweep.rehearsal import fill_cache, rehearse
from zoo.cli.sweep.results import write_results
from zoo.console import counted, note
from zoo.faults import advising, writing


def run(arguments: Namespace) -> None:
    require_trusted_configs(arguments)
    plan = make_plan(arguments)
    jobs = [job for row in plan.rows for job in row.jobs]
    pending = [job for job in jobs if not job.is_done]
    slots = count_slots(pending, arguments.jobs)
    encodings = rehearse(plan.rows, arguments.trust)
    sizes = f"{counted(len(plan.rows), 'row')}, {counted(len(jobs), 'run')}, {len(pending)} to do"
    note(f"Sweep in {plan.folder}: {sizes}.")
    note_if_sample(config := jobs[0].config)
    with advising("the same command goes on from here"):
        if slots > 1:
            fill_cache(encodings)
        del encodings  # the jobs need the memory
        with writing(plan.folder):
            run_jobs(pending, slots, arguments.trust)
            table = write_results(plan)
    print(f"\nTest scores of {config['name']} on {config['data']['source']}")
    table.show()
    note(f"Tables are in {plan.folder}: results.md, results.csv and results.tex.")
