"""Fixtures shared by the whole suite."""

import itertools

import pytest

from harness import account, engines, package, speedups
from harness.landing import Landing
from harness.pages import Page
from harness.project import Project


@pytest.fixture(scope="session")
def engine(request):
    speedups.install()
    target, profile = request.config.getoption("target"), request.config.getoption("account")
    with account.running(target, profile) if profile else engines.load(target).running() as engine:
        yield engine


@pytest.fixture(scope="session")
def new_project(request, engine, tmp_path_factory):
    """Makes projects, each with a database of its own. Use one in a `with` block."""
    numbers = itertools.count(1)

    def make(**options):
        options.setdefault("audits", request.config.getoption("audits"))
        name = f"p{next(numbers)}"
        root = tmp_path_factory.mktemp(name)
        return Project(root, engine.database(name, root), **options)

    return make


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The folder of the last release, for `package.link_into`."""
    return package.unpack_release(tmp_path_factory.mktemp("released"))


@pytest.fixture
def project(new_project):
    with new_project() as project:
        yield project


@pytest.fixture
def page(request, project):
    """The page that the test's `page` marker names. The test must take all of its blocks."""
    page = Page(request.node.get_closest_marker("page").args[0], project)
    yield page
    assert not page.left, "these blocks were not run"


@pytest.fixture
def landing(project):
    return Landing(project)
