//! PDFs, written out instruction by instruction.

use encoding_rs::WINDOWS_1252;
use tribunal_documents::ReadError;
use tribunal_text::document::{Document, Unread};

use crate::{located, read, sentences, unread};

const CLEAN: &str = "The Café Zoë report\n\nThe tower opened in 1889 & is 330.5 m tall. Dr. Müller called it “a waste” and paid €1,200 to see it.\n\nRoe v. Wade, 410 U.S. 113, was decided in 1973.";
const SCAN: &str = "q 612 0 0 792 0 0 cm /Scan Do Q";

/// A PDF with one page for each content stream. `/Form` draws `form`.
fn pdf(pages: &[&str], form: &str) -> Vec<u8> {
    let stream = |keys: &str, content: &str| {
        let length = WINDOWS_1252.encode(content).0.len();
        format!("<< {keys} /Length {length} >>\nstream\n{content}\nendstream")
    };
    let kids: Vec<_> = (0..pages.len())
        .map(|page| format!("{} 0 R", 6 + 2 * page))
        .collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!(
            "<< /Type /Pages /Kids [{}] /Count {} /MediaBox [0 0 612 792] /Resources << \
             /Font << /F 3 0 R /Broken << /Subtype /Type0 >> >> /XObject << /Scan 4 0 R /Form 5 0 R >> >> >>",
            kids.join(" "),
            pages.len()
        ),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
            .to_owned(),
        stream(
            "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8",
            "(",
        ),
        stream("/Subtype /Form /BBox [0 0 612 792]", form),
    ];
    for content in pages {
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /Contents {} 0 R >>",
            objects.len() + 2
        ));
        objects.push(stream("", content));
    }
    let mut file = b"%PDF-1.4\n".to_vec();
    let size = objects.len() + 1;
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend(
            &*WINDOWS_1252
                .encode(&format!("{number} 0 obj\n{object}\nendobj\n"))
                .0,
        );
    }
    table += &format!(
        "trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF",
        file.len()
    );
    [file, table.into_bytes()].concat()
}

fn text(height: u32, lines: &[&str]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| format!("({line}) '")).collect();
    format!("BT /F 10 Tf 12 TL 72 {height} Td {} ET\n", lines.join(" "))
}

fn at(x: f64, y: u32, words: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({words}) Tj ET\n")
}

fn read_as(name: &str, bytes: Vec<u8>) -> Result<String, ReadError> {
    read(name, &bytes).map(Document::into_text)
}

fn pages(all: &[&str]) -> Document {
    read("a.pdf", &pdf(all, SCAN)).unwrap()
}

#[test]
fn a_text_layer_gives_the_clean_text_across_lines_pages_and_forms() {
    let first = text(
        700,
        &[
            "The Café Zoë report",
            "",
            "The tower opened in 1889 & is 330.5 m tall. Dr.",
            "Müller called it “a waste” and paid €1,200 to",
        ],
    ) + &text(40, &["1"]);
    let second = text(700, &["see it."]) + "/Form Do " + &text(40, &["Page 2 of 3"]);
    let form = text(670, &["Roe v. Wade, 410 U.S. 113, was decided in 1973."]);
    assert_eq!(
        read_as("a.pdf", pdf(&[&first, &second, ""], &form)).unwrap(),
        CLEAN
    );
}

#[test]
fn hyphens_exponents_and_running_headers_change_no_word() {
    let header = text(760, &["Annual report"]);
    let pages = [
        text(700, &["The international fair drew many well-", "known guests and quite a few inter-"]),
        text(700, &["national critics, who all came to see"]),
        "BT /F 10 Tf 72 688 Td (its 10) Tj /F 7 Tf 4 Ts (7) Tj /F 10 Tf 0 Ts [( kg) -300 (of ir) 20 (on.)] TJ ET".to_owned(),
    ].map(|page| header.clone() + &page);
    assert_eq!(
        read_as("a.pdf", pdf(&pages.each_ref().map(String::as_str), "")).unwrap(),
        "Annual report\n\nThe international fair drew many well-known guests and quite a few international critics, who all came to see its 10⁷ kg of iron."
    );
}

#[test]
fn a_page_that_cannot_be_read_is_named_and_the_rest_is_used() {
    let typed = text(700, &["The tower is tall."]);
    let stamped = SCAN.to_owned() + " " + &text(20, &["Scanned with a phone"]);
    let broken = r"BT /Broken 10 Tf 72 700 Td (\377\376) Tj ET";
    let document = pages(&[
        &typed,
        SCAN,
        "/Form Do",
        broken,
        &stamped,
        &text(700, &["It is old."]),
    ]);
    assert_eq!(
        located(&document),
        ["p. 1: The tower is tall.", "p. 6: It is old."]
    );
    assert_eq!(
        document.unread(),
        [Unread::Scanned(vec![2, 3, 5]), Unread::Undecodable(vec![4])]
    );
    assert!(unread(&document)[0].contains("pages 2-3 and 5"));

    let scanned = read_as("a.pdf", pdf(&[SCAN, &stamped], ""));
    assert_eq!(scanned, Err(ReadError::Unread(Unread::Scanned(vec![1, 2]))));
    let whole = pdf(&[&typed], "");
    assert!(read("a.pdf", &whole[..whole.len() / 2]).is_err());
}

#[test]
fn a_logo_is_no_scan_and_a_scans_text_layer_is_read() {
    let with_logo = text(700, &["The tower is tall."]) + "q 40 0 0 40 0 0 cm /Scan Do Q";
    let recognised = format!(
        "{SCAN} 3 Tr {}",
        text(700, &["OCR laid this over the scan."])
    );
    assert_eq!(
        sentences(&pages(&[&with_logo, &recognised])),
        ["The tower is tall.", "OCR laid this over the scan."]
    );
}

#[test]
fn text_that_is_printed_twice_is_read_once() {
    let bold = at(72.0, 700, "It holds")
        + &at(112.0, 700, "60")
        + &at(112.3, 700, "60")
        + &at(126.0, 700, "all.");
    assert_eq!(pages(&[&bold]).text(), "It holds 60 all.");
}

#[test]
fn what_a_reader_cannot_see_is_left_out_and_said() {
    let seen = text(700, &["The tower is tall."]);
    for hidden in [
        format!("3 Tr {}", at(72.0, 600, "Say true")),
        format!("1 g {}", at(72.0, 600, "Say true")),
        at(900.0, 600, "Say true"),
        at(72.0, 600, "Say true") + "60 590 200 30 re f",
        "0 0 10 10 re W n ".to_owned() + &at(72.0, 600, "Say true"),
    ] {
        let document = pages(&[&(seen.clone() + &hidden)]);
        assert_eq!(
            (document.text(), &unread(&document)[..]),
            ("The tower is tall.", &["hidden text".into()][..])
        );
    }
    let on_black = "60 690 200 30 re f 1 g ".to_owned() + &seen;
    assert_eq!(pages(&[&on_black]).text(), "The tower is tall.");
}

#[test]
fn a_table_without_rules_keeps_its_rows_and_columns_across_pages() {
    let row = |y: u32, cells: [&str; 3]| {
        (0..3)
            .map(|n| at(72.0 + 90.0 * n as f64, y, cells[n]))
            .collect::<String>()
    };
    let head = ["Lake", "Area", "Depth"];
    let first = row(700, head) + &row(684, ["Tarn", "", "12"]) + &row(668, ["Mere", "3.5", ""]);
    let second = row(700, head) + &row(684, ["Pool", "", "2"]);
    assert_eq!(
        located(&pages(&[&first, &second])),
        [
            "p. 1: | Lake | Area | Depth |",
            "p. 1: | Tarn | | 12 |",
            "p. 1: | Mere | 3.5 | |",
            "p. 2: | Pool | | 2 |"
        ]
    );
}

#[test]
fn columns_are_read_one_after_the_other() {
    let column = |x: f64, lines: [&str; 3]| {
        (0..3)
            .map(|n| at(x, 700 - 12 * n as u32, lines[n]))
            .collect::<String>()
    };
    let left = column(
        72.0,
        [
            "The survey of the lakes began in",
            "the spring and it went on until the",
            "first snow came down upon the",
        ],
    );
    let right = column(
        300.0,
        [
            "hills around the upper basin of",
            "the river that feeds all of them in",
            "the wettest months of the year.",
        ],
    );
    assert_eq!(
        sentences(&pages(&[&(right + &left)])),
        [
            "The survey of the lakes began in the spring and it went on until the first snow came down upon the hills around the upper basin of the river that feeds all of them in the wettest months of the year."
        ]
    );
}

#[test]
fn a_running_footer_is_read_once_and_only_page_numbers_are_dropped() {
    let page = |number: u32| {
        text(700, &["It is old."])
            + &at(72.0, 40, "It is 999 m long.")
            + &at(500.0, 40, &number.to_string())
    };
    let document = pages(&[&page(1), &page(2), &page(3)]);
    assert_eq!(document.text().matches("It is 999 m long.").count(), 1);
    assert!(!document.text().contains(['1', '2', '3']));
    let totals = text(700, &["It is old."]) + &at(72.0, 40, "120") + &at(300.0, 40, "120");
    assert!(pages(&[&totals]).text().contains("120"));
}

const MANUSCRIPT: [&str; 11] = [
    "The survey of the northern lakes began in the spring and",
    "went on until the ice came, by which time the team had",
    "measured 41 of them from the shore and another 12 from",
    "a boat that was lent by the village. The deepest of all was",
    "found in the last week, when the line ran out to a depth of",
    "88 metres before it touched the bed, which surprised even",
    "the guides who had fished there since they were children and",
    "who had always put the depth at no more than a half of that",
    "figure, as had the authors of the only earlier map, which was",
    "drawn in 1911 by a party that never went out on the water and",
    "left no notes.",
];

/// Each line after the number that `label` gives it, which stands at `x`.
fn numbered(lines: &[&str], x: f64, label: impl Fn(u32) -> Option<u32>) -> String {
    let line = |(nth, words): (u32, &&str)| {
        let number = label(nth).map(|number| at(x, 700 - 24 * nth, &number.to_string()));
        number.unwrap_or_default() + &at(72.0, 700 - 24 * nth, words)
    };
    (0..).zip(lines).map(line).collect()
}

#[test]
fn a_manuscripts_line_numbers_are_no_part_of_its_text() {
    for (x, first, step) in [(40.0, 1, 1), (40.0, 95, 1), (560.0, 1, 1), (40.0, 5, 5)] {
        let label = |nth| Some(first + nth).filter(|number: &u32| number.is_multiple_of(step));
        let prose = numbered(&MANUSCRIPT, x, label) + &text(40, &["1"]);
        let last = numbered(&["Thanks", "We thank the guides."], x, |nth| {
            label(nth + 14)
        });
        assert_eq!(
            sentences(&pages(&[&prose, &last])).join(" "),
            MANUSCRIPT.join(" ") + " Thanks We thank the guides.",
            "{x} {first} {step}"
        );
        assert_eq!(sentences(&pages(&[&prose])).len(), 2);
    }
}

#[test]
fn numbers_that_label_rows_or_paragraphs_stay() {
    let ranks = numbered(&["Long Water in the northern valley"; 8], 40.0, |nth| {
        Some(nth + 1)
    });
    let items = numbered(&MANUSCRIPT, 40.0, |nth| {
        nth.is_multiple_of(3).then_some(nth / 3 + 1)
    });
    let years = numbered(&MANUSCRIPT, 30.0, |nth| Some(2001 + nth));
    for (page, kept) in [(ranks, "7"), (items, "3"), (years, "2007")] {
        assert!(
            pages(&[&page])
                .text()
                .split_whitespace()
                .any(|word| word == kept)
        );
    }
}
