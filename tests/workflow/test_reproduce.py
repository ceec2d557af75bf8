"""``scorematch reproduce``, from a folder outside the project."""

import subprocess
import sys
from pathlib import Path

COMMAND = [Path(sys.executable).with_name("scorematch"), "reproduce", "--cores", "1", "--quick"]


def test_it_writes_into_the_current_folder_under_the_users_config(tmp_path):
    folder = tmp_path / "a b;c"
    folder.mkdir()
    (folder / "mine.yaml").write_text("folders: {results: my results}")
    (folder / "numpy.py").write_text("raise ImportError('a file of the user, not the library')")
    subprocess.run(
        [*COMMAND, "my results/fits/ising/pl.npz", "--configfile", "mine.yaml"], cwd=folder, check=True
    )
    made = {str(path.relative_to(folder)) for path in folder.rglob("*.npz")}
    assert made == {"my results/data/ising.npz", "my results/fits/ising/pl.npz"}


def test_it_fails_when_the_workflow_does(tmp_path):
    done = subprocess.run([*COMMAND, "--config", "sede=1"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "sede: unknown key. Did you mean seed?" in done.stderr
