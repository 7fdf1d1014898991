import os

import pytest

from checks.running import ONE_THREAD

os.environ.update(ONE_THREAD)


@pytest.fixture(autouse=True, scope="session")
def _temporary_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEMMACHECK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
