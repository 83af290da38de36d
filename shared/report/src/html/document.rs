//! The verified document, with each claim marked in place and its evidence beside it.

use std::collections::BTreeSet;
use std::iter::from_fn;
use std::ops::Range;

use maud::{Markup, html};
use tribunal_core::result::{DocumentClaim, DocumentVerdicts, Place, wrong_words};

use super::{direction, parts};
use crate::safe::plain;
use crate::view::{Claim, Label, Tone, words};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    /// Marking the wrong sentence as false would be worse than marking none.
    #[error(
        "the document is not the text that was verified: its characters {start} to {end} do not \
         match the result. Give the same text, or render the page without it"
    )]
    DocumentMismatch { start: usize, end: usize },
}

/// How far a row reaches from a claim for the ends of its paragraph, in characters.
const REACH: usize = 600;

pub(super) struct Marked<'a> {
    text: Vec<char>,
    /// These two are in the order of the text.
    marks: Vec<Mark>,
    claims: Vec<(&'a Place, &'a Claim)>,
}

struct Mark {
    range: Range<usize>,
    label: Label,
    /// Only a claim that has a card has a number.
    number: Option<usize>,
    /// The words in it that do not hold.
    wrong: Vec<Range<usize>>,
}

impl<'a> Marked<'a> {
    /// `cards` are the view's, in the order of `verdicts`.
    pub fn new(
        text: &str,
        verdicts: &'a DocumentVerdicts,
        cards: Vec<&'a Claim>,
    ) -> Result<Self, RenderError> {
        let text: Vec<char> = text.chars().collect();
        let mut marks = Vec::new();
        let mut mark = |start, end, passage: Option<&str>, label, number, wrong| {
            let found = text.get(start..end);
            let is_same = found.is_some_and(|found| passage.is_none_or(|p| matches(found, p)));
            let range = start..end;
            marks.push(Mark {
                range,
                label,
                number,
                wrong,
            });
            is_same
                .then_some(())
                .ok_or(RenderError::DocumentMismatch { start, end })
        };
        let mut claims = Vec::new();
        for (claim, card) in verdicts.claims.iter().zip(cards) {
            let (place, label, number) = (&claim.place, card.label.clone(), Some(card.number));
            let wrong = wrong_in(claim).collect();
            mark(
                place.start,
                place.end,
                Some(&place.passage),
                label,
                number,
                wrong,
            )?;
            claims.push((place, card));
        }
        for claim in &verdicts.unchecked_claims {
            let Place {
                passage,
                start,
                end,
                ..
            } = &claim.place;
            mark(
                *start,
                *end,
                Some(passage),
                words::verdict(None),
                None,
                Vec::new(),
            )?;
        }
        for part in &verdicts.unread_parts {
            let label = Label::new(Tone::Missing, "Not read");
            mark(part.start, part.end, None, label, None, Vec::new())?;
        }
        marks.sort_by_key(|mark| mark.range.start);
        claims.sort_by_key(|(place, _)| place.start);
        Ok(Self {
            text,
            marks,
            claims,
        })
    }

    pub fn section(&self) -> Markup {
        let (mut claims, mut marks) = (self.claims.iter().peekable(), self.marks.iter().peekable());
        let (cuts, mut open) = (self.cuts(), Vec::<&Mark>::new());
        let rows = cuts.windows(2).map(|cut| {
            let has_begun = |start| start < cut[1] || cut[1] == self.text.len();
            let here = from_fn(|| claims.next_if(|(place, _)| has_begun(place.start)));
            let cards: Vec<&Claim> = here.map(|(_, card)| *card).collect();
            open.retain(|mark| mark.range.end > cut[0]);
            open.extend(from_fn(|| {
                marks.next_if(|mark| has_begun(mark.range.start))
            }));
            (self.trimmed(cut[0]..cut[1]), open.clone(), cards)
        });
        html! {
            section.document {
                h2 { "The document" }
                p.note { "Text without a mark was not checked." }
                @for (range, marks, cards) in rows {
                    @if !(range.is_empty() && cards.is_empty()) {
                        div.row {
                            p.text dir=[direction::of(&String::from_iter(&self.text[range.clone()]))] { (self.stretches(range, &marks)) }
                            div.cards { (beside(cards)) }
                        }
                    }
                }
            }
        }
    }

    /// Where rows begin and end: around each claim's paragraph, and never inside a claim.
    fn cuts(&self) -> Vec<usize> {
        let length = self.text.len();
        let mut cuts = BTreeSet::new();
        let places = || self.claims.iter().map(|&(place, _)| place);
        for &Place { start, end, .. } in places() {
            let begins_line = |at: &usize| *at == 0 || self.text[at - 1] == '\n';
            let ends_line = |at: &usize| *at == length || self.text[*at] == '\n';
            let mut before = (start.saturating_sub(REACH)..=start).rev();
            cuts.insert(before.find(begins_line).unwrap_or(start));
            cuts.insert((end..=end + REACH).find(ends_line).unwrap_or(end));
        }
        let (mut ahead, mut reach) = (places().peekable(), 0);
        let inner = cuts.into_iter().filter(|&at| {
            let begun = from_fn(|| ahead.next_if(|place| place.start < at));
            reach = begun.map(|place| place.end).fold(reach, usize::max);
            0 < at && at < length && reach <= at
        });
        [0].into_iter().chain(inner).chain([length]).collect()
    }

    /// `range` without the space at its ends.
    fn trimmed(&self, mut range: Range<usize>) -> Range<usize> {
        while !range.is_empty() && self.text[range.start].is_whitespace() {
            range.start += 1;
        }
        while !range.is_empty() && self.text[range.end - 1].is_whitespace() {
            range.end -= 1;
        }
        range
    }

    /// Splits `row` wherever a mark begins or ends. Where marks overlap, the gravest shows.
    fn stretches(&self, row: Range<usize>, marks: &[&Mark]) -> Markup {
        let clipped = |mark: &Mark| mark.range.start.max(row.start)..mark.range.end.min(row.end);
        let marks = marks.iter().map(|mark| (clipped(mark), *mark));
        let marks: Vec<_> = marks.filter(|(range, _)| !range.is_empty()).collect();
        let wrong = marks
            .iter()
            .flat_map(|(_, mark)| &mark.wrong)
            .filter(|own| row.start <= own.start && own.end <= row.end);
        let edges = marks.iter().map(|(range, _)| range).chain(wrong.clone());
        let edges = edges.flat_map(|range| [range.start, range.end]);
        let edges: BTreeSet<usize> = edges.chain([row.start, row.end]).collect();
        html! {
            @for (&start, &end) in edges.iter().zip(edges.iter().skip(1)) {
                @let text = plain(&self.text[start..end].iter().collect::<String>());
                // The parts of one sentence must not each take a direction of their own.
                @let is_whole = marks.iter().any(|(range, _)| *range == (start..end));
                @let covering = marks.iter().filter(|(range, _)| range.contains(&start));
                @match covering.map(|(_, mark)| mark.label.tone).max() {
                    Some(tone) => { mark.(tone.name()).wrong[wrong.clone().any(|own| own.contains(&start))] dir=[direction::of(&text).filter(|_| is_whole)] { (text) } }
                    None => (text),
                }
                @for (_, mark) in marks.iter().filter(|(range, _)| range.end == end) { (tag(mark)) }
            }
        }
    }
}

fn wrong_in(
    DocumentClaim { verdict, place, .. }: &DocumentClaim,
) -> impl Iterator<Item = Range<usize>> {
    let offset = |byte: usize| place.start + place.passage[..byte].chars().count();
    let found = verdict
        .problems
        .iter()
        .filter_map(|own| wrong_words(&own.words, &verdict.claim, &place.passage));
    found.map(move |at| offset(at.start)..offset(at.end))
}

/// The claims with a problem, and then the rest, folded.
fn beside(cards: Vec<&Claim>) -> Markup {
    let (sound, faulty): (Vec<_>, Vec<_>) = cards.into_iter().partition(|card| card.is_sound);
    let (sound, no_claim): (Vec<_>, Vec<_>) = sound.into_iter().partition(|card| card.is_claim);
    let (likely, faulty): (Vec<_>, Vec<_>) = faulty.into_iter().partition(|card| card.is_likely);
    let has_caveat = sound.iter().any(|card| card.label.tone == Tone::Mixed);
    let title = if has_caveat {
        "Passed, with a caveat"
    } else {
        "Passed"
    };
    let each = |cards: &[&Claim]| html! { @for card in cards { (parts::claim(card, None)) } };
    html! {
        (each(&faulty))
        @if !likely.is_empty() { (parts::folded("Likely", likely.len(), &each(&likely))) }
        @if !sound.is_empty() { (parts::folded(title, sound.len(), &each(&sound))) }
        @if !no_claim.is_empty() { (parts::folded("No claim", no_claim.len(), &each(&no_claim))) }
    }
}

/// Names the verdict in words after the marked text, and links to its card.
fn tag(mark: &Mark) -> Markup {
    let Label { tone, word, .. } = &mark.label;
    let class = format!("tag {}", tone.name());
    html! {
        @match mark.number {
            // The list above has the same links, and these would make the tab key jump between columns.
            Some(number) => { a class=(class) href={ "#claim-" (number) } tabindex="-1" { (number) ". " (word) } }
            None => { span class=(class) { (word) } }
        }
    }
}

/// Spacing is ignored, and a passage that was cut to fit a result is compared as far as it goes.
fn matches(found: &[char], passage: &str) -> bool {
    let found: String = found.iter().filter(|c| !c.is_whitespace()).collect();
    let passage: String = passage.split_whitespace().collect();
    let kept = passage.strip_suffix("…[cut]");
    found == passage || kept.is_some_and(|kept| found.starts_with(kept))
}
