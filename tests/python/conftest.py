import os

import pytest
from hypothesis import HealthCheck, settings

import warpmatch

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    max_examples=100 * int(os.environ.get("WARPMATCH_TEST_ROUNDS") or 1),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def gpu():
    device = warpmatch.devices()[1]
    if not device.usable:
        (pytest.fail if os.environ.get("WARPMATCH_TEST_GPU") else pytest.skip)(device.description)
    return "cuda"


@pytest.fixture(scope="session", params=["cpu", "gpu"])
def device(request):
    return request.getfixturevalue("gpu") if request.param == "gpu" else "cpu"
