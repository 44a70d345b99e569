import pytest

from course.cli.main import main


@pytest.fixture
def leanwall(capsys):
    """Runs a command in this process, and gives its status, output and error output."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as leaving:
            status = leaving.code
        return status, *capsys.readouterr()

    return run
