import bz2
import gzip
import random

import pyarrow as pa
import pytest
from building import write

from propsuggest.core.errors import InputError
from propsuggest.store.sources import streams as sources
from propsuggest.store.sources.streams import CutOffError, open_source, read_lines, short_name

TEXT = "".join(f"{n} {random.Random(n).random()}\n" for n in range(3000)).encode()
PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "parallel bzip2": bz2.compress,
    "zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
}


@pytest.fixture(params=PACKERS)
def pack(request, monkeypatch):
    if request.param == "parallel bzip2":
        monkeypatch.setattr(sources, "CHUNK_BYTES", 100)
    return PACKERS[request.param]


def unpacked(path):
    with open_source(path) as stream:
        stream.head()
        return b"".join(iter(stream.read, b""))


def test_every_member_is_read(tmp_path, pack):
    members = pack(b"[\n") + pack(b"") + pack(TEXT * 30) + pack(b"]") + bytes(9)
    assert unpacked(write(tmp_path / "misnamed.txt", members)) == b"[\n" + TEXT * 30 + b"]"


@pytest.mark.parametrize("lost", [1, 6, 5000])
def test_a_cut_off_file(tmp_path, pack, lost):
    with pytest.raises(CutOffError, match="is cut off after"):
        unpacked(write(tmp_path / "x", pack(TEXT)[:-lost]))


def test_a_damaged_later_member(tmp_path, pack):
    with pytest.raises(CutOffError, match="is damaged"):
        unpacked(write(tmp_path / "x", pack(TEXT) + b"X" + pack(TEXT)[1:]))


def test_a_wrong_checksum(tmp_path):
    packed = bytearray(gzip.compress(TEXT))
    packed[-6] ^= 1
    with pytest.raises(CutOffError, match="checksum"):
        unpacked(write(tmp_path / "x", bytes(packed)))


def test_text_that_is_not_utf8(tmp_path):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        list(read_lines(write(tmp_path / "x", "Zoë\n".encode("latin-1"))))


def test_a_store_learns_no_folder_or_secret():
    assert short_name("/home/ada/dump.gz") == "dump.gz"
    assert short_name("https://ada:secret@example.org/a/dump.gz?key=1") == "https://example.org/a/dump.gz"
