//! What a sheet's cell shows, and where it stands.

use tribunal_text::document::{Document, Locator, cells};

use crate::office::one_sheet;
use crate::sheets::{record, words, xls};
use crate::{draft, read, unread, zipped};

/// `formats` are those of the styles from 1 on, as a code or an id. The next style is struck out.
fn workbook(name: &str, formats: &[&str], sheet: &str) -> Vec<u8> {
    let (mut codes, mut styles) = (String::new(), String::new());
    for (own, format) in (164..).zip(formats) {
        let id = format
            .strip_prefix("id ")
            .map_or(own.to_string(), str::to_owned);
        let code = format.replace('"', "&quot;").replace('<', "&lt;");
        codes += &format!(r#"<numFmt numFmtId="{own}" formatCode="{code}"/>"#);
        styles += &format!(r#"<xf numFmtId="{id}" fontId="0"/>"#);
    }
    one_sheet(
        name,
        &[
            (
                "xl/styles.xml",
                &format!(
                    r#"<styleSheet><numFmts>{codes}</numFmts><fonts><font><sz val="9"/></font><font><strike/></font></fonts>
                <cellXfs><xf numFmtId="0" fontId="0"/>{styles}<xf numFmtId="0" fontId="1"/></cellXfs></styleSheet>"#
                ),
            ),
            (
                "xl/worksheets/a.xml",
                &format!("<worksheet>{sheet}</worksheet>"),
            ),
        ],
    )
}

/// Each is a cell's name, its style and its value.
fn data(all: &[(&str, u8, &str)]) -> String {
    let cell = |(at, style, value): &(&str, u8, &str)| match value.parse::<f64>() {
        Ok(_) => format!(r#"<c r="{at}" s="{style}"><v>{value}</v></c>"#),
        _ => format!(r#"<c r="{at}" s="{style}" t="inlineStr"><is><t>{value}</t></is></c>"#),
    };
    let number = |own: &(&str, u8, &str)| own.0.trim_start_matches(char::is_alphabetic).to_owned();
    let rows = all.chunk_by(|a, b| number(a) == number(b)).map(|row| {
        format!(
            r#"<row r="{}">{}</row>"#,
            number(&row[0]),
            String::from_iter(row.iter().map(cell))
        )
    });
    format!("<sheetData>{}</sheetData>", String::from_iter(rows))
}

fn last_row(document: &Document) -> &str {
    document.words_of(document.blocks().len() - 1)
}

#[test]
fn a_cell_shows_its_unit_and_its_scale_and_keeps_its_value() {
    let accounting = r#"_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"??_);_(@_)"#;
    let all = [
        (r##""$"#,##0"##, "4663", "$4,663"),
        ("[$€-407]#,##0.00", "12.5", "€12.50"),
        (r"#,##0.00\ [$CHF]", "12.5", "12.50 CHF"),
        ("[$£-809]#,##0;-[$£-809]#,##0", "-40", "-£40"),
        (accounting, "-5637", "$(5,637)"),
        (accounting, "5637", "$5,637"),
        ("id 5", "-5637", "($5,637)"),
        ("id 44", "12.5", "$12.50"),
        ("id 37", "-5637", "(5,637)"),
        ("0.0%", "0.125", "12.5%"),
        ("0.0%;(0.0%)", "-0.125", "(12.5%)"),
        (r#"0.0"%""#, "12.5", "12.5%"),
        (r"0.0\%", "12.5", "12.5%"),
        (r#"0" kg""#, "12", "12 kg"),
        (r#"General" kg""#, "12.5", "12.5 kg"),
        ("#,##0,", "4663000", "4,663 thousand"),
        ("$#,##0.0,,;($#,##0.0,,)", "-4600000", "($4.6 million)"),
        (r#"#,##0,\ "EUR""#, "4663000", "4,663 thousand EUR"),
        (r#"0.0,,"M""#, "4600000", "4.6M"),
        (r#"£0.0,,," bn""#, "4600000000", "£4.6 bn"),
        (r#"[>=1000000]0.0,,"M";[>=1000]0.0,"K";0"#, "4600", "4.6K"),
        (r#"[>=1000000]0.0,,"M";[>=1000]0.0,"K";0"#, "-46", "-46"),
        ("#,##0;[Red]#,##0", "-40", "-40"),
        (r#"0;0" CR""#, "-40", "40 CR"),
        ("[Blue]General", "-40", "-40"),
    ];
    let shown = all.map(|(format, value, _)| {
        let file = workbook(
            "Q3",
            &[format],
            &data(&[("A1", 0, "Net"), ("B1", 1, value)]),
        );
        cells(last_row(&read("a", &file).unwrap()))[1].to_owned()
    });
    assert_eq!(shown, all.map(|own| own.2));
}

#[test]
fn a_cell_that_shows_nothing_or_is_struck_out_is_no_evidence() {
    let (blank, struck) = ("hidden text", "deleted or struck-out text");
    for (format, style, value, said) in [
        (";;;", 1, "999", Some(blank)),
        (";;;", 1, "Closed", Some(blank)),
        (";;", 1, "999", Some(blank)),
        (r#""";"";"";"""#, 1, "999", Some(blank)),
        ("0;;0", 1, "-999", Some(blank)),
        ("[<1000]0;;", 1, "9999", Some(blank)),
        (";;", 1, "Closed", None),
        ("0;;0", 1, "999", None),
        ("0", 2, "999", Some(struck)),
        ("0", 2, "Closed", Some(struck)),
    ] {
        let row = data(&[("A1", 0, "Net"), ("B1", style, value), ("C1", 0, "7")]);
        let file = workbook("Q3", &[format], &row);
        let source = read("a", &file).unwrap();
        assert_eq!(source.text().contains(value), said.is_none(), "{format}");
        assert_eq!(unread(&source), Vec::from_iter(said), "{format}");
        // A draft's value is checked, unless its author has withdrawn it for all to see.
        let draft = draft(&file);
        assert_eq!(draft.text().contains(value), said != Some(struck));
        assert_eq!(
            unread(&draft),
            Vec::from_iter(said.filter(|own| *own == struck))
        );
    }
}

#[test]
fn the_other_kinds_of_sheet_hide_and_strike_out_cells_too() {
    let font = |flags| record(0x0031, &words(&[200, flags, 0, 400, 0, 0, 0, 0]));
    let style = |font, format| record(0x00e0, &words(&[font, format, 0, 0, 0, 0, 0, 0, 0, 0]));
    let book = [
        [0, 0, 0, 0, 8].map(font).concat(),
        record(0x041e, &[&words(&[164, 3])[..], b"\0;;;"].concat()),
        [style(0, 0), style(0, 164), style(5, 0)].concat(),
    ];
    let number = |style| {
        record(
            0x0203,
            &[&words(&[4, style, style])[..], &999_f64.to_le_bytes()].concat(),
        )
    };
    let content = r#"<document-content><automatic-styles>
        <style name="s"><text-properties text-line-through-style="solid"/></style>
        <style name="k" data-style-name="n"/><number-style name="n"><number display-factor="1000"/></number-style>
        </automatic-styles><body><spreadsheet><table name="Q3"><table-column/><table-column default-cell-style-name="s"/>
        <table-row><table-cell value="999"><p/></table-cell><table-cell><p>999</p></table-cell>
        <table-cell><p><span style-name="s">999</span>104</p></table-cell>
        <table-cell style-name="k" value="7000"><p>7</p></table-cell></table-row></table></spreadsheet></body></document-content>"#;
    for (file, row) in [
        (xls(&book.concat(), 0, &[1, 2].map(number).concat()), "104"),
        (zipped(&[("content.xml", content)]), "| 104 | 7 thousand |"),
    ] {
        let source = read("a", &file).unwrap();
        assert_eq!(last_row(&source), row);
        let mut said = unread(&source);
        said.sort();
        assert_eq!(said, ["deleted or struck-out text", "hidden text"]);
    }
}

#[test]
fn a_cell_is_named_by_its_true_column_past_empty_hidden_and_merged_ones() {
    let rows = data(&[
        ("B13", 0, "Region"),
        ("C13", 0, "Code"),
        ("D13", 0, "Staff"),
        ("E13", 0, "Sites"),
        ("AB13", 0, "Cost"),
        ("B14", 0, "South"),
        ("C14", 0, "9"),
        ("D14", 0, "31"),
        ("AB14", 0, "5"),
        ("B15", 0, "West"),
        ("D15", 0, "77"),
        ("AB15", 0, "6"),
        ("B16", 0, "North"),
        ("D16", 0, "8"),
        ("E16", 0, "2"),
    ]);
    let sheet = format!(
        r#"<cols><col min="3" max="3" hidden="1"/></cols>{rows}<mergeCells><mergeCell ref="D15:E15"/></mergeCells>"#
    );
    let places = |name: &str, block: usize| {
        let document = read("a", &workbook(name, &[], &sheet)).unwrap();
        let row = document.locate(document.blocks()[block].bytes().start, None);
        let row: Locator = serde_json::from_value(serde_json::json!(row)).unwrap();
        let all = 0..cells(document.words_of(block)).len();
        Vec::from_iter(all.map(|position| row.at_cell(position).within("sales.xlsx")))
    };
    let of_q3 = |cells: [&str; 4]| cells.map(|cell| format!("sales.xlsx, Q3!{cell}"));
    assert_eq!(places("Q3", 2), of_q3(["B14", "D14", "E14", "AB14"]));
    assert_eq!(places("Q3", 3), of_q3(["B15", "D15", "D15", "AB15"]));
    assert_eq!(places("Q3", 4)[..3], of_q3(["B16", "D16", "E16", ""])[..3]);
    assert_eq!(places("Q3", 0), ["sales.xlsx, Q3 row 13"]);
    assert_eq!(places("Zoë's year", 2)[1], "sales.xlsx, 'Zoë''s year'!D14");
    assert_eq!(places("2024", 2)[1], "sales.xlsx, '2024'!D14");
}

#[test]
fn a_sheets_titles_and_both_header_rows_go_with_every_row() {
    let rows = data(&[
        ("A1", 0, "Acme"),
        ("A2", 0, "£ thousands"),
        ("A3", 0, "Unaudited"),
        ("B4", 0, "2023"),
        ("D4", 0, "2024"),
        ("A5", 0, "Region"),
        ("B5", 0, "H1"),
        ("C5", 0, "H2"),
        ("D5", 0, "H1"),
        ("E5", 0, "H2"),
        ("A6", 0, "South"),
        ("B6", 0, "1"),
        ("C6", 0, "2"),
        ("D6", 0, "3"),
        ("E6", 0, "4"),
    ]);
    let merges = r#"<mergeCells><mergeCell ref="B4:C4"/><mergeCell ref="D4:E4"/></mergeCells>"#;
    for merges in ["", merges] {
        let document = read("a", &workbook("Q3", &[], &format!("{rows}{merges}"))).unwrap();
        let head = document.table_of(document.blocks().len() - 1).unwrap();
        assert_eq!(head.caption.unwrap(), "£ thousands Unaudited");
        assert_eq!(
            head.columns.unwrap(),
            "| Region | 2023 H1 | 2023 H2 | 2024 H1 | 2024 H2 |"
        );
    }
}
