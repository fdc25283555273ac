"""Versions that Debian lacks, from conda-forge, for `make test-matrix` and `make bench`."""

import fcntl
import os
import re
import shutil

from . import BUILD, ROOT, run

PREFIXES = ROOT / os.environ.get("VMGLASS_CONDA", BUILD / "conda")


def installed(*specs):
    """The prefix that holds these packages. The first worker to ask for it installs them."""
    prefix = PREFIXES / re.sub(r"[^\w.]+", "-", "-".join(specs))
    done = prefix / ".installed"
    if not done.exists():
        PREFIXES.mkdir(parents=True, exist_ok=True)
        with open(PREFIXES / ".lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not done.exists():
                assert shutil.which("micromamba"), f"Install micromamba, to fetch {specs}."
                shutil.rmtree(prefix, ignore_errors=True)
                create = ("micromamba", "create", "-q", "-y", "-c", "conda-forge", "-p", prefix)
                run(*create, *specs, timeout=900)
                done.touch()
    return prefix
