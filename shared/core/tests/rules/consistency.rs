//! A draft's figures against each other.

use crate::support::{assert_all, clashes_in};

#[test]
fn a_draft_is_held_against_itself() {
    let table = |rows: &str| {
        format!(
            "| Region | 2024 | 2023 |\n|---|---|---|\n| North | 120 | 100 |\n| South | 80 | 90 |\n{rows}"
        )
    };
    let cases = [
        (
            "Revenue was 6.4 billion in 2024. Costs held. Revenue was 4.6 billion in 2024."
                .to_owned(),
            "4.6 billion",
        ),
        (
            "Revenue was 6.4 billion in 2024.\n\n# Outlook\n\nIn 2024, sales reached 4.6 billion."
                .to_owned(),
            "4.6 billion",
        ),
        (
            "Revenue was 6.4 billion in 2024. Revenue was 6,412 million in 2024.".to_owned(),
            "",
        ),
        (
            "Revenue was 6.4 billion in 2024. Revenue was 4.6 billion in 2023.".to_owned(),
            "",
        ),
        (
            "Revenue was 6.4 billion in 2024. Export revenue was 4.6 billion in 2024.".to_owned(),
            "",
        ),
        (
            "The trust employs 46 people. It is old. The trust employs 64 people.".to_owned(),
            "64",
        ),
        (
            "Orders rose 25% from 4,400 to 5,280.".to_owned(),
            "25%: (5,280 − 4,400) ÷ 4,400 = 20.0%",
        ),
        ("Orders rose 20% from 4,400 to 5,280.".to_owned(), ""),
        (
            "Sales rose 22%, from $4.4 million to $5.3 million.".to_owned(),
            "",
        ),
        (
            "Sales were $5,280, up $980 from $4,400.".to_owned(),
            "$980: 5,280 − 4,400 = $880",
        ),
        (
            "Orders fell from 4,400 to 5,280.".to_owned(),
            "fell: 5,280 > 4,400",
        ),
        (
            "In all, 30 of the 120 staff (35%) left.".to_owned(),
            "35%: 30 ÷ 120 = 25.0%",
        ),
        ("Exports were $80 million, down from $70 million.".to_owned(), "down: $80 million > $70 million"),
        ("Users doubled from 10,000 to 15,000.".to_owned(), "doubled: 15,000 ÷ 10,000 = 1.5 times"),
        ("It is 100 km (82 miles) long.".to_owned(), "82: 100 km = 62.1 miles"),
        ("Of 200 patients, 50 (40%) responded.".to_owned(), "40%: 50 ÷ 200 = 25.0%"),
        ("Growth slowed from 12% to 8%.".to_owned(), ""),
        ("Rents rose 3% a year, from £1,000 in 2019 to £1,159 in 2024.".to_owned(), ""),
        ("Fees rose from $900 a quarter to $400 a month.".to_owned(), ""),
        ("# Retail\n\nProfit was $7 million in 2024.\n\n# Wholesale\n\nProfit was $5 million in 2024.".to_owned(), ""),
        (table("| Of which online | 30 | 20 |\n| Total | 200 | 190 |"), ""),
        (table("| Total | 200 | 190 |"), ""),
        (table("| Total | 201 | 190 |"), ""),
        (table("| Total | 210 | 190 |"), "210: 120 + 80 = 200"),
        (
            table("| Total | 210 | 170 |"),
            "170: 100 + 90 = 190 | 210: 120 + 80 = 200",
        ),
        (table("\nSouth had 95 in 2024."), "95"),
        (
            table("\nNorth rose 30% in 2024."),
            "30%: (120 − 100) ÷ 100 = 20.0%",
        ),
        (table("\nNorth rose 20% to 120 in 2024."), ""),
        (
            "| Fuel | Share |\n|---|---|\n| Gas | 55% |\n| Coal | 35% |\n| Wind | 20% |".to_owned(),
            "20%: 55% + 35% + 20% = 110%",
        ),
        (
            "| Fuel | Share |\n|---|---|\n| Gas | 33% |\n| Coal | 33% |\n| Other | 33% |"
                .to_owned(),
            "",
        ),
    ];
    let mut all = Vec::new();
    for (draft, expected) in cases {
        let shown = |(_, own): (String, tribunal_core::result::Problem)| {
            assert!(!own.evidence.is_empty(), "{draft}");
            Vec::from_iter([own.words].into_iter().chain(own.working)).join(": ")
        };
        let mut found = Vec::from_iter(clashes_in(&draft).into_iter().map(shown));
        found.sort();
        all.push((&*draft.clone().leak(), found.join(" | "), expected));
    }
    assert_all(all);
}
