//! Writes audited references as BibTeX.

use std::collections::{HashMap, HashSet};

use biblatex::RawBibliography;
use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::{Decision, Edit, Field, Reference};
use tribunal_text::document::{Form, Work};
use tribunal_text::wording::single_spaced;

use super::{opening, parts};

const BODIES: [&str; 7] = [
    "Group",
    "Team",
    "Consortium",
    "Collaboration",
    "Committee",
    "Investigators",
    "Organization",
];

/// `draft` is the name and the text of what was checked. A dismissed entry stays as it was written.
pub fn bibtex(draft: Option<(&str, &str)>, references: &[Reference]) -> String {
    let is_open = |own: &&Reference| !own.decision.as_ref().is_some_and(Decision::dismisses);
    let as_written = |own: &Reference| Reference {
        record: own.record.clone().filter(|_| is_open(&own)),
        ..own.clone()
    };
    match draft.filter(|(name, _)| name.to_ascii_lowercase().ends_with(".bib")) {
        Some((_, file)) => corrected_bibtex(
            file,
            &Vec::from_iter(references.iter().filter(is_open).cloned()),
        ),
        None => as_bibtex(&Vec::from_iter(references.iter().map(as_written))),
    }
}

/// A BibTeX file as it is, but for the fields that differ, and a comment above each faulty entry.
fn corrected_bibtex(file: &str, references: &[Reference]) -> String {
    let by_key: HashMap<&str, &Reference> = references.iter().map(|own| (&*own.id, own)).collect();
    let (mut text, mut copied) = (String::new(), 0);
    for part in parts(file) {
        let entry = &file[part.clone()];
        if let Some(reference) = opening(entry).and_then(|(_, key)| by_key.get(key)) {
            let mended = mended(entry, reference);
            text += &file[copied..part.start];
            text += &comment(reference, mended.is_some());
            text += mended.as_deref().unwrap_or(entry);
            copied = part.end;
        }
    }
    text + &file[copied..]
}

/// Each as its index has it. One without a record is kept as it was written.
fn as_bibtex(references: &[Reference]) -> String {
    let mut keys = HashSet::new();
    let entry = |(nth, own): (usize, &Reference)| {
        let key = own.id.replace(
            |c: char| !c.is_ascii_alphanumeric() && !"_:-".contains(c),
            "",
        );
        let mut key = match key.starts_with(char::is_alphabetic) && key.len() < 40 {
            true => key,
            false => format!("ref{}", if key.len() < 6 { key } else { String::new() }),
        };
        while !keys.insert(key.to_lowercase()) {
            key += &format!("-{}", nth + 1);
        }
        let (kind, fields) = match &own.record {
            Some(work) => (kinds(work.form).0, fields(work)),
            None => ("misc", vec![("note", escaped(&own.text))]),
        };
        let fields = fields.iter().filter(|own| !own.1.is_empty());
        let fields = fields.map(|(name, value)| format!("  {name} = {{{value}}},\n"));
        let comment = comment(own, own.corrected.is_some() && own.record.is_some());
        format!(
            "{comment}@{kind}{{{key},\n{}}}\n\n",
            fields.collect::<String>()
        )
    };
    references.iter().enumerate().map(entry).collect()
}

/// `None` unless every field that differs could be replaced.
fn mended(entry: &str, reference: &Reference) -> Option<String> {
    let work = reference
        .record
        .as_ref()
        .filter(|_| reference.corrected.is_some())?;
    let (raw, found) = (RawBibliography::parse(entry).ok()?, fields(work));
    let own = &raw.entries.first()?.v.fields;
    let mut changes = Vec::new();
    for difference in &reference.differences {
        let names: &[&str] = match difference.field {
            Field::Title => &["title"],
            Field::Authors => &["author"],
            Field::Year => &["year", "date"],
            Field::Venue => &["journal", "journaltitle", "booktitle"],
            Field::Volume => &["volume"],
            Field::Issue => &["number"],
            Field::Pages => &["pages"],
            Field::Doi => &["doi"],
            _ => return None,
        };
        let is_named = |name: &str| names.iter().any(|own| own.eq_ignore_ascii_case(name));
        let value = found
            .iter()
            .find(|own| is_named(own.0) && !own.1.is_empty())?;
        let pair = own.iter().find(|pair| is_named(pair.key.v))?;
        let span = pair.value.span.clone();
        changes.push((
            span.start..span.start + entry.get(span)?.trim_end().len(),
            &value.1,
        ));
    }
    changes.sort_by_key(|own| std::cmp::Reverse(own.0.start));
    let mut entry = entry.to_owned();
    for (span, value) in changes {
        entry.replace_range(span, &format!("{{{value}}}"));
    }
    Some(entry)
}

/// BibTeX would take an `@` for the start of an entry, even here.
fn comment(reference: &Reference, is_corrected: bool) -> String {
    let lead = match reference.status {
        ReferenceStatus::Found => return String::new(),
        ReferenceStatus::Retracted => "Retracted",
        _ if is_corrected => "Corrected",
        ReferenceStatus::Differs => "Differs, and is not corrected",
        ReferenceStatus::NotFound => "Not found",
        ReferenceStatus::NotChecked => "Not checked",
    };
    let differences = reference.differences.iter();
    let differences =
        differences.map(|own| format!(" Cited “{}”, found “{}”.", own.cited, own.found));
    let said = format!(
        "{lead}. {}{}",
        reference.note,
        differences.collect::<String>()
    );
    format!("% {}\n", single_spaced(&said).replace('@', "(at)"))
}

/// The entry's type, and the name of its venue's field.
fn kinds(form: Form) -> (&'static str, &'static str) {
    match form {
        Form::Article => ("article", "journal"),
        Form::Conference => ("inproceedings", "booktitle"),
        Form::Chapter => ("incollection", "booktitle"),
        Form::Book => ("book", "series"),
        _ => ("misc", "howpublished"),
    }
}

fn fields(work: &Work) -> Vec<(&'static str, String)> {
    // BibTeX would take a body's name for one or two people's.
    let name = |own: &String| match escaped(own) {
        own if own.contains(" and ")
            || own.contains(',')
            || own.starts_with("The ")
            || BODIES.iter().any(|end| own.ends_with(end)) =>
        {
            format!("{{{own}}}")
        }
        own => own,
    };
    let more = work.has_more_authors.then(|| "others".to_owned());
    let authors = Vec::from_iter(work.authors.iter().map(name).chain(more));
    vec![
        ("author", authors.join(" and ")),
        ("title", escaped(&work.title)),
        (kinds(work.form).1, escaped(&work.venue)),
        ("volume", escaped(&work.volume)),
        ("number", escaped(&work.issue)),
        ("pages", escaped(&work.pages).replace(['-', '–'], "--")),
        ("publisher", escaped(&work.publisher)),
        (
            "year",
            work.year.map(|year| year.to_string()).unwrap_or_default(),
        ),
        ("doi", work.doi.replace(['{', '}', '\\', '%', '\n'], "")),
    ]
}

/// BibTeX counts even an escaped brace.
fn escaped(text: &str) -> String {
    Edit::escaped(&text.replace('{', "(").replace('}', ")"), "", ".tex")
}
