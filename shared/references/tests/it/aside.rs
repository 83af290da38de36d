//! Only what reads as a reference is set aside. All else is left to be checked.

use std::time::Instant;

use serde_json::Value;
use tribunal_references::Bibliography;
use tribunal_text::sentences::clean;

use crate::{read, rows};

const ENTRY: &str = "Lee, B. (2020). Tides of the northern lakes. Lake Studies, 12(3), 45–67.";
const ENTRIES: [&str; 18] = [
    ENTRY,
    "B. Lee and C. Wu, “Ice is thinner on small ponds,” Cold Water, vol. 3, pp. 1–9, 2019.",
    "Lee B, Wu CJ. Aspirin does not prevent strokes in 400 older adults. N Engl J Med. 2020;12(3):45-67.",
    "Lee, B. & Wu, C. Reeds are a shelter for eels. Marsh Notes 7, 22–29 (2018).",
    "Lee, Bo. 2020. Tides of the Northern Lakes. Leeds: Mill Press.",
    "Lee, Bo. Tides of the Northern Lakes. Leeds: Mill, 2020.",
    "Lee, B. (2020). Tides of the northern lakes (2nd ed.). Penguin.",
    "Bo Lee and Carl Wu. Attention is all that eels need. In Advances in marsh research, pages 1–9, 2017.",
    "Lake Trust. (2021, March 3). Annual report on water levels. Retrieved May 4, 2022, from https://a.example/x",
    "Lee B. Ice on ponds. In: Wu C, editor. Handbook of cold water. Leeds: Mill; 2019. p. 1-9.",
    "Lee B, Wu C. Is the ice thinner? A cohort study. Cold Water. 2019;3:1-9. doi:10.5555/a. PMID: 12345678.",
    "B. Lee et al., Phys. Rev. Lett. 90, 201802 (2003).",
    "Lee, B. 1997, ApJ, 475, 163",
    "Lee, B. and Wu, C. (2020) ‘Tides of the northern lakes’, Lake Studies, 12(3), pp. 45–67.",
    "———. 2021. Reeds as shelter. Marsh Notes 7: 22–29.",
    "Lee, B. (2019). Ice on ponds. In C. Wu & D. Ito (Eds.), Handbook of cold water (pp. 1–9). Leeds: Mill.",
    "Roe v. Wade, 410 U.S. 113 (1973).",
    "https://a.example/tides",
];
const REMARKS: [&str; 14] = [
    "The mill is 999 metres long.",
    "It burned down.",
    "Trains cross the weir daily.",
    "Shows that the repairs cost £9m (p. 4).",
    "The mill opened in 1832 (Wu, 2019).",
    "Designed by Brunel.",
    "Built 1832.",
    "Demolished.",
    "Length: 999 m.",
    "Population 40,000.",
    "The Mill Is 999 Metres Long.",
    "However, floods ruin the wheel each spring, see https://a.example/y.",
    "Die Mühle misst 999 Meter.",
    "磨坊长999米。",
];

/// The sentences that are left to be checked, and the references' texts.
fn sorted(name: &str, text: &str) -> (Vec<String>, Vec<String>) {
    let draft = read(name, text);
    let found = Bibliography::of_draft(&draft, &[]);
    let left = draft.sentences().into_iter();
    let left = left.filter(|own| !found.is_entry(&own.bytes));
    (
        left.map(|own| clean(&draft.text()[own.bytes])).collect(),
        found.references.into_iter().map(|own| own.text).collect(),
    )
}

fn is_left(name: &str, text: &str, words: &str) -> bool {
    sorted(name, text).0.join(" ").contains(words)
}

#[test]
fn an_entry_in_a_usual_style_is_set_aside_wholly() {
    for entry in ENTRIES {
        for label in ["", "- ", "1. ", "[1] "] {
            let (left, listed) = sorted("a.md", &format!("# References\n\n{label}{entry}"));
            assert_eq!(
                (left, listed.len()),
                (vec!["References".into()], 1),
                "{entry}"
            );
        }
    }
    for note in [
        "Bo Lee, Tides of the Lakes (Leeds: Mill, 2020), 12.",
        "See Lee, Tides, 12.",
        "Ibid., 14.",
        "Ibid.",
        "Source: https://a.example/x",
    ] {
        let text = format!("Lakes move.[^1][^2]\n\n[^1]: {ENTRY}\n\n[^2]: {note}");
        assert_eq!(sorted("a.md", &text).0, ["Lakes move."], "{note}");
    }
}

#[test]
fn an_entry_without_a_closing_stop_does_not_end_a_plain_list() {
    let text = "References\n\nLee, B. 1997, ApJ, 475, 163\n\nWu C, Ito ID. 2001. Ice is thin. Cold Water 3:1-9\n\nAppendix\n\nIt is old.";
    assert_eq!(
        sorted("a.txt", text).0,
        ["References", "Appendix", "It is old."]
    );
}

#[test]
fn a_remark_beside_any_entry_is_left_over() {
    let mut missed = Vec::new();
    for (entry, remark) in ENTRIES
        .iter()
        .flat_map(|own| REMARKS.map(|remark| (own, remark)))
    {
        for text in [
            format!("# References\n\n1. {entry} {remark}"),
            format!("# References\n\n{entry}\n\n{remark}\n\n{ENTRY}"),
            format!("# References\n\n[1] {entry}\n\n{remark}"),
            format!("# References\n\n- {remark} {entry}"),
            format!("Lakes move.[^1]\n\n[^1]: {entry} {remark}"),
        ] {
            missed.extend((!is_left("a.md", &text, remark)).then_some(text));
        }
        let item = format!("\\begin{{thebibliography}}{{9}}\\bibitem{{a}} {entry} {remark}");
        missed.extend((!is_left("a.tex", &item, remark)).then_some(item));
    }
    assert!(missed.is_empty(), "{}: {missed:#?}", missed.len());
}

#[test]
fn a_note_that_cites_and_asserts_is_left_over() {
    for note in [
        "Ibid. The mill is 999 metres long.",
        "Ibid., where the mill measures 999 metres.",
        "Lee, however, gives 999.",
        "Lee, Tides, puts it at 999.",
        "It is 999 metres long: https://a.example/x",
        "https://a.example/x gives 999.",
        "Bo Lee, Tides (Leeds: Mill, 2020), 12, puts the length at 999 (p. 4).",
        "Lee, B. (2020) measures 999 metres. Lake Studies, 12, 45.",
        "Lee, B. (2020). Tides. Lake Studies, 12, 45 (finding 999 eels).",
        "Lee, B. (2020). The mill is 999 metres long.",
        "Roe v. Wade, 410 U.S. 113 (1973) (awarding 999 dollars).",
    ] {
        let text = format!("Lakes move.[^1][^2]\n\n[^1]: {ENTRY}\n\n[^2]: {note}");
        assert!(is_left("a.md", &text, "999"), "{note}");
    }
}

#[test]
fn prose_in_a_lists_place_is_neither_set_aside_nor_listed() {
    for text in [
        "Notes:\n\n1. The mill is 999 metres long.\n2. It opened in 1832.",
        "Notes:\n1. The mill is 999 metres long.\n2. It opened in 1832.",
        "## Reference\n\n- The mill is 999 metres long.\n- The repairs cost 9 million in 2020.",
        "## References\n\nThe mill opened in 1832, and is 999 metres long.",
        "[1] The repairs cost 9 million pounds.",
        "1. Oda Mill (1832). It is 999 metres long.\n2. Elm Mill (1840). It has 3 wheels.",
    ] {
        for name in ["a.md", "a.txt"] {
            let text = format!("The mill is old.\n\n{text}");
            let (left, listed) = sorted(name, &text);
            assert_eq!(
                (left.len(), listed),
                (read(name, &text).sentences().len(), vec![]),
                "{text}"
            );
        }
    }
}

#[test]
fn what_follows_a_list_does_not_join_its_last_entry() {
    let appendix = "The wheel turned 40 times in 1832. It is made of oak.\n\n".repeat(30);
    for (after, sentences) in [
        (format!("**Appendix A**\n\n{appendix}"), 61),
        (
            "Table 1: Mills\n\n| Mill | Opened |\n|---|---|\n| Oda | 1832 |".to_owned(),
            3,
        ),
        (
            "| Mill | Opened |\n|---|---|\n| Oda, Leeds | 1832, 1840 |".to_owned(),
            2,
        ),
        ("![The mill was rebuilt in 1901.](a.png)".to_owned(), 1),
    ] {
        for label in ["", "1. ", "[1] "] {
            let (left, listed) = sorted(
                "a.md",
                &format!("# References\n\n{label}{ENTRY}\n\n{after}"),
            );
            assert_eq!(
                (left.len(), listed),
                (1 + sentences, vec![ENTRY.into()]),
                "{label}{left:?}"
            );
        }
    }
}

#[test]
fn an_item_that_is_prose_keeps_its_number_and_is_no_missing_entry() {
    let text =
        format!("It is old [1]. Lakes move [2].\n\n# References\n\n1. It is of oak.\n1. {ENTRY}");
    let found = Bibliography::of_draft(&read("a.md", &text), &[]);
    assert_eq!(
        Vec::from_iter(found.references.iter().map(|own| &own.id)),
        ["2"]
    );
}

#[test]
fn the_cost_grows_with_the_length() {
    let seconds = |name: &str, text: String| {
        let started = Instant::now();
        let draft = read(name, &text);
        let found = Bibliography::of_draft(&draft, &[]);
        for own in draft.sentences() {
            found.cited_by(draft.text(), &own.bytes, found.is_entry(&own.bytes));
        }
        started.elapsed().as_secs_f64()
    };
    for (name, opening, piece) in [
        ("a.md", "# Notes\n\n", "The wheel is made of oak.\n\n"),
        (
            "a.md",
            "# References\n\n",
            "Lee, B. (2020). Tides #. Lakes, 1, 2.\n\n",
        ),
        ("a.txt", "References\n", "Lee B, Wu C. Tides. Lakes 1, 2.\n"),
        (
            "a.md",
            "",
            "Old.[^a#][^b#]\n\n[^a#]: Lee, B. (2020). Tides #. Lakes.\n\n[^b#]: Wu, Ice, 3.\n\n",
        ),
        ("a.md", "", "It is *old* [#] (Lee, 2020). "),
        ("a.txt", "", "磨坊很古老[1]。"),
        ("a.txt", "", "[1] [2] [3] [4] [5] "),
        ("a.html", "", "<p>It is <b>old</b> [#].</p>"),
        (
            "a.tex",
            "",
            "It is \\emph{old}\\footnote{See #.} \\cite{k#}.\n",
        ),
    ] {
        let text = |count: usize| {
            let pieces = (1..=count).map(|at| piece.replace('#', &at.to_string()));
            opening.to_owned() + &pieces.collect::<String>()
        };
        // Sixteen times the text would take 256 times as long if the cost were quadratic.
        let is_linear = |_| seconds(name, text(6_400)) < 64.0 * seconds(name, text(400));
        assert!((0..3).any(is_linear), "{piece}");
    }
}

#[test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
fn few_sentences_of_real_entries_are_left_over() {
    let plain = |own: &Value| {
        own.as_str()
            .unwrap()
            .replace("<italic>", "")
            .replace("</italic>", "")
    };
    let styles = rows("styles.jsonl")
        .into_iter()
        .map(|row| format!("[1] {}", plain(&row["text"])));
    let lists = rows("lists.jsonl")
        .into_iter()
        .map(|row| Vec::from_iter(row["entries"].as_array().unwrap().iter().map(plain)).join("\n"));
    let apart = rows("lists.jsonl").into_iter().map(|row| {
        Vec::from_iter(
            row["entries"]
                .as_array()
                .unwrap()
                .iter()
                .map(|own| plain(own).replace('\n', " ")),
        )
        .join("\n\n")
    });
    let records = rows("records.jsonl").into_iter().map(|row| {
        let field = |name: &str| {
            row[name]
                .as_str()
                .unwrap_or("arXiv")
                .replace(char::is_numeric, "")
        };
        let (authors, title, venue) = (field("author"), field("title"), field("booktitle"));
        format!(
            "[1] {authors}. {title}. In {venue}, {}.",
            plain(&row["year"])
        )
    });
    let shares = [
        ("styles", Vec::from_iter(styles), 0.03),
        ("lists", lists.collect(), 0.15),
        ("apart", apart.collect(), 0.15),
        ("records", records.collect(), 0.01),
    ]
    .map(|(name, texts, most)| {
        let (mut left, mut all) = (0, 0);
        for text in texts {
            let text = format!("References\n\n{text}");
            left += sorted("a.txt", &text).0.len() - 1;
            all += read("a.txt", &text).sentences().len() - 1;
        }
        (name, left, all, left as f64 <= most * all as f64)
    });
    assert!(shares.iter().all(|own| own.3), "{shares:?}");
}
