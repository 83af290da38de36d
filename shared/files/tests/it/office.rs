//! Office files, written out part by part.

use tribunal_documents::ReadError;
use tribunal_text::document::Cites;

use crate::{located, read, sentences, unread, zipped};

pub const NAMES: &str = r#"xmlns="urn:main" xmlns:w="urn:w" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships""#;

pub fn links(all: &[(&str, &str, &str)]) -> String {
    let link = |(id, kind, target): &(&str, &str, &str)| {
        let mode = if target.contains("://") {
            r#" TargetMode="External""#
        } else {
            ""
        };
        format!(
            r#"<Relationship Id="{id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"{mode}/>"#
        )
    };
    format!(
        "<Relationships>{}</Relationships>",
        all.iter().map(link).collect::<String>()
    )
}

/// `linked` are the document's links to its other `parts`.
pub fn docx(body: &str, linked: &[(&str, &str, &str)], parts: &[(&str, &str)]) -> Vec<u8> {
    let root = links(&[("a", "officeDocument", "word/document.xml")]);
    let document = format!("<document {NAMES}><body>{body}</body></document>");
    let linked = links(linked);
    let own = [
        ("_rels/.rels", &*root),
        ("word/_rels/document.xml.rels", &linked),
        ("word/document.xml", &document),
    ];
    zipped(&[&own, parts].concat())
}

/// A workbook whose one sheet is the part `xl/worksheets/a.xml`.
pub fn one_sheet(name: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let root = links(&[("a", "officeDocument", "xl/workbook.xml")]);
    let linked = links(&[("a", "worksheet", "worksheets/a.xml")]);
    let workbook = format!(
        r#"<workbook {NAMES}><sheets><sheet name="{name}" sheetId="1" r:id="a"/></sheets></workbook>"#
    );
    let own = [
        ("_rels/.rels", &*root),
        ("xl/_rels/workbook.xml.rels", &linked),
        ("xl/workbook.xml", &workbook),
    ];
    zipped(&[&own, parts].concat())
}

pub fn word(body: &str) -> Vec<u8> {
    let note = |kind: &str, text: &str| {
        format!(
            r#"<{kind}s {NAMES}><{kind} w:id="7"><p><r><{kind}Ref/><t>{text}</t></r></p></{kind}></{kind}s>"#
        )
    };
    let own = [
        ("s", "styles", "styles.xml"),
        ("f", "footnotes", "f.xml"),
        ("e", "endnotes", "e.xml"),
        ("l", "hyperlink", "https://example.org/a"),
    ];
    docx(
        body,
        &own,
        &[
            (
                "word/styles.xml",
                r#"<styles><style styleId="berschrift1"><name val="heading 1"/></style><style styleId="Secret"><rPr><vanish/></rPr></style></styles>"#,
            ),
            ("word/f.xml", &note("footnote", "See the log.")),
            ("word/e.xml", &note("endnote", "Or the map.")),
        ],
    )
}

#[test]
fn a_word_file_reads_as_if_its_changes_were_accepted() {
    let document = read("a.docx", &word(
        r#"<p><pPr><pStyle val="berschrift1"/></pPr><r><t>Osprey</t></r></p>
        <p><r><t>It lasts </t></r><del><r><delText>20</delText></r></del><ins><r><t>30</t></r></ins>
           <r><rPr><rStyle val="Secret"/></rPr><t>9</t></r><r><t> hours.</t><footnoteReference w:id="7"/><commentReference/></r></p>
        <p><pPr><rPr><del/></rPr></pPr><hyperlink r:id="l"><r><t>It holds</t></r></hyperlink></p>
        <p><r><t> 10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>5</t></r><r><sym char="F0B1"/><t>2 on page </t></r>
           <r><fldChar fldCharType="begin"/><instrText>PAGEREF x99</instrText><fldChar fldCharType="separate"/><t>4</t><fldChar fldCharType="end"/></r>
           <r><t>.</t><endnoteReference w:id="7"/></r></p>
        <p><r><t>Add 1</t></r><oMath><f><num><r><t>1</t></r></num><den><r><t>2</t></r></den></f></oMath><r><t>cups.</t>
           <AlternateContent><Choice><txbxContent><p><r><t>In a box.</t></r></p></txbxContent></Choice>
           <Fallback><txbxContent><p><r><t>In a box.</t></r></p></txbxContent></Fallback></AlternateContent></r></p>"#,
    )).unwrap();
    assert_eq!(
        located(&document),
        [
            "“Osprey”: Osprey",
            "“Osprey”, paragraph 1: It lasts 30 hours.",
            "footnote 1: See the log.",
            "“Osprey”, paragraph 2: It holds 10⁵±2 on page 4.",
            "endnote 1: Or the map.",
            "“Osprey”, paragraph 3: Add 1 1/2 cups.",
            "“Osprey”, paragraph 4: In a box.",
        ]
    );
    assert_eq!(
        unread(&document),
        ["deleted or struck-out text", "hidden text", "comments"]
    );
    let cited: Vec<_> = document
        .citations()
        .iter()
        .map(|own| own.cites.clone())
        .collect();
    assert_eq!(
        cited,
        [
            Cites::Footnote("1".into()),
            Cites::Link("https://example.org/a".into()),
            Cites::Endnote("1".into())
        ]
    );
}

#[test]
fn a_word_tables_merged_skipped_and_deleted_cells_move_no_value() {
    let cell = |properties: &str, text: &str| {
        format!("<tc><tcPr>{properties}</tcPr><p><r><t>{text}</t></r></p></tc>")
    };
    let rows = [
        [cell("", "Lake"), cell("", "Area"), cell("", "Depth")].concat(),
        [
            cell(r#"<vMerge val="restart"/>"#, "Tarn"),
            cell("", ""),
            cell("", "12"),
        ]
        .concat(),
        [
            "<trPr><del/></trPr>".into(),
            cell("", "Gone"),
            cell("", "0"),
            cell("", "0"),
        ]
        .concat(),
        [cell("<vMerge/>", ""), cell(r#"<gridSpan val="2"/>"#, "dry")].concat(),
        [
            r#"<trPr><gridBefore val="2"/></trPr>"#.into(),
            cell("", "8"),
        ]
        .concat(),
    ];
    let table = format!(
        "<tbl>{}</tbl>",
        rows.map(|row| format!("<tr>{row}</tr>")).concat()
    );
    let expected = [
        "| Lake | Area | Depth |",
        "| Tarn | | 12 |",
        "| Tarn | dry | dry |",
        "| | | 8 |",
    ];
    assert_eq!(sentences(&read("a.docx", &word(&table)).unwrap()), expected);
}

#[test]
fn a_workbook_gives_only_what_it_shows_and_says_what_it_does_not() {
    let text =
        |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let first = format!(
        r#"<worksheet><cols><col min="4" max="4" hidden="1"/></cols><sheetData>
        <row r="2">{}{}{}{}</row>
        <row r="3">{}<c r="C3" s="1"><v>0.25</v></c><c r="D3"><v>99</v></c><c r="E3" s="2"><v>45352</v></c></row>
        <row r="4" hidden="1"><c r="C4"><v>77</v></c></row>
        <row r="5"><c r="C5"><f>1+1</f><v/></c><c r="E5" t="e"><v>#DIV/0!</v></c></row>
        </sheetData><mergeCells><mergeCell ref="B3:B5"/></mergeCells></worksheet>"#,
        text("B2", "Lake"),
        text("C2", "Share"),
        text("D2", "Secret"),
        text("E2", "Day"),
        text("B3", "Tarn"),
    );
    let sheets = r#"<sheet name="Q3" sheetId="1" r:id="a"/><sheet name="Old" sheetId="2" state="hidden" r:id="b"/><sheet name="Torn" sheetId="3" r:id="c"/>"#;
    let own = [
        ("a", "worksheet", "worksheets/a.xml"),
        ("b", "worksheet", "worksheets/a.xml"),
        ("c", "worksheet", "worksheets/c.xml"),
    ];
    let document = read("a.xlsx", &zipped(&[
        ("_rels/.rels", &links(&[("a", "officeDocument", "xl/workbook.xml")])),
        ("xl/_rels/workbook.xml.rels", &links(&own)),
        ("xl/workbook.xml", &format!("<workbook {NAMES}><sheets>{sheets}</sheets></workbook>")),
        ("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="14"/></cellXfs></styleSheet>"#),
        ("xl/worksheets/a.xml", &first),
        ("xl/worksheets/c.xml", "<worksheet><sheetData><row><c><v>1"),
    ])).unwrap();
    assert_eq!(
        located(&document)[1..],
        [
            "Q3 row 2: | Lake | Share | Day |",
            "Q3 row 3: | Tarn | 25% | 2024-03-01 |",
            "Q3 row 5: | Tarn | | #DIV/0! |"
        ]
    );
    let said = unread(&document).join("\n");
    assert!(
        ["no saved result", "hidden sheets, rows", "sheet Torn"]
            .iter()
            .all(|part| said.contains(part)),
        "{said}"
    );
}

#[test]
fn slides_come_in_their_own_order_with_their_notes() {
    let shape = |role: &str, text: &str| {
        format!(
            r#"<sp><nvSpPr><cNvPr/><nvPr><ph type="{role}"/></nvPr></nvSpPr><txBody><p><r><t>{text}</t></r></p></txBody></sp>"#
        )
    };
    let slide = |attributes: &str, shapes: String| {
        format!("<sld {attributes}><cSld><spTree>{shapes}</spTree></cSld></sld>")
    };
    let ids = r#"<sldId id="1" r:id="b"/><sldId id="2" r:id="h"/><sldId id="3" r:id="a"/><sldId id="4" r:id="lost"/>"#;
    let own = [
        ("a", "slide", "slides/1.xml"),
        ("b", "slide", "slides/2.xml"),
        ("h", "slide", "slides/3.xml"),
    ];
    let document = read(
        "a.pptx",
        &zipped(&[
            (
                "_rels/.rels",
                &links(&[("a", "officeDocument", "ppt/presentation.xml")]),
            ),
            ("ppt/_rels/presentation.xml.rels", &links(&own)),
            (
                "ppt/presentation.xml",
                &format!("<presentation {NAMES}><sldIdLst>{ids}</sldIdLst></presentation>"),
            ),
            (
                "ppt/slides/1.xml",
                &slide("", shape("body", "It lasts 9 hours.")),
            ),
            (
                "ppt/slides/2.xml",
                &slide(
                    "",
                    shape("body", "It lasts 30 hours.")
                        + &shape("title", "Osprey")
                        + &shape("sldNum", "1"),
                ),
            ),
            (
                "ppt/slides/3.xml",
                &slide(r#"show="0""#, shape("body", "Never shown.")),
            ),
            (
                "ppt/slides/_rels/2.xml.rels",
                &links(&[("n", "notesSlide", "../notes/2.xml")]),
            ),
            (
                "ppt/notes/2.xml",
                &slide("", shape("body", "Say: when new.")),
            ),
        ]),
    )
    .unwrap();
    assert_eq!(
        located(&document),
        [
            "slide 1: Osprey",
            "slide 1: It lasts 30 hours.",
            "slide 1, notes: Say: when new.",
            "slide 3: It lasts 9 hours."
        ]
    );
    assert_eq!(
        unread(&document),
        ["hidden slides", "there is damage on slide 4"]
    );
    let mut outline = tribunal_text::document::Outline::default();
    (0..4).for_each(|block| outline.enter(&document, block));
    assert_eq!(outline.nearest(), None);
}

#[test]
fn an_open_document_leaves_out_deletions_and_comments() {
    let content = r#"<document-content><automatic-styles><style name="H"><text-properties display="none"/></style></automatic-styles>
        <body><text><tracked-changes><changed-region><deletion><p>20</p></deletion></changed-region></tracked-changes>
        <p>It lasts<s/><change-start/>30<change-end/><span style-name="H">9</span><annotation><p>Sure?</p></annotation> hours.</p></text></body></document-content>"#;
    let document = read("a.odt", &zipped(&[("content.xml", content)])).unwrap();
    assert_eq!(document.text(), "It lasts 30 hours.");
    assert_eq!(
        unread(&document),
        ["deleted or struck-out text", "hidden text", "comments"]
    );
}

#[test]
fn what_cannot_be_read_is_refused_by_its_cause() {
    let whole = word("<p><r><t>It is tall.</t></r></p>");
    assert_eq!(read("a.txt", &whole).unwrap().text(), "It is tall.");
    for (bytes, cause) in [
        (whole[..whole.len() / 2].to_vec(), "damaged"),
        (word("<p><r>"), "damaged or cut-short Word"),
        (
            word("<p><r><drawing><pic/></drawing></r></p>"),
            "pictures and no text",
        ),
        (zipped(&[("notes.txt", "It is tall.")]), "zip archive"),
        (
            zipped(&[
                ("content.xml", ""),
                ("META-INF/manifest.xml", "<encryption-data/>"),
            ]),
            "password",
        ),
    ] {
        let message = read("a.docx", &bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let mut bomb = zipped(&[("content.xml", "x")]);
    let entry = bomb
        .windows(4)
        .position(|own| own == b"PK\x01\x02")
        .unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert!(matches!(
        read("a.odt", &bomb),
        Err(ReadError::Inflates { .. })
    ));
}
