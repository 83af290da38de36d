//! An entry as its index has it, in the writer's own style as far as that can be kept.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tribunal_core::result::{Difference, Edit, Field};
use tribunal_text::document::Document;

use crate::cited::Cited;
use crate::compare::Comparison;
use crate::tokens::Tokens;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Corrected {
    pub entry: String,
    /// The bytes of the cited text that are replaced, last first. Empty when all is written anew.
    changes: Vec<(Range<usize>, String)>,
}

impl Corrected {
    /// `old` stands once in the entry, or there is no correction.
    pub(crate) fn replacing(cited: &Cited, old: &str, new: &str) -> Option<Self> {
        let at = cited
            .text
            .find(old)
            .filter(|at| cited.text.rfind(old) == Some(*at))?;
        Self::with(cited, vec![(at..at + old.len(), new.to_owned())])
    }

    /// As a change to the draft's file, in which markup may stand between the words.
    pub fn edit(&self, cited: &Cited, draft: &Document, file_name: &str) -> Option<Edit> {
        let all = draft.written();
        let later = &all[all.partition_point(|own| own.bytes.end as usize <= cited.bytes.start)..];
        let own =
            &later[..later.partition_point(|own| (own.bytes.start as usize) < cited.bytes.end)];
        let (first, last) = own.first().zip(own.last())?;
        let rest = own[1..].iter().flat_map(|own| [&*own.lead, &own.words]);
        let source = first.words.clone() + &rest.collect::<String>();
        let read = &draft.text()[first.bytes.start as usize..last.bytes.end as usize];
        let lead = &read[..cited.bytes.start.saturating_sub(first.bytes.start as usize)];
        let (mut new, mut reach) = (source.clone(), None::<Range<usize>>);
        for (bytes, found) in &self.changes {
            let old = &cited.text[bytes.clone()];
            let nth = lead.matches(old).count() + cited.text[..bytes.start].matches(old).count();
            let (at, _) = source.match_indices(old).nth(nth)?;
            let is_clear = reach.as_ref().is_none_or(|own| at + old.len() <= own.start);
            (is_clear && source.matches(old).count() == read.matches(old).count()).then_some(())?;
            new.replace_range(at..at + old.len(), &Edit::escaped(found, old, file_name));
            reach = Some(at..reach.map_or(at + old.len(), |own| own.end));
        }
        let reach = reach.filter(|_| {
            source.chars().count() == last.characters.end.saturating_sub(first.characters.start)
        })?;
        let start = first.characters.start + source[..reach.start].chars().count();
        Some(Edit {
            start,
            end: start + source[reach.clone()].chars().count(),
            new: new[reach.start..new.len() - (source.len() - reach.end)].to_owned(),
            old: source[reach].to_owned(),
        })
    }

    fn with(cited: &Cited, mut changes: Vec<(Range<usize>, String)>) -> Option<Self> {
        changes.sort_by_key(|(bytes, _)| std::cmp::Reverse(bytes.start));
        let (mut entry, mut reach) = (cited.text.clone(), cited.text.len());
        for (bytes, found) in &mut changes {
            if found.ends_with('.') && entry[bytes.end.min(reach)..].starts_with('.') {
                found.pop();
            }
            (bytes.end <= std::mem::replace(&mut reach, bytes.start)).then_some(())?;
            entry.replace_range(bytes.clone(), found);
        }
        Some(Self { entry, changes })
    }
}

/// Only the words that differ are replaced. Where one has no sure place, the record is written out.
pub(crate) fn entry(cited: &Cited, comparison: &Comparison<'_>) -> Corrected {
    let record = comparison.record;
    let change = |one: &Difference| {
        let placed = comparison.fit.places.iter().find(|own| own.0 == one.field);
        let written = || {
            cited
                .text
                .find(&one.cited)
                .map(|at| at..at + one.cited.len())
        };
        let found = match one.field {
            Field::Authors => in_style(&one.cited, &record.authors),
            Field::Pages if one.cited.contains('–') => one.found.replace('-', "–"),
            Field::Title => one.found.trim_end_matches('.').to_owned(),
            // A preprint has none of the journal's numbers either.
            Field::Venue if record.is_only_preprint() => return None,
            _ => one.found.clone(),
        };
        Some((placed.map(|own| own.1.clone()).or_else(written)?, found))
            .filter(|own| !own.1.is_empty())
    };
    let changes: Option<Vec<_>> = comparison.differences.iter().map(change).collect();
    let changes = changes.filter(|_| cited.is_written_out);
    changes
        .and_then(|own| Corrected::with(cited, own))
        .unwrap_or_else(|| Corrected {
            entry: record.work().entry(),
            changes: Vec::new(),
        })
}

/// `names` as `model` writes its own.
fn in_style(model: &str, names: &[String]) -> String {
    let shapes = Tokens::new(model).shapes;
    let shapes = shapes.trim_start_matches(['p', 'N']);
    let written = |(nth, name): (usize, &String)| {
        let words = Vec::from_iter(name.split(' '));
        let particle = words
            .iter()
            .position(|word| word.starts_with(char::is_lowercase));
        let (given, family) = words.split_at(particle.unwrap_or(words.len() - 1));
        let initials = || {
            given
                .iter()
                .flat_map(|word| word.split('.'))
                .filter_map(|word| word.chars().next())
        };
        let dotted = Vec::from_iter(initials().map(|letter| format!("{letter}."))).join(" ");
        let (given, family) = (given.join(" "), family.join(" "));
        match shapes.as_bytes() {
            _ if given.is_empty() => family,
            [b',', b'I', ..] => format!("{family}, {dotted}"),
            [b'i' | b'C', ..] => format!("{family} {}", initials().collect::<String>()),
            [b'I', ..] if model.chars().nth(1) == Some('.') => format!("{dotted} {family}"),
            [b',', b'N', ..]
                if nth == 0 && !model[..model.find(',').unwrap_or(0)].contains(' ') =>
            {
                format!("{family}, {given}")
            }
            _ => name.clone(),
        }
    };
    let mut all = Vec::from_iter(names.iter().enumerate().map(written));
    let joins = [", & ", " & ", ", and ", " and "];
    let join = joins.into_iter().find(|own| model.contains(own));
    let last = all.pop().unwrap_or_default();
    let ending = if model.ends_with('.') && !last.ends_with('.') {
        "."
    } else {
        ""
    };
    match &all[..] {
        [] => last + ending,
        _ => format!("{}{}{last}{ending}", all.join(", "), join.unwrap_or(", ")),
    }
}
