//! Reads the figures of a passage, which is rows or prose.

use std::sync::Arc;

use tribunal_text::document::TableHead;
use tribunal_text::figures;

use crate::facts::{Fact, Facts};
use crate::sentence::{self, Mention};
use crate::table;
use crate::term::{Label, terms};

impl Facts {
    /// `head` is present when the sentences are rows.
    pub fn read(
        sentences: &[impl AsRef<str>],
        head: Option<&TableHead>,
        headings: &[String],
    ) -> Self {
        let sentences = Vec::from_iter(sentences.iter().map(AsRef::as_ref));
        let mut facts = match head {
            Some(head) => table::read(&sentences, head, headings),
            None => Self::of_prose(&sentences),
        };
        facts
            .topic
            .extend(headings.iter().flat_map(|own| terms(own)));
        facts.vocabulary.extend(&facts.topic);
        facts.vocabulary.sort_unstable();
        facts.vocabulary.dedup();
        facts
    }

    fn of_prose(sentences: &[&str]) -> Self {
        let mut facts = Self::default();
        for (position, text) in sentences.iter().enumerate() {
            let group = Arc::new(Label {
                needed: Vec::new(),
                optional: terms(text).collect(),
            });
            facts.vocabulary.extend(group.all());
            facts.declares = table::declaration(text).or(facts.declares);
            let mut figures = figures::read(text);
            // A list's number is no figure.
            figures.quantities.retain(|own| {
                own.bytes.start > 0
                    || !text[own.bytes.end..].starts_with(['.', ')'])
                    || own.bytes.len() > 2
            });
            let idioms = Vec::from_iter(figures.quantities.extract_if(.., |own| own.is_idiom));
            let mut mentions = match figures.quantities.is_empty() {
                true => Vec::new(),
                false => sentence::read(text, &figures).mentions,
            };
            mentions.extend(idioms.into_iter().map(|quantity| Mention {
                quantity,
                subject: sentence::Subject::default(),
                chain: usize::MAX,
            }));
            facts.all.extend(mentions.iter().map(|own| Fact {
                sentence: position,
                group: group.clone(),
                ..Fact::of(own)
            }));
        }
        facts
    }
}
