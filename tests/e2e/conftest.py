import os

import pytest

pytest.register_assert_rewrite("driver")

from driver import Workshop  # noqa: E402


# Their time goes into geometry on well-formed models, which the sanitizers slow about threefold.
HEAVY = """actions animate atlas blender controls correctives foreign_rigs fused_limbs hints inspect joint_loops lod
           make manual normalize parts pitfalls polish pose repair retopo rig shell skeletons stored studio
           sweep""".split()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.stem.removeprefix("test_") in HEAVY:
            item.add_marker("heavy")


@pytest.fixture(scope="session", autouse=True)
def own_state(tmp_path_factory):
    """Keeps the tests' jobs out of the user's queue."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    os.environ.pop("SINEW_QUEUE", None)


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
