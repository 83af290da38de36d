"""Tribunal's own files: never evidence, never over a source, and whole or not there at all."""

import json
import os
import re
import resource
import signal
import subprocess

import pytest

from caller import eventually
from fakes import Gate
from terminal import by_figures, lamps

SOURCE = f"{lamps('Ashby', 100)}\n{lamps('Elmby', 108)}\nBoth were painted last year."
WRONG = lamps("Elmby", 7)
CHECK = ["verify", "--document", "draft.md", "--evidence", ".", "--no-search"]
OUTPUTS = ["a.patch", "a.xml", "a.sarif", "a.md", "a.json", "a.html"]


def writing(names):
    return [word for name in names for word in ("-o", name)]


@pytest.fixture
def editor(terminal, tmp_path_factory):
    terminal.env["TMPDIR"] = str(tmp_path_factory.mktemp("temporary"))
    terminal.write("sources/lamps.md", SOURCE)
    terminal.write("draft.md", WRONG + "\n")
    return terminal


def every_output(editor):
    text = editor(*CHECK, "--all", *writing(OUTPUTS)).stdout
    editor.write("rows.jsonl", json.dumps({"text": WRONG, "documents": [SOURCE]}))
    batch = ["b.md", "b.html", "b.json", "b.xml", "b.sarif"]
    rows = editor("batch", "rows.jsonl", "--results", "done.jsonl", *writing(batch)).stdout
    names = [*OUTPUTS, *batch, "done.jsonl"]
    sorted_keys = json.dumps(editor.json("a.json"), sort_keys=True, indent=4)
    texts = [text, text.replace("\n", "\r\n"), rows, sorted_keys, *map(editor.read, names)]
    for name in [*names, "rows.jsonl"]:
        (editor.folder / name).unlink()
    return texts


def shown(counting):
    """What the judge has read of the evidence since this was last asked."""
    sentences = {text for own in counting.seen("judge") for text in own.sentences.values()}
    counting.requests.clear()
    return sentences


def test_no_output_is_evidence_in_any_format_or_under_any_name(editor, counting, embedded):
    texts = every_output(editor)
    for number, text in enumerate(texts):
        editor.write(f"kept/notes-{number}.txt", text)
    editor.write("kept/none.patch", "")
    shown(counting)
    for _ in range(2):
        ran = editor(*CHECK, "--strict", *writing(OUTPUTS), code=3)
        assert shown(counting) == set(SOURCE.splitlines()) and "Fixed" not in ran.stdout
    documents = [{"text": text} for text in [SOURCE, *texts]]
    result = embedded.run("verify_document", text=WRONG, documents=documents, search=False)
    assert shown(counting) == set(SOURCE.splitlines()) and not result["passed"]

    editor.write("draft.md", lamps("Elmby", 108))
    editor(*CHECK, "--strict", "--since", "a.json", "--evidence", "a.html", "-o", "a.html")


def test_a_report_among_other_words_is_no_evidence_and_stops_the_pass(editor, counting):
    report, result = editor(*CHECK).stdout, editor(*CHECK, "--json").stdout
    editor.write("draft.md", lamps("Elmby", 108))
    shown(counting)
    claims = json.dumps(json.loads(result)["claims"])
    for notes in (
        f"{report}\nIt has 90 now.",
        f"It has 90 now.\n{report}",
        report.replace("\n\n", "\n\nIt has 90 now.\n\n", 1),
        "\n".join(report.splitlines()[:8]),
        claims,
        result.replace('"', "”"),
    ):
        editor.write("notes.txt", notes)
        ran = editor(*CHECK, "--fail-on", "contradicted", code=3)
        assert "notes.txt" in ran.stdout and shown(counting) == set(SOURCE.splitlines())


@pytest.mark.parametrize(
    "target", ["sources/lamps.md", "./sources/../sources/lamps.md", "link.md", "far.md", "draft.md"]
)
def test_a_source_is_never_overwritten(editor, counting, target):
    editor.write("far.md", "Oakby is far.")
    os.symlink("../far.md", editor.folder / "sources/near.md")
    os.symlink("sources/lamps.md", editor.folder / "link.md")
    before = editor.read(target)
    check = ["verify", "--document", "draft.md", "--evidence", "sources", "--no-search"]
    assert "would be overwritten" in editor(*check, "-o", target, code=1).stderr
    assert (editor.read(target), counting.requests) == (before, [])
    for _ in range(2):
        editor(*check, "-o", "sources/report.md")


@pytest.mark.parametrize("command", ["verify --document - --evidence sources", "batch -"])
def test_what_the_shell_feeds_in_is_never_overwritten(editor, command):
    ran = editor.other("sh", "-c", f"tribunal {command} -o draft.md < draft.md", code=1)
    assert "would be overwritten" in ran.stderr and editor.read("draft.md") == WRONG + "\n"


def test_the_file_that_the_shell_has_emptied_for_the_report_is_not_missed(editor):
    editor.write("draft.md", lamps("Elmby", 108))
    editor.other("sh", "-c", f"tribunal {' '.join(CHECK)} --strict > sources/out.txt")


@pytest.mark.parametrize("ending", ["killed", "failed"])
def test_an_output_is_replaced_whole_or_not_at_all(editor, ending):
    """A limit on a file's size kills the process at the write that passes it, or fails it."""
    editor(*CHECK, *writing(OUTPUTS))
    before = {name: editor.read(name) for name in OUTPUTS}
    command = [editor.binaries / "tribunal", *CHECK, "--since", "a.json"]
    for name in OUTPUTS:
        size = len(before[name].encode())
        for limit in (0, 1, size // 2, size * 9 // 10):

            def limited(limit=limit):
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                action = signal.SIG_DFL if ending == "killed" else signal.SIG_IGN
                signal.signal(signal.SIGXFSZ, action)

            ran = subprocess.run(
                [*command, "-o", name],
                env=editor.env,
                cwd=editor.folder,
                capture_output=True,
                preexec_fn=limited,
            )
            assert ran.returncode == (-signal.SIGXFSZ if ending == "killed" else 2), ran.stderr
            assert editor.read(name) == before[name], (name, limit)
    assert ending == "killed" or not list(editor.folder.glob(".*"))
    editor.write("draft.md", lamps("Elmby", 108))
    editor(*CHECK, "--since", "a.json", "--strict")


def test_a_replaced_output_keeps_its_link_and_its_permissions(editor):
    editor.write("kept/a.json", "")
    os.chmod(editor.folder / "kept/a.json", 0o640)
    os.symlink("kept/a.json", editor.folder / "a.json")
    editor(*CHECK, "-o", "a.json")
    assert editor.json("kept/a.json")["status"] == "complete"
    assert (editor.folder / "kept/a.json").stat().st_mode & 0o777 == 0o640


def held_at_the_second_sitting(editor, counting):
    editor.write("draft.md", f"{lamps('Ashby', 100)}\n\n" * 25 + WRONG)
    gate = Gate()
    counting.script["judge"] = lambda r, usual: (
        gate(r, by_figures(r, usual)) if "Elmby" in r.claim else by_figures(r, usual)
    )
    return gate


def test_closing_the_terminal_keeps_what_was_paid_for(editor, counting):
    gate = held_at_the_second_sitting(editor, counting)
    terminal, line = os.openpty()
    command = [editor.binaries / "tribunal", *CHECK, "--json"]
    env, ends = editor.env | {"NO_COLOR": "1"}, {"stdout": line, "stderr": line}
    with subprocess.Popen(command, env=env, cwd=editor.folder, **ends) as running:
        said = bytearray()
        eventually(lambda: said.extend(os.read(terminal, 999)) or b"judge fin" in said, "a verdict")
        os.close(terminal)
        os.close(line)
        running.send_signal(signal.SIGHUP)
    gate.open()
    (kept,) = (own.path for own in os.scandir(editor.env["TMPDIR"]))
    assert running.returncode == 2 and re.search(r"tribunal-\w+\.json", kept)
    counting.requests.clear()
    editor(*CHECK, "--since", kept)
    assert counting.judged() == [WRONG]


def test_a_run_under_nohup_outlives_its_terminal(editor, counting):
    gate = held_at_the_second_sitting(editor, counting)
    command = ["nohup", editor.binaries / "tribunal", *CHECK, "-o", "a.json"]
    with subprocess.Popen(command, env=editor.env, cwd=editor.folder) as running:
        gate.wait_until_reached()
        running.send_signal(signal.SIGHUP)
        gate.open()
    assert (running.returncode, editor.json("a.json")["status"]) == (0, "complete")
