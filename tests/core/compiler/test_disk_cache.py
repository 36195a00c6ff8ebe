"""The folders that kernels, counts and dice tables are kept in."""

import errno
import os
import time
from pathlib import Path

import pytest

from rummisim._core.disk_cache import UNUSED_FOR, CacheFolder, digest


def folder(root, name, kind="things", **options):
    return CacheFolder(kind, digest(name), root=str(root), **options)


def age(cache, seconds):
    os.utime(cache.path, (time.time() - seconds,) * 2)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:20], lambda data: data[:-1], lambda data: data + b"\0"],
)
def test_a_damaged_file_is_missing_until_it_is_written_again(tmp_path, damage):
    cache = folder(tmp_path, "a")
    assert cache.write("file", b"content")
    path = cache.path / "file"
    path.write_bytes(damage(path.read_bytes()))
    assert cache.read("file") is None
    assert cache.write("file", b"content") and cache.read("file") == b"content"


def test_a_file_under_another_name_is_not_trusted(tmp_path):
    cache = folder(tmp_path, "a")
    cache.write("one", b"content")
    (cache.path / "one").rename(cache.path / "other")
    assert cache.read("other") is None


def test_a_full_disk_keeps_the_old_file_and_leaves_no_draft(tmp_path, monkeypatch):
    cache, real_open = folder(tmp_path, "a"), Path.open
    cache.write("file", b"old")

    def open_on_full_disk(path, mode):
        if mode == "wb":
            with real_open(path, mode) as file:
                file.write(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(path, mode)

    monkeypatch.setattr(Path, "open", open_on_full_disk)
    assert not cache.write("file", b"new") and not cache.is_writable()
    assert cache.read("file") == b"old"
    assert [path.name for path in cache.path.iterdir()] == ["file"]


def test_only_our_long_unused_folders_of_the_same_kind_are_removed(tmp_path):
    stale, read, recent = (folder(tmp_path, name) for name in "abc")
    other_kind, not_ours = folder(tmp_path, "a", "others"), tmp_path / "things-of-mine"
    for cache in (stale, read, recent, other_kind):
        cache.write("file", b"")
    for cache in (stale, read, other_kind):
        age(cache, UNUSED_FOR + 60)
    not_ours.mkdir()
    os.utime(not_ours, (0, 0))
    read.read("file")
    new = folder(tmp_path, "d")
    new.write("file", b"")
    assert set(tmp_path.iterdir()) == {read.path, recent.path, other_kind.path, not_ours, new.path}


def test_a_limit_on_folders_keeps_the_latest(tmp_path):
    caches = [folder(tmp_path, name, most=2) for name in "abc"]
    for seconds, cache in zip((30, 20, 10), caches, strict=True):
        cache.write("file", b"")
        age(cache, seconds)
    assert set(tmp_path.iterdir()) == {caches[1].path, caches[2].path}
