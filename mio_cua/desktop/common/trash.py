"""Tells whether a path can go to the trash. Windows silently deletes for good what its Recycle Bin won't take."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

_FIXED_DRIVE = 3
_EXPLORER = r"Software\Microsoft\Windows\CurrentVersion\Explorer"
_POLICY = r"Software\Microsoft\Windows\CurrentVersion\Policies\Explorer"


@dataclass(frozen=True)
class RecycleBin:
    in_use: bool
    capacity_mib: int | None = None

    def takes(self, path: Path) -> bool:
        return self.in_use and (self.capacity_mib is None or not _is_larger(path, self.capacity_mib << 20))


def _is_larger(path: Path, limit: int) -> bool:
    walked = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    for file in walked if path.is_dir() and not path.is_symlink() else (path,):
        if (limit := limit - file.lstat().st_size) < 0:
            return True
    return False


def trash_takes(path: Path) -> bool:
    """Return False where moving the path to the trash would delete it for good. Other systems raise an error there."""
    if sys.platform == "win32":
        return _recycle_bin_of(path).takes(path)
    return True


if sys.platform == "win32":
    import ctypes
    import winreg

    def _recycle_bin_of(path: Path) -> RecycleBin:
        kernel = ctypes.WinDLL("kernel32")
        root, volume = ctypes.create_unicode_buffer(1024), ctypes.create_unicode_buffer(64)
        kernel.GetVolumePathNameW(os.path.realpath(path.parent), root, len(root))
        if kernel.GetDriveTypeW(root) != _FIXED_DRIVE or _number(_POLICY, "NoRecycleFiles"):
            return RecycleBin(in_use=False)
        kernel.GetVolumeNameForVolumeMountPointW(root, volume, len(volume))
        guid = volume.value.partition("Volume")[2].rstrip("\\")
        key = rf"{_EXPLORER}\BitBucket\Volume\{guid}"
        return RecycleBin(not _number(key, "NukeOnDelete"), _number(key, "MaxCapacity"))

    def _number(key: str, name: str) -> int | None:
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
                return int(winreg.QueryValueEx(opened, name)[0])
        except OSError:
            return None
