"""Builds the driver once. Tests that need a feature are collected only in grades that have it."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))
pytest.register_assert_rewrite("mercury_session")

from mercury_runtime import PROGRAMS, RUNTIME  # noqa: E402
from support import run  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "grade(applies): run only in grades where this is true")


def pytest_report_header():
    return f"Mercury grade: {' '.join(RUNTIME.components)}"


def pytest_collection_modifyitems(config, items):
    other = [item for item in items if not all(m.args[0] for m in item.iter_markers("grade"))]
    config.hook.pytest_deselected(items=other)
    items[:] = [item for item in items if item not in other]


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    return RUNTIME.compile(tmp_path_factory.mktemp("driver") / "driver", *PROGRAMS.glob("*.c"))


@pytest.fixture(scope="session")
def stripped(driver):
    run("strip", "-o", driver.with_name("stripped"), driver)
    return driver.with_name("stripped")
