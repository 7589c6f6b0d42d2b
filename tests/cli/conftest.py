import json
import shlex

import pytest
from typer.testing import CliRunner

from svmqp.cli import app


@pytest.fixture
def svmqp_command(tmp_path, monkeypatch):
    """Run a command line in an empty folder, check its exit status, and return its text or its JSON."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout, parse_constant=pytest.fail) if "--json" in line else result.output

    return run
