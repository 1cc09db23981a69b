"""The GitHub Action and the example workflow."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def test_the_workflow_passes_actionlint_and_gives_the_action_only_its_own_inputs(
    tmp_path, installed
):
    text = (ROOT / "examples/workflow.yml").read_text()
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    (workflows / "as-shipped.yml").write_text(text)
    (workflows / "local.yml").write_text(text.replace("OWNER/pto-verify@main", "./"))
    ran = subprocess.run([installed("actionlint")], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, "")


def test_the_action_proves_and_merges_and_keeps_its_cache_out_of_the_checkout(workspace, tmp_path):
    (step,) = (step for step in ACTION["runs"]["steps"] if step.get("id") == "run")
    (tmp_path / "pto-verify").symlink_to(sys.prefix)

    def run(**inputs):
        given = {
            name: inputs.get(name, about["default"]) for name, about in ACTION["inputs"].items()
        }
        named = {f"${{{{ inputs.{name} }}}}": value for name, value in given.items()}
        variables = {name: named[text] for name, text in step["env"].items()}
        variables |= {"RUNNER_TEMP": str(tmp_path), "PTO_VERIFY_CACHE": "in-the-checkout"}
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(command, env=os.environ | variables, capture_output=True).returncode

    arguments = "--only=lock/re*\n--only=lock/ac*\n--jobs=1"
    assert run(shard="1/3", reports="my shards", arguments=arguments) == 0
    assert run(shard="2/3", reports="my shards", arguments=arguments) == 0
    assert run(merge="my shards") == 2
    # There are fewer properties than shards.
    assert run(shard="3/3", reports="my shards", arguments=arguments) == 0
    assert run(merge="my shards") == 0
    assert len(json.loads(Path("pto-verify-reports/report.json").read_text())["results"]) == 2
    assert (tmp_path / "pto-verify-cache/proofs").is_dir()
    assert not Path("in-the-checkout").exists()


def test_the_workflow_gives_the_baseline_to_the_shards_and_to_the_merge():
    jobs = yaml.safe_load((ROOT / "examples/workflow.yml").read_text())["jobs"].values()
    steps = [step for job in jobs for step in job["steps"] if "pto-verify@" in step["uses"]]
    assert [step["with"]["baseline"] for step in steps] == ["proof-baseline.json"] * 2


def test_the_job_that_uploads_sarif_has_the_permissions_of_a_private_repository():
    gate = yaml.safe_load((ROOT / "examples/workflow.yml").read_text())["jobs"]["gate"]
    assert gate["permissions"] == {
        "actions": "read",
        "contents": "read",
        "security-events": "write",
    }


def test_no_action_runs_on_node_20():
    first_on_node_24 = {
        "actions/cache": 5,
        "actions/checkout": 5,
        "actions/download-artifact": 7,
        "actions/setup-python": 6,
        "actions/upload-artifact": 6,
        "github/codeql-action": 4,
    }
    text = (ROOT / "action.yml").read_text() + (ROOT / "examples/workflow.yml").read_text()
    used = re.findall(r"uses: (\w+/[\w-]+)\S*@v(\d+)", text)
    assert {name for name, _ in used} == first_on_node_24.keys()
    assert [name for name, version in used if int(version) < first_on_node_24[name]] == []


def test_only_a_shard_beyond_the_last_property_may_be_empty(workspace):
    for index in (1, 2, 3, 4):
        words = f"--shard={index}/4", "--allow-empty-shard"
        assert workspace.prove(*words, report=f"{index}.json").code == 0
    merge = "merge", "1.json", "2.json", "3.json", "4.json"
    assert len(workspace.reporting(*merge).results) == 3
    workspace.write("3.json", json.dumps(json.loads(Path("3.json").read_text()) | {"results": []}))
    assert "3.json holds no result" in workspace.command(*merge).err
