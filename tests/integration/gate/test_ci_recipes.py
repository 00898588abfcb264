"""Runs the scripts of the GitHub Action and the GitLab example, with their CI's variables."""

import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import yaml

from tests.support.checkouts import git
from tests.support.runs import BOARD, PQFARM, TESTS, WITH_TOY_SCHEMES

ROOT = TESTS.parent
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
GATE_STEP = ACTION["runs"]["steps"][-1]
# The real ones would change this machine's kernel.
FAKE_SYSCTL = '#!/bin/sh\n[ "$1" = -n ] && echo 1 || echo "$3" >>"$RUNNER_TEMP/sysctl"\n'
FAKE_SUDO = '#!/bin/sh\nshift\nexec "$@"\n'


def run_script(script, folder, **variables):
    environment = os.environ | WITH_TOY_SCHEMES | variables
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=900
    )


def test_the_action_gates_a_shallow_pull_request_where_namespaces_are_limited(checkout, tmp_path):
    checkout.git("switch", "--create", "topic")
    checkout.slow_down()
    clone, programs = tmp_path / "work space", tmp_path / "bin"
    git(tmp_path, "clone", "--depth=1", checkout.folder.as_uri(), clone)
    programs.mkdir()
    for name, script in (("sysctl", FAKE_SYSCTL), ("sudo", FAKE_SUDO)):
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)

    variables = dict.fromkeys(GATE_STEP["env"], "") | {
        "PATH": f"{programs}:{os.environ['PATH']}",
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_BASE_REF": "main",
        "GITHUB_REF_NAME": "7/merge",
        "GITHUB_OUTPUT": str(tmp_path / "outputs"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "RUNNER_TEMP": str(tmp_path),
        "GATE_PATH": ".",
        "GATE_TARGETS": f"{BOARD},\n",
        "GATE_ARGUMENTS": "--quick\n--threshold 2",
        "GATE_PROJECT": "of-a-fork-with-no-token",
    }
    done = run_script(GATE_STEP["run"], clone, **variables)

    assert done.returncode == 1, done.stderr
    assert "| 2% | **regression** |" in (tmp_path / "summary").read_text()
    outputs = dict(line.split("=", 1) for line in (tmp_path / "outputs").read_text().splitlines())
    assert outputs.keys() == ACTION["outputs"].keys()
    assert outputs["status"] == ElementTree.parse(outputs["junit"]).getroot().get("failures") == "1"
    assert re.findall(r"userns=(\d)", (tmp_path / "sysctl").read_text()) == ["0", "1"]


def test_the_gitlab_example_gates_a_first_push(checkout):
    (job,) = yaml.safe_load((ROOT / "docs/examples/gitlab-ci.yml").read_text()).values()
    checkout.slow_down()
    variables = {"CI_COMMIT_BEFORE_SHA": "0" * 40, "PATH": f"{PQFARM.parent}:{os.environ['PATH']}"}
    script = f"{job['script'][0].rstrip()} --quick --target {BOARD}"
    done = run_script(script, checkout.folder, PQFARM_TOKEN="", **variables)
    assert done.returncode == 1, done.stderr
    report = ElementTree.parse(checkout.folder / job["artifacts"]["reports"]["junit"])
    assert report.find(".//failure").get("type") == "regressed"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on the PATH")
def test_the_action_and_its_example_pass_actionlint(tmp_path):
    """actionlint reads an action's inputs and not its steps, so those go in as a workflow too."""
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    git(tmp_path, "init")
    shutil.copy(ROOT / "action.yml", tmp_path)
    example = (ROOT / "docs/examples/github-workflow.yml").read_text()
    (workflows / "example.yml").write_text(example.replace("uses: OWNER/pqfarm@REF", "uses: ./"))
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-24.04", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    as_workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"gate": job}}
    (workflows / "steps.yml").write_text(yaml.safe_dump(as_workflow))
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
