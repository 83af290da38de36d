"""Seeded drafts with a figure in every kind of place, in every format that is read."""

import csv
import io
import json
import random
import subprocess
import zipfile
from email.message import EmailMessage

# Each `{}` becomes a fact: a made-up name with its figure.
SECTIONS = [
    "## {}\n\nIt is a fine sight. {}. {}.",
    "## Findings\n\n- {}\n- {}.\n    - {}\n\nThen:\n\n1. {}.\n2. {}.",
    "## Survey\n\nTable: {}\n\n| Place | Length |\n|---|---|\n| {cells} |\n| {cells} |",
    "## Remarks\n\n> {}.\n\nNobody objected.[^1]\n\n[^1]: {}.",
    "## Views\n\n![{}](view.png)\n\nNotes:\n\n1. {}.\n2. {}.",
]
ENDINGS = [
    "## References\n\n1. Quill, M. (2019). Mills of the north. Journal of Mills, 4(2), 77-91.\n"
    "2. Tarn, I. (2020). Weirs and races. Journal of Mills, 5(1), 3-20. {}.\n\n"
    "**Appendix**\n\n{}.\n\n{}.",
    "## Reference\n\n- {}.\n- {}.",
]
# The smallest picture that there is.
PICTURE = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de"
    "0000000c49444154789c63606060000000040001f61738550000000049454e44ae426082"
)
BY_PANDOC = {
    "html": "html",
    "tex": "latex",
    "txt": "plain",
    "docx": "docx",
    "odt": "odt",
    "pptx": "pptx",
}
TABLES = ["csv", "json", "xlsx", "ods"]
FORMATS = ["md", *BY_PANDOC, "pdf", "eml", "srt", *TABLES]


class Draft:
    def __init__(self, seed, ending, folder):
        self.dice, self.ending, self.folder = random.Random(f"{seed}{ending}"), ending, folder
        self.facts = {}
        self.bytes = self._table() if ending in TABLES else self._prose()

    def source(self):
        """In other words and another order, so that it is no copy."""
        lines = (
            f"Surveyors gave {n} metres as the length of {at}." for at, n in self.facts.items()
        )
        return "\n\n".join(sorted(lines))

    def changed(self, name):
        """The file with that one figure wrong."""
        right = self.facts[name]
        wrong = f"{int(right[0]) % 9 + 1}{right[1:]}"
        if not zipfile.is_zipfile(io.BytesIO(self.bytes)):
            return self.bytes.replace(right.encode(), wrong.encode())
        with zipfile.ZipFile(io.BytesIO(self.bytes)) as old:
            parts = {part: old.read(part) for part in old.namelist()}
        return zipped({n: own.replace(right.encode(), wrong.encode()) for n, own in parts.items()})

    def _fact(self):
        name = "".join(self.dice.choice(["bar", "kel", "mon", "tiv", "zul"]) for _ in range(2))
        name = f"{name}{'aeiou'[len(self.facts) % 5]}{'dgknrs'[len(self.facts) // 5]}".title()
        self.facts[name] = (
            f"{self.dice.randrange(1, 10)}{len(self.facts) + 10}{self.dice.randrange(10, 99) | 1}7"
        )
        return name, self.facts[name]

    def _markdown(self):
        sections = self.dice.sample(SECTIONS, len(SECTIONS))
        sections.append(self.dice.choice(ENDINGS))
        if self.ending == "srt":
            # Nobody speaks a footnote or a list of references.
            sections = [own for own in sections if "[^1]" not in own and "Quill" not in own]
        text = "\n\n".join(["# {}", *sections])
        while "{cells}" in text:
            text = text.replace("{cells}", "{} | {} metres".format(*self._fact()), 1)
        facts = ("{} is {} metres long".format(*self._fact()) for _ in range(text.count("{}")))
        return text.format(*facts) + "\n"

    def _prose(self):
        markdown = self._markdown()
        if self.ending == "md":
            return markdown.encode()
        (self.folder / "view.png").write_bytes(PICTURE)
        command = ["pandoc", "--to", BY_PANDOC.get(self.ending, "plain"), "--output", "-"]
        command += ["--wrap", "none", "--from", "markdown-auto_identifiers"]
        made = subprocess.run(
            command, input=markdown.encode(), cwd=self.folder, capture_output=True, check=True
        ).stdout
        if self.ending in BY_PANDOC:
            return made
        return {"pdf": pdf, "eml": mail, "srt": subtitles}[self.ending](made.decode())

    def _table(self):
        header = ["Place", "Metres"]
        rows = [list(self._fact()) for _ in range(4)]
        if self.ending == "json":
            return json.dumps([dict(zip(header, row, strict=True)) for row in rows]).encode()
        rows = [["{} is {} metres long".format(*self._fact())], [], header, *rows]
        return {"csv": delimited, "xlsx": workbook, "ods": spreadsheet}[self.ending](rows)


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def pdf(text):
    """One tall page. A reader finds the objects without their index."""
    lines = [own for own in text.splitlines() if own.strip("- ") or not own]
    escaped = (own.replace("(", "\\(").replace(")", "\\)") for own in lines)
    ink = "BT /F 10 Tf 14 TL 50 1900 Td " + " ".join(f"({own}) '" for own in escaped) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 2200]/Contents 4 0 R/Resources"
        "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>>",
        f"<</Length {len(ink)}>>\nstream\n{ink}\nendstream",
    ]
    body = "".join(f"{n} 0 obj\n{own}\nendobj\n" for n, own in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Size 5>>\n%%EOF\n".encode("latin-1")


def mail(text):
    message = EmailMessage()
    title, _, rest = text.partition("\n")
    message["From"], message["Subject"] = "ada@mill.example", title
    message.set_content(rest, cte="8bit")
    return message.as_bytes()


def subtitles(text):
    cues = enumerate(text.split("\n\n"), 1)
    cue = "{0}\n00:{0:02}:00,000 --> 00:{0:02}:05,000\n{1}\n\n".format
    return "".join(cue(n, own) for n, own in cues).encode()


def delimited(rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode()


def workbook(rows):
    schemas = "http://schemas.openxmlformats.org"
    main, kinds = (
        f"{schemas}/spreadsheetml/2006/main",
        f"{schemas}/officeDocument/2006/relationships",
    )

    def links(kind, target):
        link = f'<Relationship Id="r1" Type="{kinds}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{schemas}/package/2006/relationships">{link}</Relationships>'

    def row(number, cells):
        cell = '<c r="{}{}" t="inlineStr"><is><t>{}</t></is></c>'.format
        filled = "".join(cell("ABC"[n], number, own) for n, own in enumerate(cells))
        return f'<row r="{number}">{filled}</row>'

    data = "".join(row(number, cells) for number, cells in enumerate(rows, 1))
    data = f"<sheetData>{data}</sheetData>"
    sheets = '<sheets><sheet name="Survey" sheetId="1" r:id="r1"/></sheets>'
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types"/>',
            "_rels/.rels": links("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{kinds}">{sheets}</workbook>',
            "xl/_rels/workbook.xml.rels": links("worksheet", "worksheets/sheet1.xml"),
            "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{main}">{data}</worksheet>',
        }
    )


def spreadsheet(rows):
    spaces = " ".join(
        f'xmlns:{own}="urn:oasis:names:tc:opendocument:xmlns:{own}:1.0"'
        for own in ("office", "table", "text")
    )
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    data = "".join(
        f"<table:table-row>{''.join(map(cell.format, own))}</table:table-row>" for own in rows
    )
    table = f'<table:table table:name="Survey">{data}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )
