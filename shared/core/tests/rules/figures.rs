//! The tie-out, as a result shows it.

use serde_json::{Value, json};
use tribunal_core::claim::checks::tie_out;
use tribunal_core::claim::{Claim, Context};
use tribunal_core::evidence::citation::sentence_id;
use tribunal_figures::Status;

use crate::support::{assert_all, one_round, problems, result, whole};

const ACCOUNTS: &str = "# Acme results

(in millions, except per share amounts)

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Service revenue | $4,033 | $3,771 | $3,500 |
| Processing revenue | 4,259 | 3,819 | 3,900 |
| Total revenue | 8,292 | 7,590 | 7,400 |
| Operating expenses | (2,100) | (2,300) | (2,000) |
| Net income | $4,663 | $4,257 | $4,400 |
| Other income (loss) | (347) | 12 | 5 |
| Diluted earnings per share | $2.29 | $2.02 | $2.10 |
| Operating margin | 25.0% | 20.0% | 21.5% |
";
const STAFF: &str = "| Region | Staff | Offices | Sales (€ thousand) |
|---|---|---|---|
| North | 54 | 3 | 1,200 |
| South | 31 | 2 | 800 |
| West | 77 | 5 | 2,400 |
| East | 38 | 2 | 600 |
";

/// A judge calls it true, and cites everything.
fn called_true(claim: &str, sources: &[(&str, &str)], mut reply: Value) -> Value {
    let passages = whole(sources);
    let ids = (passages.iter())
        .flat_map(|own| (0..own.sentences.len()).map(|at| sentence_id(own.number, at)));
    if reply["supporting"].is_null() {
        reply["supporting"] = json!(Vec::from_iter(ids));
    }
    json!(result(&one_round(Claim::new(claim), &passages, reply)))
}

const TABLES: [(&str, &str); 2] = [("accounts.md", ACCOUNTS), ("staff.md", STAFF)];

#[test]
fn code_alone_bears_out_a_sentence_that_says_only_what_a_table_gives() {
    let passages = whole(&TABLES);
    let proved = |claim: &'static str| {
        let found = tie_out(&Claim::new(claim), &passages, &[]).found;
        let ties = found.ties.iter().map(|own| (own.status, &own.working));
        let said = if found.is_proof {
            String::new()
        } else {
            format!("{:?}", Vec::from_iter(ties))
        };
        (claim, said, "")
    };
    assert_all([
        "Net income was $4,663 million in 2024.",
        "In 2024, Acme reported net income of $4.7bn.",
        "Net income was about $4.3 billion in fiscal 2023.",
        "Net income exceeded $4 billion in 2024.",
        "Net income rose 9.5% in 2024.",
        "Net income rose by $406 million, or 9.5%, compared with 2023.",
        "Net income rose 9.5% to $4,663 million in 2024, from $4,257 million a year earlier.",
        "Net income increased from $4,257 million in 2023 to $4,663 million in 2024.",
        "Net income fell 3.3% between 2022 and 2023.",
        "Net income rose by $406 million, or 9.5%, between 2023 and 2024.",
        "Net income was $4,663 million in 2024, up 9.5% from 2023.",
        "Net income was $4,663 million in 2024 compared to $4,257 million in 2023, an increase of 9.5%.",
        "Net income was $4,663 million and $4,257 million in 2024 and 2023, respectively.",
        "In 2024 service revenue was $4,033 million and processing revenue was $4,259 million.",
        "Service and processing revenue were $4,033 million and $4,259 million in 2024, respectively.",
        "Service revenue and processing revenue together came to $8,292 million in 2024.",
        "Service revenue was 48.6% of total revenue in 2024.",
        "Service revenue made up nearly half of total revenue in 2024.",
        "Net income averaged $4,440 million from 2022 to 2024.",
        "Total revenue grew at a compound annual rate of 5.9% from 2022 to 2024.",
        "Operating expenses were $2,100 million in 2024.",
        "Operating expenses fell by $200 million in 2024.",
        "The other loss was $347 million in 2024.",
        "Diluted earnings per share were $2.29 in 2024.",
        "The operating margin was 25% in 2024.",
        "The operating margin rose 5 percentage points in 2024.",
        "The operating margin rose by 500 basis points to 25.0% in 2024.",
        "Processing revenue was $226 million higher than service revenue in 2024.",
        "Processing revenue fell in 2023.",
        "Net income was highest in 2024.",
        "The South region has 31 staff.",
        "South has thirty-one staff and two offices.",
        "West has 46 more staff than South.",
        "West had sales of €2.4 million.",
        "West had twice as many sales as North.",
        "West has the most staff.",
        "The regions have 200 staff in total.",
        "Across the four regions there are 12 offices in total.",
        "West had more than twice as many staff as South.",
        "West accounts for 38.5% of staff.",
    ].map(proved));
}

#[test]
fn a_word_that_code_did_not_check_leaves_the_sentence_to_the_judge() {
    let passages = whole(&TABLES);
    for claim in [
        "Net income was not $4,663 million in 2024.",
        "Net income will be $4,663 million in 2024.",
        "Adjusted net income was $4,663 million in 2024.",
        "Net income in Europe was $4,663 million in 2024.",
        "Globex reported net income of $4,663 million in 2024.",
        "Net income was $4,663 million in 2024, thanks to a fraud.",
        "Net income was $4,663 million in 2024; the chair resigned.",
        "Net income was $4,663 million in 2021.",
        "Net income was $4,663 million in the third quarter of 2024.",
        "Net income was $4,663 million in March 2024.",
        "Net income was $4,663 million a month in 2024.",
        "Net income was $4,663 million per quarter in 2024.",
        "Net income was $4,257 million.",
        "Revenue per office was $8,292 million in 2024.",
        "Net income rose sharply because of a fraud.",
        "The South region lost 31 staff.",
        "West has the second most staff.",
    ] {
        assert!(
            !tie_out(&Claim::new(claim), &passages, &[]).found.is_proof,
            "{claim}"
        );
    }
}

#[test]
fn a_figure_that_a_table_gives_otherwise_is_contradicted_whatever_the_judge_said() {
    let cases = [
        ("Net income was $4,663 in 2024.", "$4,663>$4,663 million"),
        (
            "Net income was $4,663 billion in 2024.",
            "$4,663 billion>$4,663 million",
        ),
        (
            "Net income was €4,663 million in 2024.",
            "€4,663 million>$4,663 million",
        ),
        (
            "Service revenue was $4,259 million in 2024.",
            "$4,259 million>$4,033 million",
        ),
        ("Service revenue was $4.3bn in 2024.", "$4.3bn>$4.0bn"),
        (
            "Net income was $4,257 million in 2024.",
            "$4,257 million>$4,663 million",
        ),
        ("Net income rose 12.5% in 2024.", "12.5%>9.5%"),
        ("Net income fell 9.5% in 2024.", "fell>rose"),
        ("Net income fell to $4,663 million in 2024.", "fell>rose"),
        (
            "Net income rose by $4,663 million in 2024.",
            "$4,663 million>$406 million",
        ),
        ("Processing revenue grew in 2023.", "grew>declined"),
        (
            "Service and processing revenue totalled $8,392 million in 2024.",
            "$8,392 million>$8,292 million",
        ),
        (
            "Service revenue was 58.6% of total revenue in 2024.",
            "58.6%>48.6%",
        ),
        (
            "Total revenue was 48.6% of service revenue in 2024.",
            "48.6%>205.6%",
        ),
        (
            "Other income was $347 million in 2024.",
            "$347 million>-$347 million",
        ),
        (
            "Net income was €4.7 billion in 2024.",
            "€4.7 billion>$4.7 billion",
        ),
        ("West had sales of €2,400.", "€2,400>€2,400,000"),
        ("Net income doubled in 2024.", "doubled!"),
        ("The operating margin rose 5% in 2024.", "5%>25%"),
        (
            "The operating margin rose 50 basis points in 2024.",
            "50 basis points>500 basis points",
        ),
        (
            "Diluted earnings per share were $2.29 million in 2024.",
            "$2.29 million>$2.29",
        ),
        ("Net income exceeded $5 billion in 2024.", "$5 billion!"),
        (
            "Net income was $4,257 million and $4,663 million in 2024 and 2023, respectively.",
            "$4,257 million>$4,663 million | $4,663 million>$4,257 million",
        ),
        ("Net income was highest in 2022.", "highest!"),
        ("The South region has 77 staff.", "77>31"),
        ("South has 2 staff.", "2>31"),
        ("South has 46 more staff than West.", "more>less"),
        ("North has the most staff.", "most!"),
        ("The regions have 210 staff in total.", "210>200"),
        ("Net income was $4,663 million in 2021.", "$4,663 million?"),
        ("Goodwill was $9,100 million in 2024.", "$9,100 million?"),
    ];
    assert_all(cases.map(|(claim, expected)| {
        let result = called_true(claim, &TABLES, json!({}));
        assert_eq!(result["passed"], false, "{claim}");
        (claim, problems(&result), expected)
    }));
}

#[test]
fn a_figure_is_held_to_the_sentences_that_are_cited_for_it() {
    let cases = [
        ("Sales rose by 12%.", "Sales were up 21 percent.", "12%>21%"),
        ("Sales rose by 12%.", "Sales fell 12%.", "rose>fell"),
        (
            "It cost $4 million.",
            "The cost was $4 billion.",
            "$4 million>$4 billion",
        ),
        (
            "It has forty lamps.",
            "The bridge is lit by 14 lamps.",
            "forty>fourteen",
        ),
        (
            "It has 40 lamps.",
            "It has 40 arches and 14 lamps.",
            "40>14",
        ),
        ("The span is 72 m.", "Its span is 27 metres.", "72>27"),
        ("The span is 89 feet.", "Its span is 27 metres.", ""),
        ("The water was 86 °F.", "The water was 30°C.", ""),
        ("It has more than 50 lamps.", "It has 40 lamps.", "50!"),
        (
            "It cost more than $5 million.",
            "It cost less than $5 million.",
            "$5 million!",
        ),
        (
            "It cost $4,663,000.",
            "It cost $4.7 million.",
            "$4,663,000?",
        ),
        ("It cost ₹25 lakh.", "It cost Rs 2,500,000.", ""),
        (
            "Revenue was 1.234,5 Mio €.",
            "Revenue was €1,234.5 million.",
            "",
        ),
        (
            "Two-thirds of the staff left.",
            "In all, 66% of staff left.",
            "",
        ),
        (
            "Of the staff, 25% left.",
            "In all, 30 of the 120 staff left.",
            "",
        ),
        (
            "Rates rose 2 percentage points.",
            "Rates rose 2%.",
            "2 percentage points>2%",
        ),
        (
            "Sales rose 20%.",
            "Sales rose from 4,400 to 5,280 units.",
            "",
        ),
        (
            "Sales rose 25%.",
            "Sales rose from 4,400 to 5,280 units.",
            "25%>20%",
        ),
        ("Sales doubled.", "Sales rose from 400 to 810 units.", ""),
        (
            "Sales rose by 5,280 units.",
            "Sales rose from 4,400 to 5,280 units.",
            "5,280>880",
        ),
        (
            "Sales were $5 million in 2024.",
            "Sales were $6 million in 2024 and $5 million in 2023.",
            "$5 million>$6 million",
        ),
        (
            "Service revenue was $9 million.",
            "Service revenue was $7 million, and processing revenue was $9 million.",
            "$9 million>$7 million",
        ),
        ("20 people were hurt.", "12 men and 8 women were hurt.", ""),
        (
            "She led it for 12 years.",
            "She led it from 1990 to 2002.",
            "",
        ),
        (
            "She led it for 15 years, from 1990 to 2002.",
            "She led it from 1990 to 2002.",
            "15 years>12 years",
        ),
        (
            "It has three sites.",
            "It has sites in Oslo, Bergen and Bodø.",
            "",
        ),
        (
            "It has four sites.",
            "It has sites in Oslo, Bergen and Bodø.",
            "four?",
        ),
        (
            "The board has three members.",
            "The board met in Oslo, Bergen and Bodø.",
            "three?",
        ),
        (
            "The mill was open for eight years.",
            "The mill opened in 1990. A bridge fell in 1998.",
            "eight years?",
        ),
        (
            "The mill was open for eight years.",
            "The mill opened in 1990. It closed in 1998.",
            "",
        ),
        (
            "The lease ran for over five years.",
            "The lease ran for 4.6 years.",
            "five!",
        ),
        ("It has 40 lamps.", "It is well lit.", "40?"),
        ("Lamp 1001 weighs 12 kg.", "No. 1001: a lamp, 12 kg.", ""),
        ("Lamp 102 weighs 12 kg.", "No. 101: a lamp, 12 kg.", "102?"),
        (
            "Bridge 121 opened late.",
            "| Name | Span |\n|---|---|\n| Bridge 121 | 40 |",
            "",
        ),
        (
            "It has 40 lamps (doi:10.5555/mill.1; PMID: 31452104).",
            "It has 40 lamps.",
            "",
        ),
    ];
    assert_all(cases.map(|(claim, source, expected)| {
        let result = called_true(claim, &[("source.txt", source)], json!({}));
        assert_eq!(result["passed"], expected.is_empty(), "{claim} {result}");
        let is_overruled = expected.contains(['>', '!']);
        assert_eq!(
            result["caveats"][0]["code"] == "figure_conflict",
            is_overruled,
            "{claim}"
        );
        (claim, problems(&result), expected)
    }));
}

#[test]
fn a_figure_of_the_source_is_not_taken_for_another_things() {
    let quarters = "| $ thousands | Q1 2024 | Q2 2024 | Q3 2024 | Q4 2024 | FY 2024 |\n|---|---|---|---|---|---|\n\
        | Revenue | 400 | 450 | 430 | 520 | 1,800 |\n| Cost of sales | 240 | 250 | 260 | 280 | 1,030 |\n\n\
        | Segment | 2024 |\n|---|---|\n| Hardware | $840,000 |\n| Software | $960,000 |";
    let budget = "| Department | Budget (£) | Actual (£) |\n|---|---|---|\n| Design | 800 | 836 |\n| Legal | 300 | 270 |";
    let units = "(£ million)\n\n| | 2024 | 2023 |\n|---|---|---|\n| Operating profit | 38 | 68 |\n\
        | Dividend per share (p) | 14 | 14 |\n| Employees | 2,250 | 2,100 |";
    let cases = [
        (
            "Hardware made up more than half of revenue in 2024.",
            quarters,
            "half!",
        ),
        ("First-half revenue totalled $850,000.", quarters, ""),
        (
            "Revenue rose 20.9% year on year in Q4 2024.",
            quarters,
            "20.9%?",
        ),
        (
            "Monthly revenue averaged $450,000 in 2024.",
            quarters,
            "$450,000?",
        ),
        (
            "Hardware's revenue was over $900,000 in 2024.",
            quarters,
            "$900,000?",
        ),
        (
            "Revenue across the two segments was $1.8 million in 2024.",
            quarters,
            "",
        ),
        (
            "Revenue peaked in Q2 2024 at $450,000.",
            quarters,
            "peaked!",
        ),
        ("Design spent £800.", budget, "£800?"),
        (
            "Sales were $14 in fiscal 2023.",
            "| Year ended | February 3, 2024 | January 28, 2023 |\n|---|---|---|\n| Sales | $14 | $18 |",
            "$14?",
        ),
        ("Legal was 10% under budget.", budget, ""),
        ("Legal was 10% over budget.", budget, "over>under"),
        (
            "The dividend per share was £14 in 2024.",
            units,
            "£14>£0.14",
        ),
        (
            "The dividend per share was raised to 14p in 2024.",
            units,
            "raised!",
        ),
        (
            "Employees numbered 2,250 million in 2024.",
            units,
            "2,250 million>2,250",
        ),
        (
            "Operating profit improved to £38 million in 2024.",
            units,
            "improved>fell",
        ),
        (
            "Operating profit was flat at £38 million in 2024.",
            units,
            "flat!",
        ),
        (
            "The operating loss was £38 million in 2024.",
            units,
            "£38 million?",
        ),
        (
            "Operating profit was £38 million in 2024, up from £68 million.",
            units,
            "up>down",
        ),
        (
            "Retail sales were $8 million.",
            "Retail and wholesale sales were $13 million and $8 million, respectively.",
            "$8 million>$13 million",
        ),
        (
            "The margin was 13.0% in 2024.",
            "The margin narrowed to 11.2% from 13.0%.",
            "13.0%?",
        ),
        (
            "It will spend $160 million.",
            "It will spend $140 million to $160 million.",
            "$160 million?",
        ),
        (
            "Mean follow-up was 18 months.",
            "Median follow-up was 18 months.",
            "18 months?",
        ),
        (
            "The plan costs $15 a year.",
            "The plan costs $15 a month.",
            "$15?",
        ),
        (
            "The plan costs $180 a year.",
            "The plan costs $15 a month.",
            "",
        ),
        (
            "Waste was cut by 18% in 2024.",
            "Waste was cut by 18% between 2019 and 2024.",
            "18%?",
        ),
        (
            "It added a net 25 stores.",
            "It opened 42 stores and closed 17 stores.",
            "25?",
        ),
    ];
    assert_all(cases.map(|(claim, source, expected)| {
        (
            claim,
            problems(&called_true(claim, &[("source.md", source)], json!({}))),
            expected,
        )
    }));
}

#[test]
fn a_working_far_from_a_bare_answer_contradicts_nothing() {
    let passages = whole(&TABLES);
    for (answer, expected) in [
        ("$406 million", Status::Derived),
        ("$460 million", Status::Differs),
        ("$40 million", Status::Untied),
    ] {
        let question = Some("What was the change in net income from 2023 to 2024?".to_owned());
        let claim = Claim {
            question,
            ..Claim::new(answer)
        };
        assert_eq!(
            tie_out(&claim, &passages, &[]).found.ties[0].status,
            expected,
            "{answer}"
        );
    }
}

#[test]
fn a_working_bears_out_a_quarter_only_from_its_parts() {
    let months =
        "| Month | Orders |\n|---|---|\n| July | 10 |\n| August | 20 |\n| September | 30 |";
    for (text, source, expected) in [
        ("Orders totalled 60 in Q3.", months, ""),
        (
            "In Q3, orders rose 20% from 4,400 to 5,280.",
            "Over the year, orders rose from 4,400 to 5,280.",
            "Q3?",
        ),
    ] {
        let claim = Claim {
            context: Some(Context::default()),
            ..Claim::new(text)
        };
        let reply = json!({"supporting": ["P1.1"]});
        let found = result(&one_round(claim, &whole(&[("orders.md", source)]), reply));
        assert_eq!(problems(&json!(found)), expected, "{text}");
    }
}

#[test]
fn a_heading_says_whose_figure_is_meant_and_for_when() {
    let source = "| Region | Year | Revenue |\n|---|---|---|\n| East | 2023 | $20 |\n| East | 2024 | $30 |\n\
        | West | 2023 | $43 |\n| West | 2024 | $46 |";
    let passages = whole(&[("regions.md", source)]);
    for (heading, text, expected) in [
        ("East", "Revenue was $30 in 2024.", Status::Stated),
        ("East", "Revenue was $46 in 2024.", Status::Differs),
        ("East", "West's revenue was $46 in 2024.", Status::Stated),
        ("2023", "West's revenue was $43.", Status::Stated),
        ("2023", "West's revenue was $46.", Status::Differs),
    ] {
        let context = Context {
            under: vec![heading.to_owned()],
            ..Context::default()
        };
        let claim = Claim {
            context: Some(context),
            ..Claim::new(text)
        };
        assert_eq!(
            tie_out(&claim, &passages, &[]).found.ties[0].status,
            expected,
            "{heading}: {text}"
        );
    }
}

#[test]
fn a_row_of_a_drafts_table_is_tied_cell_by_cell() {
    let passages = whole(&TABLES);
    let context = Context {
        under: vec!["($ million)".to_owned()],
        ..Context::default()
    };
    for (row, is_proof) in [
        (
            "Line: Net income; 2024: 4,663; 2023: 4,257; Change: +9.5%",
            true,
        ),
        (
            "Line: Net income; 2024: 4,257; 2023: 4,663; Change: +9.5%",
            false,
        ),
        (
            "Line: Net income; 2024: 4,663; 2023: 4,257; Change: -9.5%",
            false,
        ),
    ] {
        let claim = Claim {
            context: Some(context.clone()),
            ..Claim::new(row)
        };
        let found = tie_out(&claim, &passages, &[]).found;
        assert_eq!(found.is_proof, is_proof, "{row} {found:?}");
    }
}

#[test]
fn the_working_is_shown_with_the_rows_that_it_takes() {
    let source = "| Units | 2024 | 2023 |\n|---|---|---|\n| Orders | 5,280 | 4,400 |\n";
    let result = called_true("Orders rose 20% in 2024.", &[("a.md", source)], json!({}));
    let figure = &result["figures"][0];
    assert_eq!(
        json!([
            figure["words"],
            figure["status"],
            figure["working"],
            figure["evidence"][0]["quote"]
        ]),
        json!([
            "20%",
            "derived",
            "(5,280 − 4,400) ÷ 4,400 = 20.0%",
            "| Orders | 5,280 | 4,400 |"
        ])
    );
}

#[test]
fn a_models_working_counts_only_when_its_operands_are_in_the_evidence() {
    let source = [("a.txt", "The hall has 24 rows. Each row seats 15.")];
    for (claim, formula, expected) in [
        ("The hall seats 360.", "24 * 15", ""),
        ("The hall seats 380.", "24 × 15 = 380", "380>360"),
        ("The hall seats 384.", "24 * 16", "384?"),
        ("The hall seats 361.", "24 * 15 + 1", "361?"),
        ("The hall seats 48.", "24 + 24", "48?"),
    ] {
        let words = claim.trim_end_matches('.').rsplit(' ').next();
        let reply = json!({"figures": [{"words": words, "formula": formula, "sentences": ["P1.1", "P1.2"]}]});
        let found = problems(&called_true(claim, &source, reply));
        // Where the working does not count, the cited "seats 15" is all that code has.
        assert!(
            found == expected || expected.ends_with('?') && found.ends_with(">15"),
            "{claim}: {found}"
        );
    }
}

#[test]
fn a_judges_correction_stands_when_the_mended_sentence_ties_out() {
    let reply = |words: &str, correction: &str, id: &str| {
        let problem = json!({"words": words, "kind": "contradicted", "sentences": [id], "correction": correction});
        json!({"verdict": "false", "supporting": [], "refuting": [id], "problems": [problem]})
    };
    let source = [("a.txt", "The town has 14 million trees.")];
    let result = called_true(
        "The town has 41 million trees.",
        &source,
        reply("41", "14", "P1.1"),
    );
    assert_eq!(problems(&result), "41>14");

    let passages = whole(&TABLES);
    let table = passages
        .iter()
        .find(|own| own.setting.table.is_some())
        .unwrap();
    let claim = "Service revenue was $4,259 million in 2024.";
    for correction in ["$4,033 million", "$4,033", "$3,771 million"] {
        let reply = reply("$4,259 million", correction, &sentence_id(table.number, 1));
        assert_eq!(
            problems(&called_true(claim, &TABLES, reply)),
            "$4,259 million>$4,033 million"
        );
    }
}

#[test]
fn another_source_with_another_value_is_shown_and_asks_for_review() {
    let sure = ("a.txt", "The trust employs 64 people.");
    for (other, is_rival) in [
        ("The trust employs 46 people.", true),
        ("In all, the trust employs 46 staff.", true),
        ("| Trust | Staff |\n|---|---|\n| Total | 46 |", true),
        ("The trust employs 64 people. It opened in 1990.", false),
        ("The trust employs about 60 people.", false),
        ("The council employs 46 people.", false),
        ("The trust has 46 vans.", false),
    ] {
        let reply = json!({"supporting": ["P1.1"]});
        let result = called_true(
            "The trust employs 64 people.",
            &[sure, ("b.md", other)],
            reply,
        );
        let against = result["evidence"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|own| own["supports"] == false);
        assert_eq!(
            json!([
                result["passed"],
                result["human_review"]["required"],
                against.count()
            ]),
            json!([!is_rival, is_rival, usize::from(is_rival)]),
            "{other}"
        );
    }
}
