"""What is told of a tab's downloads."""

import hashlib
from pathlib import Path

from mio_cua.core.messages import tr
from mio_cua.desktop.browser.session import Facts
from mio_cua.scene.text import quote

_UNSUSPECTED = ("safe", "accepted", "deepScannedSafe", "allowlistedByPolicy")


def is_running(download: Facts) -> bool:
    return download["state"] == "in_progress" and download["danger"] in _UNSUSPECTED


def status_of(download: Facts) -> str:
    name = Path(download["path"]).name
    if download["state"] == "complete":
        return tr("Downloaded {name}", name=name)
    if download["state"] == "interrupted":
        return tr("Download failed: {why}", why=download["error"])
    return tr("Downloading {name}", name=name) if is_running(download) else tr("A download waits for the person")


def report_of(download: Facts) -> str:
    """Of one that has ended. The size and the digest are of the file itself."""
    if download["state"] != "complete":
        return status_of(download)
    try:
        with Path(download["path"]).open("rb") as file:
            digest, size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
    except OSError as error:
        return tr("Can't read {path}: {why}.", path=download["path"], why=error.strerror)
    return tr(
        "downloaded {path}, {size} bytes, SHA-256 {digest}",
        path=quote(download["path"], 4096),
        size=size,
        digest=digest,
    )
