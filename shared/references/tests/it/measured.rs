//! The public sets of real references and lists. Each test prints what it missed.

use serde_json::Value;
use tribunal_core::evidence::search::ReferenceStatus::Found;
use tribunal_references::{Audited, Cited, Index, Record};
use tribunal_text::document::Form;

use crate::library::{Library, settle};
use crate::{listed, rows};

const INDEXES: [Index; 2] = [Index::Crossref, Index::Registry];

fn text(value: &Value) -> String {
    let text = value.as_str().unwrap_or_default();
    text.replace("<italic>", "").replace("</italic>", "")
}

fn record(row: &Value) -> Record {
    let own = &row["record"];
    let name = |one: &Value| format!("{} {}", text(&one["given"]), text(&one["family"]));
    Record {
        title: text(&own["title"][0]),
        form: Form::named(&text(&own["type"])),
        authors: own["author"].as_array().unwrap().iter().map(name).collect(),
        venue: text(&own["container-title"][0]),
        published: own["issued"]["date-parts"][0][0].to_string(),
        volume: text(&own["volume"]),
        pages: text(&own["page"]),
        publisher: text(&own["publisher"]),
        doi: text(&own["DOI"]),
        ..Record::default()
    }
}

/// The set has a few works twice.
fn is_twin(one: &Record, other: &Record) -> bool {
    let about = |own: &Record| (own.title.replace('-', ""), own.authors.clone());
    one.published == other.published && about(one) == about(other)
}

fn is_sound(all: &[Audited]) -> bool {
    let others = all.iter().flat_map(|own| &own.others).map(|own| &own.1);
    !all.is_empty() && all.iter().chain(others).all(|own| own.status == Found)
}

fn entries(text: &str) -> Vec<Cited> {
    listed(&format!("References\n\n{text}"))
}

#[test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
fn real_references_are_found_with_their_records_and_not_without() {
    let rows = rows("styles.jsonl");
    let library = Library::new(rows.iter().map(record));
    let (mut found, mut flagged, mut mistaken) = (0, 0, 0);
    for row in &rows {
        let (cited, own) = (entries(row["text"].as_str().unwrap()), record(row));
        let all = Vec::from_iter(cited.iter().map(|own| library.audit(own, &INDEXES)));
        found += usize::from(is_sound(&all));
        flagged += usize::from(all.iter().any(|own| own.status.is_faulty()));
        if !is_sound(&all) {
            let said = all.iter().map(|own| {
                (
                    own.status,
                    &own.differences,
                    Vec::from_iter(own.others.iter().map(|own| &own.0.text)),
                )
            });
            println!(
                "{}\n  {:?}\n  {:?}",
                row["text"],
                Vec::from_iter(said),
                row["record"].to_string()
            );
        }
        let without = |cited| {
            settle(cited, &INDEXES, |asked| {
                library.answer(asked, |other| !is_twin(other, &own))
            })
        };
        let all = Vec::from_iter(cited.iter().map(without));
        if is_sound(&all) {
            mistaken += 1;
            println!("without its record: {}\n  {}", row["text"], all[0].note);
        }
    }
    let all = rows.len();
    println!("{all}: {found} found, {flagged} flagged, {mistaken} found without their record");
    assert!(100 * found >= 96 * all && 100 * flagged <= 2 * all && 100 * mistaken <= all);
}

#[test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
fn a_real_reference_does_not_shelter_the_one_beside_it() {
    let rows = rows("styles.jsonl");
    let library = Library::new(rows.iter().map(record));
    let (mut passed, mut apart) = (0, 0);
    for (at, row) in rows.iter().enumerate() {
        let other = &rows[(at * 7 + 3) % rows.len()];
        let (lacking, mut pair) = (record(other), [text(&row["text"]), text(&other["text"])]);
        pair.rotate_left(at % 2);
        let joined = format!("{} {}", pair[0].trim_end_matches('.'), pair[1]);
        let audit = |cited| {
            settle(cited, &INDEXES, |asked| {
                library.answer(asked, |own| !is_twin(own, &lacking))
            })
        };
        let cited = entries(&joined);
        let all = Vec::from_iter(cited.iter().map(audit));
        apart += usize::from(all.len() + all.iter().flat_map(|own| &own.others).count() == 2);
        if is_sound(&all) && !is_twin(&record(row), &lacking) {
            passed += 1;
            println!("{joined}");
        }
    }
    println!("{}: {passed} passed, {apart} came apart", rows.len());
    assert_eq!(passed, 0);
}

#[test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
fn the_entries_of_real_lists_come_out_whole_and_alone() {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    let forms = [
        ("wrapped", "\n", "\n"),
        ("a line each", " ", "\n"),
        ("paragraphs", " ", "\n\n"),
    ];
    let shares = forms.map(|(name, inside, between)| {
        let (mut whole, mut all) = (0, 0);
        for row in rows("lists.jsonl") {
            let own = row["entries"].as_array().unwrap().iter();
            let own = Vec::from_iter(own.map(|own| text(own).replace('\n', inside)));
            let found = entries(&own.join(between));
            let found = Vec::from_iter(found.iter().map(|own| letters(&own.text)));
            for entry in own {
                // Its number is no part of it.
                let wanted = letters(&entry);
                let is_it = |own: &String| wanted.ends_with(own) && wanted.len() <= own.len() + 4;
                all += 1;
                match found.iter().any(is_it) {
                    true => whole += 1,
                    false => println!("{name} {} {entry:?}", row["id"]),
                }
            }
        }
        (name, whole, all)
    });
    println!("{shares:?}");
    assert!(shares.iter().all(|own| 100 * own.1 >= 94 * own.2));
}
