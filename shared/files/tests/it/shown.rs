//! What a reader of a finished Office file sees is read, or stops a pass.

use crate::office::{NAMES, links, word};
use crate::{draft, located, read, sentences, stops, unread, zipped};

const WRONG: &str = "The bridge is 999 metres long.";
const CHART: &str = "<graphic><graphicData><chart/></graphicData></graphic>";

fn paragraph(text: &str) -> String {
    format!("<p><r><t>{text}</t></r></p>")
}

fn field(instruction: &str, result: &str) -> String {
    format!(
        r#"<r><fldChar fldCharType="begin"/><instrText>{instruction}</instrText><fldChar fldCharType="separate"/><t>{result}</t><fldChar fldCharType="end"/></r>"#
    )
}

fn open_document(body: &str, masters: &str) -> Vec<u8> {
    zipped(&[
        (
            "content.xml",
            &format!("<document-content><body>{body}</body></document-content>"),
        ),
        (
            "styles.xml",
            &format!("<document-styles><master-styles>{masters}</master-styles></document-styles>"),
        ),
    ])
}

#[test]
fn a_word_drafts_headers_and_footers_are_read_once_without_page_numbers() {
    let numbered = format!(
        r#"<p><r><t>Mill report | Page </t></r>{}<r><t> of </t></r><fldSimple instr=" NUMPAGES "><r><t>7</t></r></fldSimple></p><p>{}</p>"#,
        field(r" PAGE \* MERGEFORMAT ", "2"),
        field("PAGE", "2"),
    );
    let own = [
        ("a", "footer", "f.xml"),
        ("b", "header", "h1.xml"),
        ("c", "header", "h2.xml"),
    ];
    let file = zipped(&[
        (
            "_rels/.rels",
            &links(&[("a", "officeDocument", "word/document.xml")]),
        ),
        ("word/_rels/document.xml.rels", &links(&own)),
        (
            "word/document.xml",
            &format!(
                "<document><body>{}</body></document>",
                paragraph("It is old.")
            ),
        ),
        (
            "word/h1.xml",
            &format!("<hdr {NAMES}><w:p><w:r><w:t>{WRONG}</w:t></w:r></w:p></hdr>"),
        ),
        (
            "word/h2.xml",
            &format!(
                "<hdr><tbl><tr><tc>{}</tc></tr></tbl></hdr>",
                paragraph(WRONG)
            ),
        ),
        ("word/f.xml", &format!("<ftr>{numbered}</ftr>")),
    ]);
    let document = draft(&file);
    assert_eq!(
        located(&document),
        [
            &format!("page header or footer: {WRONG}"),
            "page header or footer: Mill report",
            "paragraph 1: It is old."
        ]
    );
    assert_eq!(unread(&document), [""; 0]);
    assert_eq!(
        unread(&read("a.docx", &file).unwrap()),
        ["page headers and footers"]
    );
}

#[test]
fn an_open_document_drafts_master_pages_are_read() {
    let pages = format!(
        r#"<master-page name="A"><header><p>{WRONG}</p></header><header-left display="false"><p>Off</p></header-left>
        <footer><p>Page <page-number>1</page-number> / <page-count>7</page-count></p></footer></master-page>
        <master-page name="B"><header><p>{WRONG}</p></header></master-page>"#
    );
    let text = open_document("<text><p>It is old.</p></text>", &pages);
    assert_eq!(sentences(&draft(&text)), [WRONG, "It is old."]);
    assert_eq!(
        unread(&read("a.odt", &text).unwrap()),
        ["page headers and footers"]
    );

    let slides = open_document(
        r#"<presentation><footer-decl>It has 3 arches.</footer-decl><page master-page-name="A"><frame><p>It is old.</p></frame></page></presentation>"#,
        &format!(
            r#"<master-page name="A"><frame class="title"><p>Click here</p></frame><frame><p>{WRONG}</p></frame></master-page>
            <master-page name="B"><frame><p>Unused</p></frame></master-page>"#
        ),
    );
    assert_eq!(
        sentences(&draft(&slides)),
        ["It has 3 arches.", WRONG, "It is old."]
    );
}

#[test]
fn what_a_form_or_a_field_shows_is_read() {
    let list = |chosen: &str, result: &str| {
        format!(
            r#"<fldChar fldCharType="begin"><ffData><ddList>{chosen}<listEntry val="5"/><listEntry val="999"/></ddList></ffData></fldChar>
            <instrText>FORMDROPDOWN</instrText>{result}<fldChar fldCharType="end"/>"#
        )
    };
    let button = r#"<fldChar fldCharType="begin"/><instrText>MACROBUTTON None 999</instrText><fldChar fldCharType="end"/>"#;
    for (figure, expected) in [
        (list(r#"<result val="1"/>"#, ""), "999"),
        (
            list(
                r#"<default val="1"/>"#,
                r#"<fldChar fldCharType="separate"/><t>999</t>"#,
            ),
            "999",
        ),
        (list("", ""), "5"),
        (button.to_owned(), "999"),
    ] {
        let file = word(&format!("<p><r><t>It is </t>{figure}<t> m.</t></r></p>"));
        assert_eq!(draft(&file).text(), format!("It is {expected} m."));
    }
    let form =
        format!(r#"<text><forms><form><text current-value="{WRONG}"/></form></forms></text>"#);
    assert_eq!(draft(&open_document(&form, "")).text(), WRONG);
}

#[test]
fn no_construct_of_word_swallows_printed_words() {
    let boxed = format!(
        "<r><pict><txbxContent>{}</txbxContent></pict></r>",
        paragraph(WRONG)
    );
    for body in [
        format!(r#"<p><r><pict><shape><textpath string="{WRONG}"/></shape></pict></r></p>"#),
        format!(
            "<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{}</sdtContent></sdt>",
            paragraph(WRONG)
        ),
        format!("<p><pPr><rPr><del/></rPr></pPr>{boxed}</p>"),
    ] {
        assert_eq!(
            sentences(&draft(&word(&(paragraph("Mill") + &body)))),
            ["Mill", WRONG]
        );
    }
    let unended =
        paragraph("Mill") + r#"<p><r><fldChar fldCharType="begin"/></r></p>"# + &paragraph(WRONG);
    assert!(read("a.docx", &word(&unended)).is_err());
    let master = word(&(paragraph("Mill") + r#"<p><subDoc r:id="l"/></p>"#));
    assert!(stops(&draft(&master))[0].contains("example.org/a"));
}

fn deck(slide: &str, layout: &str) -> Vec<u8> {
    let page = |kind: &str, shapes: &str| {
        format!("<{kind}><cSld><spTree>{shapes}</spTree></cSld></{kind}>")
    };
    let ids = r#"<sldId id="1" r:id="a"/><sldId id="2" r:id="a"/>"#;
    zipped(&[
        (
            "_rels/.rels",
            &links(&[("a", "officeDocument", "ppt/p.xml")]),
        ),
        ("ppt/_rels/p.xml.rels", &links(&[("a", "slide", "s.xml")])),
        (
            "ppt/p.xml",
            &format!("<presentation {NAMES}><sldIdLst>{ids}</sldIdLst></presentation>"),
        ),
        (
            "ppt/s.xml",
            &page(
                "sld",
                &format!("<sp><txBody>{}</txBody></sp>{slide}", paragraph("Mill")),
            ),
        ),
        (
            "ppt/_rels/s.xml.rels",
            &links(&[("a", "slideLayout", "l.xml")]),
        ),
        ("ppt/l.xml", &page("sldLayout", layout)),
    ])
}

#[test]
fn what_a_layout_puts_on_a_drafts_slides_is_read_once() {
    let shape = |role: &str, text: &str| {
        format!(
            "<sp><nvSpPr><nvPr>{role}</nvPr></nvSpPr><txBody>{}</txBody></sp>",
            paragraph(text)
        )
    };
    let layout = shape("<ph/>", "Click to add text") + &shape("", WRONG);
    assert_eq!(
        sentences(&draft(&deck("", &layout))),
        ["Mill", WRONG, "Mill"]
    );
    let dated = deck(&shape(r#"<ph type="dt"/>"#, WRONG), "");
    assert_eq!(sentences(&draft(&dated))[1], WRONG);
}

#[test]
fn a_chart_stops_a_drafts_pass_and_a_picture_does_not() {
    let in_word = |part: &str| word(&format!("<p><r><t>Mill</t>{part}</r></p>"));
    let framed = |part: &str| format!("<p>Mill<frame>{part}</frame></p>");
    let in_sheet = |part: &str| {
        let row = format!(
            "<table-row><table-cell><p>Mill</p><frame>{part}</frame></table-cell></table-row>"
        );
        open_document(
            &format!("<spreadsheet><table>{row}</table></spreadsheet>"),
            "",
        )
    };
    for file in [
        in_word(&format!("<drawing>{CHART}</drawing>")),
        in_word("<drawing><graphicData><relIds/></graphicData></drawing>"),
        in_word("<object/>"),
        deck(&format!("<graphicFrame>{CHART}</graphicFrame>"), ""),
        open_document(&format!("<text>{}</text>", framed("<object/>")), ""),
        open_document(
            &format!(
                "<presentation><page>{}</page></presentation>",
                framed("<object-ole/>")
            ),
            "",
        ),
        in_sheet("<object/>"),
    ] {
        let said = stops(&draft(&file));
        assert!(said.len() == 1 && said[0].contains("a chart"), "{said:?}");
        assert_eq!(
            unread(&read("a", &file).unwrap()),
            ["charts and embedded objects"]
        );
    }
    for file in [
        in_word("<drawing><pic/></drawing>"),
        deck("<pic/>", ""),
        in_sheet("<image/>"),
    ] {
        assert_eq!(unread(&draft(&file)), ["pictures"]);
    }
    let boxed = in_sheet(&format!("<text-box><p>{WRONG}</p></text-box>"));
    assert!(read("a", &boxed).unwrap().text().ends_with(WRONG));
}
