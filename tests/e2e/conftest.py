import pytest

pytest.register_assert_rewrite("driver")

from driver import Workshop  # noqa: E402


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("shop"))


@pytest.fixture
def person(shop):
    """The path of a biped with no rig."""
    return shop.sample()


@pytest.fixture
def rigged(shop, person):
    """That biped as `sinew rig` leaves it."""
    return shop.call("rig", person)
