"""Lists the shell's Applications folder, in a worker: packaged apps have no shortcut file."""

import importlib

from mio_cua.desktop.common.worker import serve


class Applications:
    def __init__(self) -> None:
        self._shell = importlib.import_module("comtypes.client").CreateObject("Shell.Application", dynamic=True)

    def names(self) -> dict[str, str]:
        """Map Start menu names to app ids."""
        items = self._shell.NameSpace("shell:AppsFolder").Items()
        listed = [items.Item(index) for index in range(items.Count)]
        return {item.Name: item.Path for item in listed if "!" in item.Path}


if __name__ == "__main__":
    serve(Applications)
