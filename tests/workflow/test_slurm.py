"""The Slurm profile, against a real one-node Slurm on loopback. Opt in with ``make test-slurm``, as root."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.slurm

# Snakemake's job-step plugin drops SLURM_CONF, so the file must be in its default place.
CONFIG_FILE = Path("/etc/slurm/slurm.conf")
CONFIG = """\
ClusterName=scorematch-test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=test Nodes=ALL Default=YES State=UP
"""


def require_a_machine_without_slurm():
    """Runs no Slurm command: without a config, those search the network for a cluster."""
    if os.geteuid() != 0 or not all(map(shutil.which, ["slurmctld", "slurmd", "sbatch", "munged"])):
        pytest.fail("This test needs root, and Debian's slurm-wlm and munge.")
    daemons = {process.info["name"] for process in psutil.process_iter(["name"])} & {"slurmctld", "slurmd"}
    variables = [name for name in os.environ if name.startswith(("SLURM_", "SBATCH_"))]
    files = [path for path in (CONFIG_FILE, Path("/run/slurm/conf")) if os.path.lexists(path)]
    if signs := [*daemons, *variables, *map(str, files)]:
        pytest.fail(f"This machine has a Slurm of its own, which is left alone: {', '.join(signs)}.")


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return {"controller_port": one.getsockname()[1], "node_port": other.getsockname()[1]}


@contextmanager
def daemon(*command):
    with subprocess.Popen(command) as process:
        try:
            yield
        finally:
            process.terminate()


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.2)


def ask(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def cancel_jobs():
    subprocess.run(["scancel", "--partition", "test"], check=True)
    wait_until(lambda: not ask("squeue", "--noheader"), "the jobs to end")


@pytest.fixture
def job_log():
    """Starts the cluster, and gives the file in which it records finished jobs."""
    require_a_machine_without_slurm()
    with ExitStack() as stack:
        # Not under pytest's private folder: munged wants a socket that everyone can reach.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        with CONFIG_FILE.open("x") as file:
            stack.callback(CONFIG_FILE.unlink)
            file.write(CONFIG.format(host=socket.gethostname().split(".")[0], folder=folder, **free_ports()))
        subprocess.run(["mungekey", "--create", f"--keyfile={folder}/munge.key"], check=True)
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        stack.enter_context(daemon("munged", "--foreground", f"--socket={folder}/munge.socket", *files))
        wait_until((folder / "munge.socket").exists, "munged")
        stack.enter_context(daemon("slurmctld", "-D"))
        stack.enter_context(daemon("slurmd", "-D"))
        wait_until(lambda: ask("sinfo", "--noheader", "--format=%T") == "idle", "the node")
        stack.callback(cancel_jobs)
        yield folder / "jobs.txt"


def test_slurm_writes_the_same_tables_as_a_local_run(job_log, quick_run, finished):
    finished.run(
        *finished.forget_a_part(),
        *("--profile", "profiles/slurm", "--cores", "50"),
        # This cluster keeps no accounts.
        *("--slurm-no-account", "--slurm-status-command", "squeue"),
        *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"),
    )
    assert finished.tables() == quick_run.tables()
    assert job_log.read_text().count("JobState=COMPLETED") >= 5
