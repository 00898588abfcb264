"""Send WHAT to the farm at PQFARM_URL, with the token in PQFARM_TOKEN."""

from typing import Annotated

import typer

from pqfarm.model.jobs import JobOptions
from pqfarm_cli.arguments import build_options, options
from pqfarm_cli.arguments.selection import able_to, select
from pqfarm_cli.output.reports import print_report
from pqfarm_cli.output.terminal import say, show
from pqfarm_cli.remote.client import Client
from pqfarm_cli.remote.waiting import describe, wait_for


def submit(
    what: options.What,
    scheme: options.SchemeId = None,
    target: options.Targets = None,
    quick: options.Quick = False,
    thorough: options.Thorough = False,
    only: options.OnlyOperation = None,
    compiler: build_options.CompilerName = None,
    optimisation: build_options.Level = None,
    lto: build_options.Lto = False,
    sweep: build_options.Sweep = False,
    messages: build_options.Messages = False,
    message_bytes: build_options.MessageBytes = None,
    wait: options.Wait = False,
    timeout: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, help="How long --wait waits.")
    ] = 3600,
    verbose: Annotated[bool, typer.Option("--verbose", help="With --wait, show the logs.")] = False,
    as_json: options.AsJson = False,
) -> None:
    selection = able_to(only, select(what, scheme))
    targets = tuple(chosen.id for chosen in options.chosen_targets(target))
    job_options = JobOptions(effort=options.chosen_effort(quick, thorough), only=only)
    job_options = build_options.with_build(job_options, compiler, optimisation, lto, sweep)
    job_options = build_options.with_messages(job_options, messages, message_bytes)
    with Client.from_environment() as client:
        request = client.request_for(selection, targets, job_options)
        submission = client.submit(request.model_copy(update={"sweep": sweep}))
        privacy = "" if submission.published_at else ", and private until you publish it"
        say(f"Submission {submission.id} is queued{privacy}.")
        if wait:
            say(client.submission_page(submission.id))
            report = wait_for(client, submission, timeout, with_logs=verbose)
            print_report(report, as_json)
            raise typer.Exit(report.verdict.exit_status)
        if as_json:
            print(submission.model_dump_json(indent=2))
            return
        for job in submission.jobs:
            show(f"{client.job_page(job.id)}  {describe(job)}")
