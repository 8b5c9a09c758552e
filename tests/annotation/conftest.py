import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from hyperred.annotation.review import Review
from hyperred.cli import main
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgement_log import JudgementLog
from tests.annotation.reviewing import add_mayors, tasks_of
from tests.world import Built, World


@pytest.fixture(scope="session")
def _laureates(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("laureates"))
    world.laureates(20, prize="Örby Prize")
    return world.build()


@pytest.fixture(scope="session")
def _mayors(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("mayors"))
    add_mayors(world, 20)
    return world.build()


@pytest.fixture
def built(request, tmp_path):
    """A build with two facts in dev and four in test, each in a sentence of its own. Or, by a mark, of mayors."""
    source = request.getfixturevalue("_mayors" if request.node.get_closest_marker("mayors") else "_laureates")
    return Built(shutil.copytree(source.out, tmp_path / "build"))


@pytest.fixture
def store(built):
    return JudgementLog(BuildFolder(built.out))


@pytest.fixture
def tasks(store):
    return tasks_of(store)


@pytest.fixture
def review(store):
    return Review(store)


@pytest.fixture
def annotate(built, capsys):
    """Run `hyperred annotate` on the build. Return what it printed, or with `fails` its error."""

    def run(*arguments, fails=False):
        capsys.readouterr()
        status = main(["annotate", str(built.out), *map(str, arguments)])
        printed = capsys.readouterr()
        assert status == fails, printed.err
        return printed.err if fails else printed.out

    return run


@pytest.fixture
def start_server(built):
    """Start `hyperred annotate` on a loopback port. Return its process and the address that it printed."""
    with ExitStack() as stack:

        def start(*options, port=0, token=""):
            command = [sys.executable, "-m", "hyperred", "annotate", built.out, "--port", str(port), *options]
            environment = os.environ | {"HYPERRED_TOKEN": token}
            server = stack.enter_context(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
            stack.callback(server.kill)
            return server, server.stdout.readline().split()[-1]

        yield start
