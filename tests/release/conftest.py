import pytest

from tests.release import RELEASES, unpack


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path, monkeypatch):
    """Each release's folder in turn. The test runs among unpacked copies of its samples."""
    unpack(request.param, tmp_path)
    monkeypatch.chdir(tmp_path)
    return request.param
