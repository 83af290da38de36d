//! Tables between bars without a rule, and tables that were set out for print.

use tribunal_documents::{Hint, read_text};
use tribunal_text::document::Cites;

use crate::places::as_written;
use crate::{caption, draft, rows, source};

/// The same in plain text and in Markdown, as a source and as a draft.
#[track_caller]
fn check(table: &str, expected: &[&str]) {
    let text = format!("It was a good year.\n{table}\nIt ended well.");
    for name in ["a.txt", "a.md", ""] {
        for document in [source(name, &text), draft(name, &text)] {
            assert_eq!(rows(&document), expected, "{name}");
            assert!(document.text().starts_with("It was a good year.\n\n"));
            assert!(document.text().ends_with("|\n\nIt ended well."));
        }
    }
}

#[test]
fn signs_join_their_amounts_under_a_header_that_lacks_its_stub() {
    check(
        "| Year ended December 31, |\n| 2023 | 2022 | Change |\n| Costs: |\n\
         | Net loss | $ | ( 5,637 | ) | $ | 4,100 | ( 12.5 | )% |\n\
         | \u{200b} | Per share | \u{200b} | $ | ( 0.00 | ) | $ | — | - 3.0 | % |\n\
         | $ | 7 | 8 | 9 | % |",
        &[
            "Costs:",
            "Net loss; Year ended December 31, 2023: $(5,637); Year ended December 31, 2022: $4,100; Change: (12.5)%",
            "Per share; Year ended December 31, 2023: $(0.00); Year ended December 31, 2022: $—; Change: -3.0%",
            "Year ended December 31, 2023: $7; Year ended December 31, 2022: 8; Change: 9%",
        ],
    );
    check(
        "| 2023 | % | 2022 | % |\n| Rent | $ | 5 | 10 | % | 6 | 12 | % |",
        &["Rent; 2023: $5; %: 10%; 2022: 6; %: 12%"],
    );
    check(
        "| 2023 | 2022 |\n| Rent | 5 | € | 6 | € |",
        &["Rent; 2023: 5 €; 2022: 6 €"],
    );
}

#[test]
fn a_group_is_carried_over_the_names_that_repeat_under_it() {
    check(
        "| Three months | Six months |\n| (in millions) | 2024 | 2023 | 2024 | 2023 |\n| Sales | $ | 1 | 2 | 3 | 4 |",
        &[
            "(in millions): Sales; Three months 2024: $1; Three months 2023: 2; Six months 2024: 3; Six months 2023: 4",
        ],
    );
}

#[test]
fn names_that_may_be_wrong_are_kept_as_rows_and_name_nothing() {
    for table in [
        "| Common stock | Paid-in | Retained |\n| Shares | Amount | capital | earnings |\n| Opening | 1 | 2 | 3 | 4 |",
        "| Three months | Six months |\n| 2024 | 2023 | 2024 | 2023 | Total |\n| Sales | 1 | 2 | 3 | 4 | 5 |",
        "| North | North |\n| America | Europe | America | Europe |\n| Shops | 1 | 2 | 3 | 4 |",
        "| 2024 | 2023 | 2024 | 2023 |\n| Sales | 1 | 2 | 3 | 4 |",
        "| Item | 2023 | 2022 |\n| Rent | 5 | 6 | 20% |",
        "| 2023 | 2022 | 2021 |\n| Rent | 5 | 6 |",
        "| Shares | Price |\n| Rent | 5 | 6 |\n| Fees | 7 |\n| Tax | 8 |",
        "| At June 30, 2023 |\n| Gross | 5 |\n| At June 30, 2024 |\n| Gross | 6 |",
        "| ● | It cuts costs. |\n| ● | It adds shops. |",
    ] {
        check(table, &Vec::from_iter(table.lines()));
    }
}

#[test]
fn a_row_that_lacks_a_value_is_under_no_name_and_keeps_the_units() {
    let table =
        "| 2023 | 2022 |\n| (in millions) |\n| Rent | 5 | 6 |\n| Fines | 9 |\n| Total | 14 | 6 |";
    check(
        table,
        &[
            "Rent; 2023: 5; 2022: 6",
            "| Fines | 9 |",
            "Total; 2023: 14; 2022: 6",
        ],
    );
    for row in ["Rent", "Fines", "Total"] {
        assert_eq!(
            caption(&source("a.txt", table), row).unwrap(),
            "(in millions)"
        );
    }
}

#[test]
fn names_further_down_end_the_names_above() {
    let table = "| In thousands: |\n| 2023 | 2022 |\n| Notes | $ | 5 | $ | 6 |\n| Term | 60 days | 90 days |\n\
        | Carrying value | Fair value |\n| Bonds | $ | 7 | $ | 8 |\n| Kind | Fixed | Floating |\n| Swaps | 1 | 2 |";
    check(
        table,
        &[
            "Notes; 2023: $5; 2022: $6",
            "Term; 2023: 60 days; 2022: 90 days",
            "Bonds; Carrying value: $7; Fair value: $8",
            "| Kind | Fixed | Floating |",
            "| Swaps | 1 | 2 |",
        ],
    );
    assert_eq!(
        caption(&source("a.txt", table), "Bonds").unwrap(),
        "In thousands:"
    );
}

#[test]
fn a_date_above_the_names_is_not_given_to_the_rows_of_another() {
    let table = "| June 30, 2024 |\n| Cost | Value |\n| Bonds | 1 | 2 |\n| June 30, 2023 |\n| Loans | 3 | 4 |";
    check(
        table,
        &[
            "June 30, 2024",
            "Bonds; Cost: 1; Value: 2",
            "June 30, 2023",
            "Loans; Cost: 3; Value: 4",
        ],
    );
    assert_eq!(caption(&source("a.txt", table), "Loans"), None);
}

#[test]
fn a_table_with_all_its_blank_cells_keeps_each_place() {
    let expected = ["Lake: Tarn; Depth: 12", "Lake: Mere; Area: 3; Depth: 8"];
    check(
        "| Lake | Area | Depth |\n| Tarn | | 12 |\n| Mere | 3 | 8 |",
        &expected,
    );
    check("Lake | Area | Depth\nTarn |  | 12\nMere | 3 | 8", &expected);
    check(
        "\n|Lake|Area|Depth|\n|---|---|---|\n|Tarn||12|\n|Mere|3|8|\n",
        &expected,
    );
    check(
        "| | 2023 | | 2022 | |\n| Rent | $ | 5 | $ | 6 |\n| Fees | | 7 | | |",
        &["Rent; 2023: $5; 2022: $6", "Fees; 2023: 7"],
    );
}

#[test]
fn bars_in_prose_and_in_code_make_no_table() {
    for (name, text) in [
        ("a.txt", "|x| is at most |y|\nP(A | B) is small."),
        ("a.md", "```\n| a | b |\n| 1 | 2 |\n```"),
    ] {
        assert_eq!(rows(&source(name, text)), [""; 0]);
    }
}

#[test]
fn a_drafts_rows_keep_their_places_their_links_and_their_words() {
    let text = "| Lake | Area | Depth |\n| **Tarn** | [3](https://example.org/a) | `a|b` 12 |\n| Mere \\| East | 4 | 8 |\n\n> | Pool | 5 | 6 |";
    let document = draft("a.md", text);
    assert_eq!(
        document.citations()[0].cites,
        Cites::Link("https://example.org/a".into())
    );
    assert!(
        document
            .text()
            .contains("| Tarn | 3 | a\\|b 12 |\n| Mere \\| East | 4 | 8 |"),
        "{}",
        document.text()
    );
    assert!(document.text().ends_with("| Pool | 5 | 6 |"));
    for name in ["a.txt", "a.md"] {
        let written = as_written(name, "| 2023 | 2022 |\r\n| Rent | $ | ( 5 | ) | 6 |\r\n");
        assert_eq!(written, ["2023 | 2022", "Rent | $ | ( 5 | ) | 6"]);
    }
}

#[test]
fn a_page_that_is_set_for_print_has_each_amount_in_one_cell() {
    let page = "<p>Results were as follows (in thousands):<table><tr><td><td><td><td><td><td><td><td>\
        <tr><td><td colspan=7>Year ended December 31,\
        <tr><td><td colspan=3>2023<td><td colspan=3>2022\
        <tr><td>Costs:<td colspan=7>\
        <tr><td>Net loss<td>$<td>(5,637<td>)<td><td>$<td>4,100<td>\
        <tr><td>Tax<td colspan=2>12<td><td><td colspan=2><td>\
        <tr><td>Margin<td colspan=2>(12.5<td>)%<td><td><td>9<td>%</table>";
    let document = source("a.html", page);
    assert_eq!(
        rows(&document),
        [
            "Costs:",
            "Net loss; Year ended December 31, 2023: $(5,637); Year ended December 31, 2022: $4,100",
            "Tax; Year ended December 31, 2023: 12",
            "Margin; Year ended December 31, 2023: (12.5)%; Year ended December 31, 2022: 9%",
        ]
    );
    assert_eq!(
        caption(&document, "Tax").unwrap(),
        "Results were as follows (in thousands):"
    );
}

#[test]
fn a_column_of_units_and_the_rows_under_a_rule_stay_as_they_are() {
    let page = "<table><tr><th>Measure<th>Unit<th>2023<tr><td>Margin<td>%<td>12<tr><td>Sites<td>count<td>4</table>";
    assert_eq!(
        rows(&source("a.html", page))[0],
        "Measure: Margin; Unit: %; 2023: 12"
    );
    let ruled = "| | 2023 | |\n|---|---|---|\n| | Q1 | Q2 |\n| Rent | $ | 5 |";
    assert_eq!(
        source("a.md", ruled).text(),
        "| | 2023 | |\n| | Q1 | Q2 |\n| Rent | $ | 5 |"
    );
}

#[test]
fn no_arrangement_of_cells_loses_a_word_or_a_figure() {
    let mut dice = fastrand::Rng::with_seed(0);
    let common = [
        "",
        "",
        "$",
        ")",
        "%",
        ")%",
        "(",
        "—",
        "2023",
        "2024",
        "(in millions)",
        "Year ended",
    ];
    for _ in 0..1_500 {
        let (mut own, width) = (Vec::new(), dice.bool().then(|| dice.usize(1..7)));
        let mut cell = |dice: &mut fastrand::Rng| {
            own.push(match dice.u8(..4) {
                0 => format!("Zoë{}x", own.len()),
                1 => format!("7{:03}.5", own.len()),
                _ => return common[dice.usize(..common.len())].to_owned(),
            });
            own[own.len() - 1].clone()
        };
        let (mut barred, mut page, mut file) = (String::new(), "<table>".to_owned(), String::new());
        for _ in 0..dice.usize(1..9) {
            let row =
                Vec::from_iter((0..width.unwrap_or(dice.usize(1..7))).map(|_| cell(&mut dice)));
            barred += &format!("| {} |\n", row.join(" | "));
            file += &format!("{}\n", row.join("\t"));
            page += "<tr>";
            for words in row {
                let [across, down] = [(); 2].map(|()| 1 + dice.u8(..4) / 3);
                page += &format!("<td colspan={across} rowspan={down}>{words}");
            }
        }
        for (name, text) in [
            ("a.txt", &barred),
            ("a.md", &barred),
            ("a.html", &page),
            ("a.tsv", &file),
        ] {
            for is_draft in [false, true] {
                let document = read_text(text, Hint::from_file_name(name), is_draft);
                let lost = own.iter().find(|own| !document.text().contains(*own));
                assert_eq!(lost, None, "{name}\n{text}\n{}", document.text());
            }
        }
    }
}
