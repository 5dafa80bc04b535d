import os
import shlex
import subprocess
import sys
from pathlib import Path

import yaml

ACTION = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())
STEPS = {step.get("id"): step for step in ACTION["runs"]["steps"]}


def test_no_input_is_pasted_into_a_script():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


def test_the_check_step_annotates_and_passes_on_the_exit_status(tmp_path, write, house):
    write("virgola/bin/virgola", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m virgola "$@"')
    (tmp_path / "virgola/bin/virgola").chmod(0o755)
    write("my docs/a.md", "It is on Github.")
    given = {"RUNNER_TEMP": str(tmp_path), "ARGUMENTS": "--select terminology 'my docs'"}
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", STEPS["check"]["run"]],
        cwd=tmp_path,
        env=os.environ | given,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout.split(",")[0]) == (1, "::warning file=my docs/a.md")
