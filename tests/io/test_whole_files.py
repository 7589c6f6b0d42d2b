import gzip
import os

import pytest

from svmqp import InputError
from svmqp.io.files import read_text, write_whole


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "new" / "file"
    write_whole(path, "old α")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_whole(path, b"new")
    assert (read_text(path), list(path.parent.iterdir())) == ("old α", [path])


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_links_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write_whole(link, "text")
    assert (target.read_text(), target.stat().st_mode & 0o777, link.is_symlink()) == ("text", 0o600, True)


def test_the_limit_counts_unpacked_bytes(tmp_path):
    (tmp_path / "small.gz").write_bytes(gzip.compress(b"1" * 3 * 2**20))
    with pytest.raises(InputError, match="limit of 2 MiB"):
        read_text(tmp_path / "small.gz", limit=2 * 2**20)
