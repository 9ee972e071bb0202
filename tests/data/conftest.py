import pytest

from lm_eval_icelandic.cli import main


@pytest.fixture
def command(capsys):
    """Runs lm-eval-icelandic, and gives its exit status and all that it printed."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        return status, "".join(capsys.readouterr())

    return run
