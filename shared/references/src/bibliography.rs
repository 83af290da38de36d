//! A document's references, and which of them each sentence cites.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tribunal_core::files::File;
use tribunal_text::document::Document;

use crate::cited::Cited;
use crate::finder::Finder;
use crate::marks::refers_back;

/// How far marks may trail a sentence. Bounding it keeps the work linear.
const LONGEST_TRAIL: usize = 400;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Bibliography {
    pub references: Vec<Cited>,
    /// How many more there were than the limit allows.
    pub unlisted: usize,
    /// Whether the draft cites entries of a BibTeX or RIS file among the evidence.
    pub uses_files: bool,
    /// Each mark's place in the document's text, and its reference. In order.
    pub(crate) marks: Vec<(Range<usize>, usize)>,
    /// The runs of sentences that are only references, and so make no claims. In order.
    pub(crate) entries: Vec<Range<usize>>,
}

impl Bibliography {
    /// For a text that is expected to be little else than references.
    pub fn of_list(text: &Document, evidence: &[File]) -> Self {
        Finder::new(text, evidence, true).finish(0)
    }

    pub fn of_draft(draft: &Document, evidence: &[File]) -> Self {
        Finder::new(draft, evidence, false).finish(0)
    }

    /// For an answer without a list, whose `[2]` is the second of the documents that it was given.
    pub fn of_answer(answer: &Document, evidence: &[File]) -> Self {
        Finder::new(answer, evidence, false).finish(evidence.len())
    }

    /// Whether all of it reads as references, or as a part of one.
    pub fn is_entry(&self, sentence: &Range<usize>) -> bool {
        is_within(&self.entries, sentence)
    }

    /// The marks that lie within `sentence`.
    pub fn marks_in(&self, sentence: &Range<usize>) -> Vec<Range<usize>> {
        let earlier = self
            .marks
            .partition_point(|own| own.0.start < sentence.start);
        let marks = self.marks[earlier..].iter().map(|own| own.0.clone());
        let mut marks = Vec::from_iter(marks.take_while(|own| own.end <= sentence.end));
        marks.dedup();
        marks
    }

    /// A mark at the head of a sentence is that of the one before, unless it is the subject, as in
    /// `[3] showed`, or the sentence `is_first` in its block.
    pub fn cited_by(&self, text: &str, sentence: &Range<usize>, is_first: bool) -> Vec<usize> {
        let is_trailing = |at: &Range<usize>| {
            let after = text[at.end..].trim_start_matches(' ');
            !at.is_empty()
                && (text[at.clone()].starts_with('[') || refers_back(&text[at.clone()]))
                && !after.starts_with(char::is_lowercase)
        };
        let earlier = self
            .marks
            .partition_point(|(at, _)| at.start < sentence.start);
        let (mut cited, mut head, mut end) = (Vec::new(), sentence.start, sentence.end);
        for (at, reference) in &self.marks[earlier..] {
            if at.start <= head.min(sentence.end) && !is_first && is_trailing(at) {
                head = at.end + 1;
                continue;
            }
            match at.start <= sentence.end {
                true => {}
                false if at.start > sentence.end + LONGEST_TRAIL => break,
                false if at.start <= end + 1 && is_trailing(at) => {}
                false => break,
            }
            end = end.max(at.end);
            if !cited.contains(reference) {
                cited.push(*reference);
            }
        }
        cited
    }
}

/// `stretches` are in order.
pub(crate) fn is_within(stretches: &[Range<usize>], bytes: &Range<usize>) -> bool {
    let later = stretches.partition_point(|own| own.end <= bytes.start);
    (stretches.get(later)).is_some_and(|own| own.start <= bytes.start && bytes.end <= own.end)
}
