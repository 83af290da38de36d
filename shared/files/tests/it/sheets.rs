//! What a sheet hides, and what stands around its cells. Each has the figures 101 to 104 in its
//! rows 2 to 5.

use std::io::{Cursor, Write};

use tribunal_text::document::Document;

use crate::office::{links, one_sheet};
use crate::{draft, located, read, stops, unread, zipped};

const WRONG: &str = "The bridge is 999 metres long.";
const LEFT_OUT: &str = "hidden sheets, rows or columns";

#[derive(Debug, PartialEq)]
enum Outcome {
    Read,
    LeftOut,
    Stops,
}

/// Of the figure 102.
fn outcome(file: &[u8]) -> Outcome {
    let document: Document = read("a", file).unwrap();
    match (document.text().contains("102"), &unread(&document)[..]) {
        (true, []) => Outcome::Read,
        (false, [said]) if said == LEFT_OUT => Outcome::LeftOut,
        (false, [said, _]) if said.contains("Q3") && said.contains("unhide") => Outcome::Stops,
        other => panic!("{other:?}"),
    }
}

/// `rows` are the attributes of the rows 3 and 4. The table and the drawing are `other`.
fn xlsx(before: &str, rows: [&str; 2], after: &str, other: (&str, &str)) -> Vec<u8> {
    let row = |(number, marks): (u32, &str)| {
        format!(
            r#"<row r="{number}" {marks}><c r="A{number}"><v>7</v></c><c r="B{number}"><v>{}</v></c></row>"#,
            99 + number
        )
    };
    let rows: String = (2..).zip(["", rows[0], rows[1], ""]).map(row).collect();
    one_sheet(
        "Q3",
        &[
            (
                "xl/worksheets/a.xml",
                &format!("<worksheet>{before}<sheetData>{rows}</sheetData>{after}</worksheet>"),
            ),
            (
                "xl/worksheets/_rels/a.xml.rels",
                &links(&[("a", other.0, "../other.xml")]),
            ),
            ("xl/other.xml", other.1),
        ],
    )
}

#[test]
fn an_xlsx_sheets_filtered_and_folded_cells_are_read() {
    let filter = |cells: &str| {
        format!(
            r#"<autoFilter ref="{cells}"><filterColumn colId="1"><filters><filter val="101"/></filters></filterColumn></autoFilter>"#
        )
    };
    let (hidden, folded, grouped) = (
        r#"hidden="1""#,
        r#"hidden="1" outlineLevel="1""#,
        r#"outlineLevel="1""#,
    );
    let saved = format!(
        "<customSheetViews><customSheetView>{}</customSheetView></customSheetViews>",
        filter("A1:B5")
    );
    let column = |marks: &str| format!(r#"<cols><col min="2" max="2" {marks}/></cols>"#);
    for (before, rows, after, expected) in [
        ("", [hidden, ""], &*filter("A1:B5"), Outcome::Read),
        ("", [folded, folded], "", Outcome::Read),
        (
            "",
            [r#"hidden="1" outlineLevel="2""#, grouped],
            "",
            Outcome::Read,
        ),
        (&column(folded), ["", ""], "", Outcome::Read),
        (
            &column(hidden),
            ["", ""],
            &filter("A1:B5"),
            Outcome::LeftOut,
        ),
        ("", [hidden, ""], "", Outcome::LeftOut),
        ("", [hidden, ""], &filter("A4:B5"), Outcome::LeftOut),
        ("", [hidden, ""], &saved, Outcome::LeftOut),
        (
            "",
            [hidden, ""],
            r#"<autoFilter ref="A1:B5"/>"#,
            Outcome::Stops,
        ),
        (
            r#"<sheetPr filterMode="1"/>"#,
            [hidden, ""],
            "",
            Outcome::Stops,
        ),
        ("", [folded, grouped], "", Outcome::Stops),
    ] {
        let file = xlsx(before, rows, after, ("none", ""));
        assert_eq!(outcome(&file), expected, "{before} {rows:?} {after}");
    }
    let table = format!("<table>{}</table>", filter("A1:B5"));
    assert_eq!(
        outcome(&xlsx("", [hidden, ""], "", ("table", &table))),
        Outcome::Read
    );
}

#[test]
fn what_stands_around_an_xlsx_sheets_cells_is_read_or_stops_a_drafts_pass() {
    let drawn = |shape: &str| {
        let drawing = format!("<wsDr><twoCellAnchor>{shape}</twoCellAnchor></wsDr>");
        xlsx("", ["", ""], "<drawing/>", ("drawing", &drawing))
    };
    let boxed = drawn(&format!(
        "<sp><txBody><p><r><t>{WRONG}</t></r></p></txBody></sp>"
    ));
    assert_eq!(
        located(&read("a", &boxed).unwrap()).pop(),
        Some(format!("Q3: {WRONG}"))
    );
    assert_eq!(unread(&draft(&drawn("<pic/>"))), ["pictures"]);
    let chart = drawn(
        "<graphicFrame><graphic><graphicData><chart/></graphicData></graphic></graphicFrame>",
    );
    assert!(stops(&draft(&chart))[0].contains("a chart"));
    let footer = format!(
        r#"<headerFooter><oddFooter>&amp;L&amp;"Arial,Bold"&amp;12{WRONG}&amp;RPage &amp;P of &amp;N</oddFooter></headerFooter>"#
    );
    let printed = draft(&xlsx("", ["", ""], &footer, ("none", "")));
    assert!(printed.text().starts_with(&format!("{WRONG}\n\nQ3")));
}

#[test]
fn an_ods_sheets_filtered_and_folded_rows_are_read() {
    for (is_open, [own, next], expected) in [
        (true, ["filter", "visible"], Outcome::Read),
        (false, ["collapse", "visible"], Outcome::Read),
        (true, ["collapse", "collapse"], Outcome::Read),
        (true, ["collapse", "visible"], Outcome::LeftOut),
    ] {
        let content = format!(
            r#"<document-content><body><spreadsheet><table name="Q3"><table-row><table-cell value="101"/></table-row>
            <table-row-group display="{is_open}"><table-row visibility="{own}"><table-cell value="102"/></table-row>
            <table-row visibility="{next}"/></table-row-group></table></spreadsheet></body></document-content>"#
        );
        assert_eq!(outcome(&zipped(&[("content.xml", &content)])), expected);
    }
}

pub fn words(all: &[u16]) -> Vec<u8> {
    all.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn record(kind: u16, content: &[u8]) -> Vec<u8> {
    [&words(&[kind, content.len() as u16]), content].concat()
}

/// `flags` are those of the row 3.
pub fn xls(book: &[u8], flags: u16, sheet: &[u8]) -> Vec<u8> {
    let begin = |kind| record(0x0809, &words(&[0x0600, kind, 0, 0, 0, 0, 0, 0]));
    let globals = |start: u16| {
        let listed = record(0x0085, &[&words(&[start, 0, 0])[..], b"\x02\0Q3"].concat());
        [begin(0x0005), listed, book.to_vec(), record(0x000a, &[])].concat()
    };
    let number = |row: u16| {
        let value = f64::from(100 + row).to_le_bytes();
        record(0x0203, &[&words(&[row, 0, 0])[..], &value].concat())
    };
    let all = [
        globals(globals(0).len() as u16),
        begin(0x0010),
        record(0x0208, &words(&[2, 0, 1, 255, 0, 0, flags, 0])),
        (1..5).flat_map(number).collect(),
        sheet.to_vec(),
        record(0x000a, &[]),
    ];
    let mut file =
        cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    let mut stream = all.concat();
    stream.resize(4096, 0);
    file.create_stream("Workbook")
        .unwrap()
        .write_all(&stream)
        .unwrap();
    file.into_inner().into_inner()
}

#[test]
fn an_xls_sheets_filtered_and_folded_rows_are_read() {
    let name = [
        words(&[0x21, 0x0100, 11, 0, 1, 0, 0]),
        vec![0, 0x0d, 0x3b],
        words(&[0, 0, 4, 0, 0]),
    ];
    let (name, filtered, buttons) = (
        record(0x0018, &name.concat()),
        record(0x009b, &[]),
        record(0x009d, &[1, 0]),
    );
    for (book, flags, sheet, expected) in [
        (&name[..], 0x20, &filtered[..], Outcome::Read),
        (&[], 0x21, &[], Outcome::Read),
        (&[], 0x20, &[], Outcome::LeftOut),
        (&name, 0x20, &buttons, Outcome::Stops),
        (&[], 0x20, &filtered, Outcome::Stops),
    ] {
        assert_eq!(outcome(&xls(book, flags, sheet)), expected);
    }
}

#[test]
fn what_stands_around_an_xls_sheets_cells_is_read_or_stops_a_drafts_pass() {
    let drawing = |kind| {
        record(
            0x005d,
            &words(&[0x15, 18, kind, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
        )
    };
    let (length, text) = (WRONG.len() as u16, [b"\0", WRONG.as_bytes()].concat());
    let boxed = [
        drawing(6),
        record(0x01b6, &words(&[0, 0, 0, 0, 0, length, 16, 0, 0])),
        record(0x003c, &text),
        record(0x003c, &[0x41; 16]),
    ];
    assert!(
        read("a", &xls(&[], 0, &boxed.concat()))
            .unwrap()
            .text()
            .ends_with(WRONG)
    );
    let header = record(0x0014, &[words(&[length]), text].concat());
    assert!(draft(&xls(&[], 0, &header)).text().starts_with(WRONG));
    assert!(stops(&draft(&xls(&[], 0, &drawing(5))))[0].contains("a chart"));
    assert_eq!(unread(&draft(&xls(&[], 0, &drawing(8)))), ["pictures"]);
}
