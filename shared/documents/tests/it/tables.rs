//! Every value stays in its column, however the table was saved.

use tribunal_documents::{Hint, ReadError, Reading};
use tribunal_text::document::{TableHead, spelt_out};

use crate::{draft, located, read_as};

const LAKES: &str = "| Lake | Area | Depth |\n| Tarn | | 12 |\n| Long Water | 3,5 | |";

#[test]
fn an_empty_cell_keeps_its_place_in_every_format() {
    for (name, source) in [
        (
            "a.md",
            "| Lake | Area | Depth |\n|---|---|---|\n| Tarn | | 12 |\n| Long Water | 3,5 |",
        ),
        (
            "",
            "Lake | Area | Depth\n-- | -- | --\nTarn | | 12\nLong Water | 3,5 |",
        ),
        (
            "a.html",
            "<table><tr><th>Lake<th>Area<th>Depth<tr><td>Tarn<td><td><p>12<tr><td>Long<br>Water<td>3,5</table>",
        ),
        (
            "a.tsv",
            "Lake\tArea\tDepth\nTarn\t\t12\nLong Water\t3,5\t\n",
        ),
        (
            "a.txt",
            "Lake\tArea\tDepth\nTarn\t\t12\nLong Water\t3,5\t\n",
        ),
        ("", "Lake\tArea\tDepth\nTarn\t\t12\nLong Water\t3,5"),
        (
            "a.csv",
            "Lake,Area,Depth\nTarn,,12\n\"Long\nWater\",\"3,5\",\n",
        ),
        ("", "Lake,Area,Depth\nTarn,,12\nLong Water,\"3,5\",\n"),
        (
            "A.CSV",
            "\u{feff}Lake;Area;Depth;;\r\nTarn;;12;;\r\n;;;;\r\n\r\nLong Water;3,5;;;\r\n",
        ),
        (
            "a.csv",
            "sep=|\rLake|Area|Depth\rTarn||=\"12\"\rLong Water|3,5|",
        ),
        (
            "a.jsonl",
            "{\"Lake\": \"Tarn\", \"Area\": \"\", \"Depth\": 12}\n{\"Lake\": \"Long Water\", \"Area\": \"3,5\"}",
        ),
    ] {
        assert_eq!(read_as(name, source).unwrap(), LAKES, "{name}: {source}");
        assert_eq!(draft(name, source).sentences().len(), 3);
    }
    let columns = LAKES.lines().next().unwrap();
    assert_eq!(
        spelt_out(columns, "| Tarn | | 12 |"),
        "Lake: Tarn; Depth: 12"
    );
}

#[test]
fn merged_cells_fill_each_place_that_they_cover() {
    let page = "<table><caption>Depths</caption>\
        <tr><td rowspan=2>Lake<td colspan=2>2023<tr><td>Q1<td>Q2\
        <tr><td colspan=99>North\
        <tr><td rowspan=2>Tarn<td>1<td rowspan=2>2<tr><td>3\
        <tr><td>Mere | East<td colspan=2>4</table>";
    let document = draft("a.html", page);
    let rows = "| Lake | 2023 Q1 | 2023 Q2 |\n| North |\n| Tarn | 1 | 2 |\n| Tarn | 3 | 2 |\n| Mere \\| East | 4 | 4 |";
    assert_eq!(document.text(), format!("Depths\n\n{rows}"));
    let (caption, columns) = (Some("Depths".into()), rows.lines().next().map(Into::into));
    assert_eq!(document.table_of(4), Some(TableHead { caption, columns }));
}

#[test]
fn a_first_row_of_values_is_not_taken_for_column_names() {
    for (name, source) in [
        ("a.csv", "Tarn,12\nMere,8\n"),
        (
            "a.html",
            "<table><tr><th>Name<td>Tarn<tr><th>Depth<td>12</table>",
        ),
    ] {
        assert_eq!(draft(name, source).table_of(1), Some(TableHead::default()));
    }
}

#[test]
fn a_table_that_lays_out_a_page_is_read_as_its_blocks() {
    let page = "<table><tr><td><h1>News</h1><p>It opened.</p><table><tr><td>a<td>b<tr><td>1<td>2</table><td>Aside</table>";
    assert_eq!(
        read_as("a.html", page).unwrap(),
        "News\n\nIt opened.\n\n| a | b |\n| 1 | 2 |\n\nAside"
    );
}

#[test]
fn titles_empty_rows_and_a_second_table_keep_their_rows() {
    let file = "Lake survey,,\n\nLake,Area,Depth\nTarn,,12\n\nMere,3,8\n,,\nCosts,,\nItem,Euros,\nBoat,40,\n";
    assert_eq!(
        located("a.csv", file),
        [
            "a.csv, row 1  Lake survey",
            "a.csv, row 3  | Lake | Area | Depth |",
            "a.csv, row 4  | Tarn | | 12 |",
            "a.csv, row 6  | Mere | 3 | 8 |",
            "a.csv, row 8  Costs",
            "a.csv, row 9  | Item | Euros |",
            "a.csv, row 10  | Boat | 40 |",
        ]
    );
    let reading = Reading::evidence(Hint::from_file_name("a.csv"), usize::MAX);
    let source = tribunal_documents::read(file.as_bytes(), &reading).unwrap();
    assert_eq!(
        source.table_of(6).unwrap().columns.unwrap(),
        "| Item | Euros |"
    );
}

#[test]
fn a_quotation_mark_that_swallows_rows_is_refused_with_its_line() {
    let error = read_as("a.csv", "Lake,Note\nTarn,\"deep\nMere,shallow\nPool,dry\n");
    assert_eq!(error, Err(ReadError::OpenQuote { line: 2 }));
    assert_eq!(
        read_as("a.csv", "Item,Size\nPipe,5\" wide\nRod,2\n").unwrap(),
        "| Item | Size |\n| Pipe | 5\" wide |\n| Rod | 2 |"
    );
}

#[test]
fn prose_with_commas_or_a_numbered_list_is_no_table() {
    for text in [
        "It costs 1,200 a year.\nIt costs 1,300 a year.\nIt costs 1,400 a year.",
        "Tarn, a lake\nMere, a lake\nPool, a pond",
        "1.\tWalk up\n2.\tMeasure it",
    ] {
        assert!(!read_as("", text).unwrap().contains('|'), "{text}");
    }
}

#[test]
fn a_row_too_long_to_quote_has_each_value_after_its_columns_name() {
    let file = format!("Lake,Depth,Story\nTarn,12,{}\n", "It is old. ".repeat(300));
    assert!(
        read_as("a.csv", file)
            .unwrap()
            .contains("\n\nLake: Tarn; Depth: 12; Story: It is old.")
    );
}

#[test]
fn merges_cannot_inflate_a_small_file() {
    let page = format!(
        "<table><tr><td colspan=200 rowspan=99999>a<td>b{}",
        "<tr><td>c".repeat(5_000)
    );
    assert!(matches!(
        read_as("a.html", page),
        Err(ReadError::TooLong { .. })
    ));
}
