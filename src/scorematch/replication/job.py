"""Runs one stage in a process of its own: ``python -m scorematch.replication.job FILES JOB``."""

import argparse
import importlib
import json
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from scorematch.files import replacing
from scorematch.replication.settings import Inputs, Settings


def run(stage: str, settings: Settings, inputs: Inputs, outputs: Mapping[str, Path]) -> None:
    """The stage writes to temporary names, so a killed job leaves nothing that looks finished."""
    module = importlib.import_module(f"scorematch.replication.stages.{stage}")
    with ExitStack() as stack:
        for path in outputs.values():
            path.parent.mkdir(parents=True, exist_ok=True)
        temporary = {name: stack.enter_context(replacing(path)) for name, path in outputs.items()}
        module.run(settings, inputs, temporary)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=json.loads, help="JSON: inputs and outputs, each {name: path}")
    parser.add_argument("job", type=json.loads, help="JSON: stage, settings and optionally user_files")
    arguments = parser.parse_args()
    files, job = arguments.files, arguments.job
    user_files = job.get("user_files", {})
    try:
        run(job["stage"], job["settings"], _paths(files["inputs"] | user_files), _paths(files["outputs"]))
    except (ValueError, OSError) as error:
        # In a user's file the message is the whole story. Anywhere else it is a bug, and needs its traceback.
        if user_files:
            raise SystemExit(str(error)) from error
        raise


def _paths(names: Mapping[str, str]) -> dict[str, Path]:
    return {name: Path(path) for name, path in names.items()}


if __name__ == "__main__":
    main()
