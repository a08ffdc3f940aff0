import pytest
from sandbox import Sandbox


@pytest.fixture
def sandbox(tmp_path):
    """On main, with an uncommitted edit and a `.env` file."""
    return Sandbox(tmp_path, ["dirty", "dotenv"])
