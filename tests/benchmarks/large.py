"""`tribunal verify` against one large file: a table's memory, and a long PDF's time."""

import json
import os
import random
import subprocess
import tempfile
import time
import zlib
from contextlib import suppress

import psutil

from deployments import MODEL, OPERATOR_KEY

from . import processes
from .evidence import MEGABYTE, words
from .folders import row as worded
from .model import CASE
from .row import Row

TABLE_BYTES = 28 * MEGABYTE
MOST_TIMES = 10
PAGES = 1500
CAPPED = ["sh", "-c", 'ulimit -d 1048576; exec "$@"', "sh"]


def rows(binaries, model, folder):
    for kind, head, row in [
        ("words", "Name,Kind,Note,Count", worded),
        ("figures", "Order,Day,Region,Units,Price,Total", figures),
        ("single digits", ",".join(f"Q{number}" for number in range(30)), digits),
        ("two short columns", "Sensor,Reading", pair),
    ]:
        _, peak = once(binaries, model, folder / kind, "table.csv", table(head, row))
        times = peak * MEGABYTE / TABLE_BYTES
        measure = f"28 MB of CSV under a 1 GB cap: {kind}"
        yield Row(measure, f"{times:.1f} × its size", f"{MOST_TIMES} ×", times <= MOST_TIMES)
    file = pdf()
    seconds, peak = once(binaries, model, folder / "pdf", "book.pdf", file)
    measure = f"A PDF of {PAGES:,} pages and {len(file) / MEGABYTE:.1f} MB"
    yield Row(measure, f"{seconds:.0f} s; {peak:.0f} MB", "Read")


def once(binaries, model, folder, name, content):
    """The seconds, and the most megabytes that the command and its child held together."""
    (folder / "sources").mkdir(parents=True)
    (folder / "sources" / name).write_bytes(content)
    (folder / "sources" / "bridge.txt").write_text(CASE.evidence)
    dice = random.Random(0)
    claims = (
        f"The {CASE.word} footbridge has {n} {words(dice, 3)} in the North." for n in (2, 3, 4)
    )
    (folder / "draft.txt").write_text(" ".join(claims))
    settings = {"TRIBUNAL_MODEL": MODEL, "OPENAI_API_KEY": OPERATOR_KEY, "TRIBUNAL_SOURCES": "none"}
    settings["TRIBUNAL_OPENAI_URL"] = f"{model}/0"
    command = [*CAPPED, binaries / "tribunal", "verify", "--document", "draft.txt"]
    command += ["--evidence", "sources", "--no-search", "--json"]
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | settings, stdout=output)
        while process.poll() is None:
            peak = max(peak, held(process.pid))
            time.sleep(0.005)
        output.seek(0)
        result = json.load(output)
    unread = [own for own in result["caveats"] if own["code"].endswith("_unread")]
    assert len(result["claims"]) == 3 and not unread, unread
    return time.perf_counter() - began, peak


def held(pid):
    # Either may end at any moment.
    with suppress(psutil.Error, OSError, TypeError):
        family = [pid, *(child.pid for child in psutil.Process(pid).children())]
        now = sum(processes.megabytes(own, "VmRSS") for own in family)
        return max(now, *map(processes.megabytes, family))
    return 0


def table(head, row):
    dice, text = random.Random(0), bytearray(f"{head}\n".encode())
    while len(text) < TABLE_BYTES:
        text += row(dice).encode()
    return text


def figures(dice):
    day = f"2024-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"
    region = dice.choice(["North", "South", "East", "West"])
    units, price = dice.randrange(100), dice.randrange(10_000) / 100
    return f"{dice.randrange(10**7)},{day},{region},{units},{price},{units * price:.2f}\n"


def digits(dice):
    return ",".join(dice.choices("12345", k=30)) + "\n"


def pair(dice):
    return f"{dice.randrange(10**5)},{dice.randrange(10**4) / 10}\n"


def pdf():
    dice = random.Random(0)
    phrases = [words(dice, 3) for _ in range(60)]
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(PAGES))
    shared = "/MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >>"
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {PAGES} {shared} >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for _ in range(PAGES):
        lines = (f"(The {' '.join(dice.choices(phrases, k=5))}.) '" for _ in range(75))
        data = zlib.compress(f"BT /F 7 Tf 9 TL 40 760 Td {' '.join(lines)} ET".encode())
        objects.append(b"<< /Type /Page /Parent 2 0 R /Contents %d 0 R >>" % (len(objects) + 2))
        head = b"<< /Filter /FlateDecode /Length %d >>" % len(data)
        objects.append(b"%s\nstream\n%s\nendstream" % (head, data))
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % own for own in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<< /Root 1 0 R >>\n%%EOF"
