"""Word files as Word writes them, and what other programs read in them."""

import io
import json
import re
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from devtools import tools

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
SPACES = {
    "w": MAIN,
    "r": LINKS,
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
    "v": "urn:schemas-microsoft-com:vml",
}
BOUND = " ".join(f'xmlns:{name}="{space}"' for name, space in SPACES.items())
BY_BEN = 'w:author="Ben" w:date="2026-01-05T09:00:00Z"'


def run(text, style=""):
    style = style and f"<w:rPr>{style}</w:rPr>"
    return f'<w:r>{style}<w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(own if own.startswith('<') else run(own) for own in runs)}</w:p>"


def table(*rows):
    grid = '<w:gridCol w:w="3000"/>' * len(rows[0])
    head = "<w:trPr><w:tblHeader/></w:trPr>"
    cells = ["".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows]
    lines = "".join(f"<w:tr>{head * (at == 0)}{own}</w:tr>" for at, own in enumerate(cells))
    width = '<w:tblW w:w="0" w:type="auto"/>'
    return f"<w:tbl><w:tblPr>{width}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{lines}</w:tbl>"


def field(instruction, shown):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{own}"/></w:r>' for own in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{run(shown)}{end}"


def note_mark(number, kind="footnote"):
    return f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>'


def text_box(text):
    """With its copy for older programs."""
    content = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    size = 'cx="3600000" cy="500000"'
    shape = (
        f'<wps:wsp><wps:cNvSpPr txBox="1"/><wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/>'
        '</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></wps:spPr>'
        f"<wps:txbx>{content}</wps:txbx><wps:bodyPr/></wps:wsp>"
    )
    return (
        '<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:inline>'
        f'<wp:extent {size}/><wp:docPr id="1" name="Box"/><a:graphic>'
        f'<a:graphicData uri="{SPACES["wps"]}">{shape}</a:graphicData></a:graphic></wp:inline>'
        '</w:drawing></mc:Choice><mc:Fallback><w:pict><v:rect style="width:280pt;height:40pt">'
        f"<v:textbox>{content}</v:textbox></v:rect></w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )


def docx(*blocks, footnotes=(), endnotes=(), comments=(), padding=b""):
    """Notes are numbered from 2, and Ben's comments from 50. `padding` stands for a photograph."""

    def notes(kind, texts, first, signed=""):
        each = (
            f'<w:{kind} w:id="{number}" {signed}>{paragraph(text)}</w:{kind}>'
            for number, text in enumerate(texts, first)
        )
        return "".join(each)

    rule = '<w:{0} w:type="{1}" w:id="{2}"><w:p><w:r><w:{1}/></w:r></w:p></w:{0}>'
    contents = {"styles": "<w:docDefaults/>", "comments": notes("comment", comments, 50, BY_BEN)}
    for kind, texts in {"footnote": footnotes, "endnote": endnotes}.items():
        rules = rule.format(kind, "separator", 0) + rule.format(kind, "continuationSeparator", 1)
        contents[f"{kind}s"] = texts and rules + notes(kind, texts, 2)
    contents = {name: own for name, own in contents.items() if own}
    link = f'<Relationship Id="{{0}}" Type="{LINKS}/{{0}}" Target="{{1}}.xml"/>'
    links = f'<Relationships xmlns="{PACKAGE}/relationships">{{}}</Relationships>'
    override = f'<Override PartName="/word/{{}}.xml" ContentType="{TYPE}.{{}}+xml"/>'
    types = override.format("document", "document.main")
    types += "".join(override.format(name, name) for name in contents)
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="jpeg" ContentType="image/jpeg"/>{types}</Types>',
        "_rels/.rels": links.format(link.format("officeDocument", "word/document")),
        "word/_rels/document.xml.rels": links.format("".join(link.format(n, n) for n in contents)),
    }
    contents["document"] = f"<w:body>{''.join(blocks)}</w:body>"
    parts |= {f"word/{n}.xml": f"<w:{n} {BOUND}>{own}</w:{n}>" for n, own in contents.items()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}')
        if padding:
            archive.writestr("word/media/photograph.jpeg", padding)
    return packed.getvalue()


def parts_of(file):
    with zipfile.ZipFile(io.BytesIO(file) if isinstance(file, bytes) else file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def said(file, element, author="Tribunal"):
    """The text of each of an author's comments, insertions or deletions."""
    trees = (ElementTree.fromstring(xml) for n, xml in parts_of(file).items() if n.endswith(".xml"))
    found = (own for tree in trees for own in tree.iter(f"{{{MAIN}}}{element}"))
    return [
        "\n".join("".join(part.itertext()) for part in own)
        for own in found
        if own.get(f"{{{MAIN}}}author") == author
    ]


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def by_pandoc(path, choice):
    """As Markdown, which shows bold and italics too."""
    options = [f"--track-changes={choice}", "--wrap=none", "--to=gfm"]
    return re.sub(r"[ -]+", " ", output_of(tools.BIN / "pandoc", *options, path))


def by_libreoffice(folder, *jobs):
    """For each (path, choice), the text once Writer has accepted or rejected every change."""
    script = Path(__file__).with_name("writer.py")
    asked = json.dumps([(str(path), choice) for path, choice in jobs])
    return json.loads(output_of(tools.DEBIAN_PYTHON, "-I", script, folder / "profile", asked))


def schema_errors(path):
    script = (
        "import sys, openxml_audit\n"
        "for own in openxml_audit.OpenXmlValidator().validate(sys.argv[1]).errors:\n"
        "    print(own.part_uri, own.description)"
    )
    return set(output_of(tools.python_of("ooxml"), "-c", script, path).splitlines())
