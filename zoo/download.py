"""Finding a corpus file under ``ZOO_DATA``, or downloading it once."""

import io
import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from zoo.console import note
from zoo.errors import ZooError
from zoo.files import cache_folder


def github(repository: str, commit: str, path: str) -> str:
    return f"https://raw.githubusercontent.com/{repository}/{commit}/{quote(path)}"


@dataclass(frozen=True)
class CorpusFile:
    path: str
    """Its place under ``ZOO_DATA``."""
    url: str
    """The file itself, or a zip archive that holds it."""
    sha256: str | None = None
    encoding: str = "utf-8-sig"
    by_hand: bool = False
    """The address is an odd archive or a licence page, so the user must place the file, or the folder."""
    beside: tuple["CorpusFile", ...] = ()
    """Files that this one's reader looks for."""

    @property
    def is_at_hand(self) -> bool:
        folders = (os.environ.get("ZOO_DATA"), cache_folder() / "corpora")
        return any((Path(folder).expanduser() / self.path).exists() for folder in folders if folder)

    def fetch(self) -> Path:
        for file in self.beside:
            file.fetch()
        import pooch  # slow to import, and not needed to list the catalogue

        downloads = cache_folder() / "corpora"
        placed = Path(os.environ.get("ZOO_DATA") or downloads).expanduser() / self.path
        if placed.exists() and (self.by_hand or placed != downloads / self.path):
            if self.sha256 and self.sha256 != pooch.file_hash(str(placed)):
                note(f"{placed} differs from the published file, so scores may differ too.")
            return placed
        advice = f"put {placed.name} in {placed.parent}"
        if self.by_hand:
            raise ZooError(f"{self.path} cannot be downloaded for you: get it from {self.url} and {advice}")
        target = downloads / self.path
        if not target.is_file():
            note(f"Downloading {self.url}")
        pooch.get_logger().setLevel("ERROR")
        try:
            downloader = _download_member(target.name) if self.url.endswith(".zip") else None
            return Path(
                pooch.retrieve(self.url, self.sha256, fname=target.name, path=target.parent, downloader=downloader)
            )
        except (zipfile.BadZipFile, KeyError):
            problem = "the archive does not hold it"
        except ValueError:
            problem = "its checksum is wrong"
        except OSError as error:
            response = getattr(error, "response", None)
            problem = type(error).__name__ if response is None else f"HTTP {response.status_code}"
        raise ZooError(f"cannot download {self.path} from {self.url} ({problem}); get it another way and {advice}")


def _download_member(name: str) -> Callable[[str, str, Any], None]:
    """A pooch downloader that keeps one file of a zip archive, so that the checksum is that file's."""
    import pooch

    def download(url: str, output: str, _: Any) -> None:
        pooch.HTTPDownloader()(url, data := io.BytesIO(), None)
        with zipfile.ZipFile(data) as archive:
            Path(output).write_bytes(archive.read({Path(member).name: member for member in archive.namelist()}[name]))

    return download
