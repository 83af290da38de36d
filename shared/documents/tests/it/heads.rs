//! What goes with every row: units, titles and names.

use tribunal_text::document::{Locator, states_units};

use crate::{caption, draft, rows, source};

#[test]
fn a_line_above_a_table_goes_with_its_rows_in_every_format() {
    for (above, expected) in [
        ("(in millions)", Some("(in millions)")),
        (
            "Sales rose. They were as follows (in thousands):",
            Some("They were as follows (in thousands):"),
        ),
        (
            "All amounts are in thousands of euros.",
            Some("All amounts are in thousands of euros."),
        ),
        ("Table 2: Sales\n\n£m", Some("Table 2: Sales £m")),
        ("£m\n\nTable 2: Sales", Some("£m Table 2: Sales")),
        (
            "(in millions)\n\n(Unaudited)",
            Some("(in millions) (Unaudited)"),
        ),
        ("Sales rose to 4 million.", None),
        ("It is used in millions of homes.", None),
        ("(in millions)\n\nThe shops did well.", None),
    ] {
        let paragraphs = above.replace("\n\n", "<p>");
        for (name, text) in [
            (
                "a.md",
                format!("{above}\n\n| Item | 2024 | 2023 |\n|---|---|---|\n| Rent | 5 | 6 |"),
            ),
            (
                "a.txt",
                format!("{above}\n| Item | 2024 | 2023 |\n| Rent | 5 | 6 |"),
            ),
            ("a.txt", format!("{above}\n\nItem\t2024\t2023\nRent\t5\t6")),
            (
                "a.html",
                format!("<p>{paragraphs}<table><tr><th>Item<th>2024<tr><td>Rent<td>5</table>"),
            ),
        ] {
            assert_eq!(
                caption(&source(name, &text), "Rent").as_deref(),
                expected,
                "{text}"
            );
            let draft = draft(name, &text);
            let last = above
                .rsplit("\n\n")
                .next()
                .unwrap()
                .rsplit(". ")
                .next()
                .unwrap();
            assert!(
                draft.written().iter().any(|own| own.words == last),
                "{text}"
            );
        }
    }
}

#[test]
fn of_a_long_sentence_only_the_units_are_repeated() {
    let text = format!(
        "The {}table (in millions) is:\n| A | B |\n| x | 5 |",
        "very ".repeat(90)
    );
    assert_eq!(
        caption(&source("a.txt", &text), "x").unwrap(),
        "(in millions)"
    );
}

#[test]
fn a_note_of_units_is_told_from_an_amount() {
    for units in [
        "$000",
        "£'000",
        "(000s)",
        "€ bn",
        "USD millions",
        "Figures in USD",
        "(%)",
        "Unit: kg",
    ] {
        assert!(states_units(units), "{units}");
    }
    for other in [
        "$0.00",
        "$1,000",
        "$4 million",
        "4 € m",
        "Thousands came.",
        "Paid in euros.",
    ] {
        assert!(!states_units(other), "{other}");
    }
}

#[test]
fn units_among_a_files_titles_go_with_every_row() {
    for (titles, expected) in [
        (
            "Acme,,\n(in millions),,\nYear to June,,\n",
            "(in millions) Year to June",
        ),
        (
            "Acme\n£ thousands\nYear to June\n\n",
            "£ thousands Year to June",
        ),
        (
            "Acme (in millions),,\nYear to June,,\n",
            "Acme (in millions) Year to June",
        ),
    ] {
        let file = format!("{titles}Item,2024,2023\nRent,5,6\nFees,7,8\nTax,1,2\n");
        assert_eq!(caption(&source("a.csv", &file), "Tax").unwrap(), expected);
    }
    let under = source("a.csv", "Item,2024,2023\n(in millions),,\nRent,5,6\n");
    assert_eq!(caption(&under, "Rent").unwrap(), "(in millions)");
}

#[test]
fn both_header_rows_go_with_every_row() {
    for (head, expected) in [
        (
            ",2023,,2024,\nRegion,H1,H2,H1,H2",
            "Region: South; 2023 H1: 1; 2023 H2: 2; 2024 H1: 3; 2024 H2: 4",
        ),
        (
            "Region,Staff,,Sites,\n,2023,2024,2023,2024",
            "Region: South; Staff 2023: 1; Staff 2024: 2; Sites 2023: 3; Sites 2024: 4",
        ),
        (
            "Region,A,A,B,B\nRegion,in,out,in,out",
            "Region: South; A in: 1; A out: 2; B in: 3; B out: 4",
        ),
        (
            "Region,Area,Depth,Cost,Share\n,km2,m,£m,%",
            "Region: South; Area km2: 1; Depth m: 2; Cost £m: 3; Share %: 4",
        ),
        (
            ",Year to June 30,,,\nRegion,2024,2023,Change,Plan",
            "Region: South; Year to June 30 2024: 1; Year to June 30 2023: 2; Change: 3; Plan: 4",
        ),
    ] {
        assert_eq!(
            rows(&source("a.csv", &format!("{head}\nSouth,1,2,3,4\n"))),
            [expected]
        );
    }
    assert_eq!(
        rows(&source(
            "a.csv",
            ",2023,,2024,,\nRegion,H1,H2,H1,H2,Total\nSouth,1,2,3,4,10\n"
        )),
        ["Region: South; 2023 H1: 1; 2023 H2: 2; 2024 H1: 3; 2024 H2: 4; Total: 10"]
    );
}

#[test]
fn a_group_may_begin_in_the_first_column() {
    assert_eq!(
        rows(&source("a.csv", "2023,,2024,\nH1,H2,H1,H2\n1,2,3,4\n")),
        ["2023 H1: 1; 2023 H2: 2; 2024 H1: 3; 2024 H2: 4"]
    );
}

#[test]
fn a_second_table_needs_no_blank_row_above_it() {
    let first = "Staff (in thousands),,\nRegion,2024,2023\nSouth,31,30\n";
    for (second, row, units) in [
        (
            "Costs,,\n(in euros),,\nItem,Plan,Actual\nBoat,40,50",
            "Item: Boat; Plan: 40; Actual: 50",
            Some("(in euros)"),
        ),
        (
            "Item,Plan,Actual\nBoat,40,50",
            "Item: Boat; Plan: 40; Actual: 50",
            None,
        ),
        ("Item,Cost,\nBoat,40,", "Item: Boat; Cost: 40", None),
        (
            "Region,2022,2021\nBoat,40,50",
            "Region: Boat; 2022: 40; 2021: 50",
            None,
        ),
    ] {
        let document = source("a.csv", &format!("{first}{second}\n"));
        assert_eq!(rows(&document), ["Region: South; 2024: 31; 2023: 30", row]);
        assert_eq!(caption(&document, "Boat").as_deref(), units);
    }
}

#[test]
fn a_row_of_words_among_amounts_names_no_columns() {
    for row in [
        "East,n/a,n/a",
        "East,Pending,Withheld",
        "East,dry,frozen",
        "East,1950,2010",
        "East,12 est.,14 est.",
        "Coast,,",
    ] {
        for file in [
            format!("Region,Plan,Actual\nSouth,31,30\n{row}\nWest,77,70\n"),
            format!("Region,Plan,Actual\n{row}\nWest,77,70\n"),
        ] {
            assert_eq!(
                rows(&source("a.csv", &file)).pop().unwrap(),
                "Region: West; Plan: 77; Actual: 70",
                "{file}"
            );
        }
    }
}

#[test]
fn a_word_or_a_code_in_a_lone_column_of_amounts_is_a_value() {
    for rows_between in ["Car,Free", "Car,A7", "Car,Sold\nVan,3\nBus,Sold"] {
        let file = format!("Item,Cost\nBoat,40\n{rows_between}\nBike,5\n");
        assert_eq!(
            rows(&source("a.csv", &file)).pop().unwrap(),
            "Item: Bike; Cost: 5"
        );
    }
}

#[test]
fn a_csv_files_cell_has_a_name_and_other_formats_have_none() {
    let place = |name: &str, text: &str, position| {
        let document = source(name, text);
        let row = document.locate(document.text().find("| South").unwrap_or(0), None);
        row.unwrap().at_cell(position).within(name)
    };
    let file = "Sales\n\nRegion,,Note,Staff\nNorth,,\"two\nlines\",4\nSouth,,,31\n";
    assert_eq!(place("sales.csv", file, 3), "sales.csv, D5");
    assert_eq!(place("sales.csv", file, 4), "sales.csv, row 5");
    assert_eq!(
        place("a.md", "| Region | Staff |\n|---|---|\n| South | 31 |", 1),
        "a.md:3"
    );
    let earlier: Locator = serde_json::from_str(r#"{"sheet": "Q3", "row": 14}"#).unwrap();
    assert_eq!(earlier.at_cell(3), earlier);
    let row = source("a.csv", "Rent,5\n")
        .locate(0, None)
        .unwrap()
        .at_row();
    assert_eq!(
        serde_json::json!(row),
        serde_json::json!({"line": 1, "row": 1})
    );
}
