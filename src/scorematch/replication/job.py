"""Runs one stage in a process of its own: ``python -m scorematch.replication.job STAGE SETTINGS FILES``."""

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
    parser.add_argument("stage")
    parser.add_argument("settings", type=json.loads, help="a JSON object")
    parser.add_argument("files", type=json.loads, help='{"inputs": {name: path}, "outputs": {name: path}}')
    arguments = parser.parse_args()
    inputs, outputs = (
        {name: Path(path) for name, path in arguments.files[side].items()} for side in ("inputs", "outputs")
    )
    run(arguments.stage, arguments.settings, inputs, outputs)


if __name__ == "__main__":
    main()
