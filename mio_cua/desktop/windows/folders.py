"""Finds known folders, which OneDrive and company policy often move."""

from ctypes import byref
from ctypes.wintypes import LPWSTR
from pathlib import Path
from uuid import UUID

from mio_cua.desktop.windows.api import ole32, shell32

_USERS_OWN = {
    "desktop": "B4BFCC3A-DB2C-424C-B029-7FE99A87C641",
    "documents": "FDD39AD0-238F-46AF-ADB4-6C85480369C7",
    "downloads": "374DE290-123F-4565-9164-39C4925E467B",
    "music": "4BD8D571-6D19-48D3-BE97-422220080E43",
    "pictures": "33E28130-4E1E-4676-835A-98395C3BC3BB",
    "videos": "18989B1D-99B5-455B-841C-AB7C74E4DDFC",
}
# The user's, and all users'.
_START_MENUS = ("A77F5D77-2E2B-44C3-A6A2-ABA601054A51", "0139D44E-6AFE-49F2-8690-3DAFCAE6FFB8")


def _folder(folder_id: str) -> Path | None:
    path = LPWSTR()
    failed = shell32.SHGetKnownFolderPath(UUID(folder_id).bytes_le, 0, None, byref(path))
    found = path.value
    ole32.CoTaskMemFree(path)
    return None if failed or not found else Path(found)


def redirected_folders() -> dict[str, Path]:
    return {name: path for name, folder_id in _USERS_OWN.items() if (path := _folder(folder_id))}


def start_menus() -> list[Path]:
    return [path for folder_id in _START_MENUS if (path := _folder(folder_id))]
