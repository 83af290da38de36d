"""Has LibreOffice Writer accept or reject a file's changes, and prints all of its text.

It runs under the system's Python, which has LibreOffice's bindings.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:{pipe};StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.2)
    raise TimeoutError("LibreOffice did not start")


def text_of(document):
    apart = [document.Footnotes, document.Endnotes, document.DrawPage]
    others = [all.getByIndex(at) for all in apart for at in range(all.Count)]
    return "\n".join(getattr(own, "String", "") for own in [document.Text, *others])


def main(profile, jobs):
    pipe = f"pipe,name=writer{os.getpid()};urp"
    options = ["--headless", "--norestore", f"-env:UserInstallation={Path(profile).as_uri()}"]
    with subprocess.Popen(["soffice", *options, f"--accept={pipe}"], stdout=sys.stderr):
        services = connect(pipe).ServiceManager
        desktop = services.createInstance("com.sun.star.frame.Desktop")
        dispatcher = services.createInstance("com.sun.star.frame.DispatchHelper")
        texts = []
        try:
            for path, choice in json.loads(jobs):
                hidden = (PropertyValue(Name="Hidden", Value=True),)
                document = desktop.loadComponentFromURL(Path(path).as_uri(), "_blank", 0, hidden)
                command = f".uno:{choice.title()}AllTrackedChanges"
                dispatcher.executeDispatch(document.CurrentController.Frame, command, "", 0, ())
                texts.append(text_of(document))
                document.close(True)
        finally:
            desktop.terminate()
    print(json.dumps(texts))


main(*sys.argv[1:])
