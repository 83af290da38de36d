//! Tables, headings and locators, from a caller's text to the judge and the result.

use serde_json::{Value, json};
use tribunal_core::task::{CallerDocument, Depth, Task, VerifyOptions};

use crate::world::*;

async fn judged(claim: &str, title: &str, text: &str) -> (String, Value) {
    let documents = vec![CallerDocument {
        title: Some(title.to_owned()),
        ..own(text)
    }];
    let options = VerifyOptions {
        documents,
        search: false,
        // At another depth the whole source would be shown.
        depth: Depth::Quick,
        ..VerifyOptions::default()
    };
    let world = World::well().await;
    let result = world
        .run(Task::Claim {
            claim: claim.to_owned(),
            options,
        })
        .await;
    let judge = world.calls().into_iter().find(|call| call.stage == "judge");
    (judge.unwrap().user, result)
}

#[tokio::test]
async fn a_row_deep_in_a_long_table_is_shown_under_its_caption_and_columns() {
    let row = |n: usize| match n {
        2_120 => "Harlow footbridge,,1932\n".to_owned(),
        _ => format!("Culvert {n},{},{}\n", n % 50, 1800 + n % 90),
    };
    let file = format!(
        "Bridges\nStructure,Span,Opened\n{}",
        (3..4_000).map(row).collect::<String>()
    );
    let (prompt, _) = judged(CLAIM, "bridges.csv", &file).await;
    let before = prompt
        .split_once("] | Harlow footbridge | | 1932 |\n")
        .unwrap()
        .0;
    let lead = before.rsplit("(… left out …)\n").next().unwrap();
    assert!(
        lead.starts_with("Under: \"Bridges\"\nColumns: | Structure | Span | Opened |\n"),
        "{lead}"
    );
}

#[tokio::test]
async fn a_passage_is_found_by_its_heading_and_shown_under_it() {
    let section = |model: &str, hours: usize| {
        let filler: String = (0..12)
            .map(|n| {
                format!(
                    "Part {n} of its case is {}.\n\n",
                    "very well made, ".repeat(25)
                )
            })
            .collect();
        format!("## {model}\n\n{filler}The battery lasts {hours} hours.\n\n")
    };
    let others = |from: usize| {
        (from..from + 100)
            .map(|n| section(&format!("Model{n}"), 100 + n))
            .collect::<String>()
    };
    let manual = format!(
        "# Manual\n\n{}{}{}",
        others(0),
        section("Osprey", 30),
        others(100)
    );
    let (prompt, _) = judged("The Osprey's battery lasts a day.", "manual.md", &manual).await;
    let before = prompt.split_once("The battery lasts 30 hours.").unwrap().0;
    let lead = before.rsplit("(… left out …)\n").next().unwrap();
    assert!(
        lead.contains("Manual > Osprey") || lead.contains("] Osprey\n"),
        "{lead}"
    );
}

#[tokio::test]
async fn a_quotation_has_its_line_and_its_section() {
    let (_, result) = judged(CLAIM, "notes.md", &format!("# Harlow\n\n{OPENED}\n")).await;
    let passage = &result["passages"][0]["sentences"];
    assert_eq!(passage, &json!(["Harlow", OPENED]));
    let cited = result["evidence"].as_array().unwrap();
    let line = |quote: &Value| if quote == OPENED { 3 } else { 1 };
    assert!(!cited.is_empty());
    for own in cited {
        assert_eq!(
            own["locator"],
            json!({"line": line(&own["quote"]), "section": "Harlow"})
        );
    }
}

mod corpus {
    use tribunal_text::document::could_name_columns;

    use super::*;

    #[tokio::test]
    #[ignore = "needs TRIBUNAL_TEST_DATA"]
    async fn the_paragraphs_that_decide_a_claim_about_a_filing_reach_the_judge() {
        let path = format!(
            "{}/grounding/findver.jsonl",
            std::env::var("TRIBUNAL_TEST_DATA").unwrap()
        );
        let letters = |text: &str| String::from_iter(text.chars().filter(|c| c.is_alphanumeric()));
        let (mut reached, mut count) = (0, 0);
        for line in std::fs::read_to_string(path).unwrap().lines() {
            let (row, world): (Value, _) =
                (serde_json::from_str(line).unwrap(), World::well().await);
            let text = row["documents"][0]["text"].as_str().unwrap();
            let options = VerifyOptions {
                documents: vec![own(text)],
                search: false,
                ..VerifyOptions::default()
            };
            world
                .run(Task::Claim {
                    claim: row["claim"].as_str().unwrap().to_owned(),
                    options,
                })
                .await;
            let call = world.calls().pop().unwrap();
            let shown = String::from_iter(call.sentences().iter().map(|own| letters(own.1)));
            let mut gold = row["gold"].as_array().unwrap().iter();
            // A header's rows are shown as each column's full name, and every other line as it is.
            let has_line = |line: &str| {
                let is_header =
                    line.starts_with('|') && could_name_columns(line.split('|').map(str::trim));
                shown.contains(&letters(line))
                    || is_header && line.split('|').all(|own| shown.contains(&letters(own)))
            };
            let is_shown = |own: &Value| own.as_str().unwrap().lines().all(has_line);
            (reached, count) = (reached + usize::from(gold.all(is_shown)), count + 1);
        }
        println!("FinDVer: {reached} of {count}");
        assert!(reached * 100 >= count * 95);
    }

    #[tokio::test]
    #[ignore = "needs TRIBUNAL_TEST_DATA"]
    async fn the_judge_is_shown_each_whole_table_of_scitab_with_its_cells_in_place() {
        let path = format!(
            "{}/grounding/scitab.jsonl",
            std::env::var("TRIBUNAL_TEST_DATA").unwrap()
        );
        let cells = |row: &str| -> Vec<String> {
            // Tags for emphasis are markup, and no part of a cell.
            let tags = ["<italic>", "</italic>", "<bold>", "</bold>"];
            let row = tags
                .iter()
                .fold(row.to_owned(), |row, tag| row.replace(tag, ""));
            row.replace("\\|", "¦")
                .split('|')
                .map(|cell| cell.split_whitespace().collect())
                .collect()
        };
        let (world, mut count) = (World::well().await, 0);
        for line in std::fs::read_to_string(path).unwrap().lines() {
            let row: Value = serde_json::from_str(line).unwrap();
            let text = row["documents"][0]["text"].as_str().unwrap();
            let options = VerifyOptions {
                documents: vec![own(text)],
                search: false,
                ..VerifyOptions::default()
            };
            let result = world
                .run(Task::Claim {
                    claim: row["claim"].as_str().unwrap().to_owned(),
                    options,
                })
                .await;
            let passages = result["passages"].as_array().unwrap().iter();
            let shown = passages
                .flat_map(|own| own["sentences"].as_array().unwrap())
                .filter_map(Value::as_str);
            let shown: Vec<_> = shown
                .filter(|own| own.starts_with('|'))
                .map(cells)
                .collect();
            let given = text
                .lines()
                .filter(|own| own.starts_with('|') && !own.starts_with("|---"))
                .map(cells);
            let given: Vec<_> = given
                .filter(|row| row.iter().any(|cell| !cell.is_empty()))
                .collect();
            assert_eq!(shown, given, "{}", row["id"]);
            count += 1;
        }
        println!("{count} tables");
    }
}
