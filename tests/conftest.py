import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_dir():
    """The folder of public data sets that SVMQP_DATA names."""
    if not os.environ.get("SVMQP_DATA"):
        pytest.skip("SVMQP_DATA is not set")
    return Path(os.environ["SVMQP_DATA"])
