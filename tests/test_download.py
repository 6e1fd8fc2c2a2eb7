import hashlib
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from zoo.download import CorpusFile
from zoo.errors import ZooError


@pytest.fixture
def served(tmp_path):
    """A corpus file on a loopback server."""
    (tmp_path / "dev.txt").write_text("corpus")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield CorpusFile(
        "x/dev.txt", f"http://127.0.0.1:{server.server_port}/dev.txt", hashlib.sha256(b"corpus").hexdigest()
    )
    server.shutdown()
    server.server_close()


def test_downloads_once(served, tmp_path):
    path = served.fetch()
    (tmp_path / "dev.txt").unlink()
    assert served.fetch() == path
    assert path.read_text() == "corpus"


def test_a_file_under_zoo_data_wins(served, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ZOO_DATA", str(tmp_path))
    (tmp_path / "x").mkdir()
    (tmp_path / "x/dev.txt").write_text("edited")
    assert served.fetch().read_text() == "edited"
    assert "differs from the published file" in capsys.readouterr().err


@pytest.mark.parametrize(("content", "problem"), [("corp", "checksum is wrong"), (None, "HTTP 404")])
def test_a_failure_names_file_address_and_folder_and_keeps_nothing(served, tmp_path, content, problem):
    (tmp_path / "dev.txt").write_text(content) if content else (tmp_path / "dev.txt").unlink()
    with pytest.raises(ZooError, match=problem) as failure:
        served.fetch()
    folder = tmp_path / "cache/corpora/x"
    assert all(part in str(failure.value) for part in ("x/dev.txt", served.url, str(folder)))
    assert not list(folder.iterdir())


def test_a_download_that_is_cut_off_keeps_nothing_even_with_no_checksum(served, tmp_path, monkeypatch):
    unchecked = replace(served, sha256=None)
    with monkeypatch.context() as patch:
        patch.setattr(SimpleHTTPRequestHandler, "copyfile", lambda _, source, sink: sink.write(source.read(3)))
        with pytest.raises(ZooError, match=r"cannot download x/dev\.txt"):
            unchecked.fetch()
    assert not list((tmp_path / "cache/corpora/x").iterdir())
    assert unchecked.fetch().read_text() == "corpus"


def test_a_damaged_download_is_fetched_again(served):
    served.fetch().write_text("corpse")
    assert served.fetch().read_text() == "corpus"


def test_a_file_comes_out_of_its_zip_archive(served, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("inner/dev.txt", "corpus")
    assert replace(served, url=served.url.replace("dev.txt", "all.zip")).fetch().read_text() == "corpus"


def test_a_file_to_place_by_hand_is_not_downloaded(served):
    with pytest.raises(ZooError, match="cannot be downloaded for you"):
        replace(served, by_hand=True).fetch()
