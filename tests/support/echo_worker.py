import os
import time

from mio_cua.desktop.common.worker import serve


class Echo:
    def echo(self, text):
        print("noise")
        return [text, os.getpid()]

    def hang(self):
        time.sleep(600)

    def fail(self):
        raise ValueError("no")


serve(Echo)
