//! Divides a result that is too large for one reply.
//!
//! Nothing is kept between calls: the same result always divides in the same places.

use std::collections::{HashMap, HashSet};
use std::mem::{swap, take};

use serde::Serialize;

use super::{Detail, parts, shorten, size, soundness};
use crate::evidence::search::ReferenceStatus;
use crate::limits::{FULL_PAGE_BYTES, RESULT_BYTES};
use crate::refusal::Refusal;
use crate::result::caveat::{self, Caveat};
use crate::result::{
    Body, DocumentClaim, Fixed, FoundClaim, Page, Reference, RunResult, SetAside, Status,
    UnreadPart,
};

/// For `page` and the notes in `cuts`, which are written once the pages are counted.
const NOTES_BYTES: usize = 1_000;
/// What the run's own caveats may take of every page.
const OWN_CAVEATS_BYTES: usize = RESULT_BYTES / 4;
const MESSAGE_BYTES: usize = 1_000;
/// Short enough to fit a page even if every character is escaped.
const PIECE_BYTES: usize = FULL_PAGE_BYTES / 16;

impl RunResult {
    /// Adds the next page at `detail: full`. After the last, this is the whole result again.
    pub fn append(&mut self, mut next: Self) {
        let (mut own, mut more) = (Entries::of(self), Entries::of(&mut next));
        own.claims.append(&mut more.claims);
        own.unchecked.append(&mut more.unchecked);
        own.unread.append(&mut more.unread);
        own.set_aside.append(&mut more.set_aside);
        own.references.append(&mut more.references);
        own.fixed.append(&mut more.fixed);
        self.page = next.page.take().filter(|page| page.number < page.of);
        if self.page.is_none() {
            own.claims.iter_mut().for_each(|own| own.position = None);
        }
        own.exchange(self);
        if let Some((text, more)) = parts::document_text(self).zip(parts::document_text(&mut next))
        {
            text.push_str(more);
        }
        self.caveats.extend(next.caveats);
        self.warnings.extend(next.warnings);
        self.human_review.reasons.extend(next.human_review.reasons);
        self.sources.extend(next.sources);
        self.searches.extend(next.searches);
        self.stages.extend(next.stages);
        self.passages.extend(next.passages);
        self.reusable.extend(next.reusable);
    }

    /// Refuses a page, since whatever is on the others would seem never to have been found.
    pub fn whole(self) -> Result<Self, Refusal> {
        match self.page {
            None => Ok(self),
            Some(Page { number, of, .. }) => Err(Refusal::invalid(format!(
                "The earlier result is only page {number} of {of}. Give the whole result, or over \
                 MCP its run_id."
            ))),
        }
    }
}

/// Leaves one page of every list, in its own order.
pub(super) fn keep_full(result: &mut RunResult, number: usize) {
    let mut pager = Pager::new(number, FULL_PAGE_BYTES);
    let mut entries = Entries::of(result);
    parts::number(&mut entries.claims);
    pager.keep(&mut result.caveats);
    pager.keep(&mut result.warnings);
    pager.keep(&mut result.human_review.reasons);
    pager.keep(&mut entries.claims);
    pager.keep(&mut entries.unchecked);
    pager.keep(&mut entries.unread);
    pager.keep(&mut entries.set_aside);
    pager.keep(&mut entries.references);
    pager.keep(&mut entries.fixed);
    pager.keep(&mut result.sources);
    pager.keep(&mut result.searches);
    pager.keep(&mut result.stages);
    pager.keep(&mut result.passages);
    // It is written in base64.
    (result.reusable).retain(|key, value| pager.takes(size(&(key, value)) * 4 / 3));
    if let Some(text) = parts::document_text(result) {
        let whole = take(text);
        let mut rest = whole.as_str();
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
            text.extend(pager.takes(size(&piece)).then_some(piece));
        }
    }
    if pager.current == 1 {
        entries
            .claims
            .iter_mut()
            .for_each(|own| own.position = None);
    }
    entries.exchange(result);
    result.page = pager.page(result, Detail::Full);
}

/// Leaves one page, problems first. A claim brings its caveats and the sources that it quotes.
pub(super) fn keep_worst_first(result: &mut RunResult, detail: Detail, number: usize) {
    let sound = soundness(result);
    let mut entries = Entries::of(result);
    parts::number(&mut entries.claims);
    let mut of_claims: HashMap<_, Vec<Caveat>> = HashMap::new();
    of_claims.extend(entries.claims.iter().map(|own| (own.position, Vec::new())));
    let mut of_run = Vec::new();
    for caveat in take(&mut result.caveats) {
        of_claims
            .get_mut(&caveat.claim)
            .unwrap_or(&mut of_run)
            .push(caveat);
    }
    let mut repeats = take_repeats(&mut of_run);
    show_caveats(result, of_run);
    let mut sources = take(&mut result.sources);
    let source_sizes: HashMap<_, _> = sources.iter().map(|own| (&*own.id, size(own))).collect();

    let [mut faulty, mut unjudged, mut holding, mut no_claims] = [const { Vec::new() }; 4];
    for (claim, is_sound) in take(&mut entries.claims).into_iter().zip(sound) {
        let verdict = &claim.verdict;
        match is_sound {
            true if verdict.is_no_claim() => no_claims.push(claim),
            true => holding.push(claim),
            false if verdict.is_unjudged() && verdict.problems.is_empty() => unjudged.push(claim),
            false => faulty.push(claim),
        }
    }
    let is_found = |own: &mut Reference| own.status == ReferenceStatus::Found;
    let mut found: Vec<_> = entries.references.extract_if(.., is_found).collect();
    entries.references.sort_by_key(|own| own.status.rank());

    let room = RESULT_BYTES.saturating_sub(size(result) + NOTES_BYTES);
    let mut pager = Pager::new(number, room);
    let weight = |claim: &DocumentClaim| {
        let quoted: HashSet<&str> = parts::quoted(&claim.verdict).collect();
        let quoted = quoted.into_iter().filter_map(|id| source_sizes.get(id));
        let caveats = of_claims.get(&claim.position).into_iter().flatten();
        size(claim) + quoted.sum::<usize>() + caveats.map(caveat_weight).sum::<usize>()
    };
    faulty.retain(|own| pager.takes(weight(own)));
    pager.keep(&mut entries.references);
    repeats.retain(|own| pager.takes(caveat_weight(own)));
    unjudged.retain(|own| pager.takes(weight(own)));
    pager.keep(&mut entries.unchecked);
    pager.keep(&mut entries.unread);
    pager.keep(&mut entries.fixed);
    holding.retain(|own| pager.takes(weight(own)));
    no_claims.retain(|own| pager.takes(weight(own)));
    pager.keep(&mut found);
    pager.keep(&mut entries.set_aside);

    entries.claims = [faulty, unjudged, holding, no_claims].concat();
    // Without `page`, nothing would tell a reader of the order.
    if pager.current == 1 {
        entries.claims.sort_by_key(|own| own.position);
    }
    entries.references.append(&mut found);
    let claims = entries.claims.iter();
    let own = claims.filter_map(|claim| of_claims.remove(&claim.position));
    let caveats = [take(&mut result.caveats), repeats].into_iter().chain(own);
    show_caveats(result, caveats.flatten().collect());
    entries.exchange(result);
    let cited = parts::cited_sources(&mut result.body);
    sources.retain(|source| cited.contains(&source.id));
    result.sources = sources;
    result.page = pager.page(result, detail);
}

/// Takes the caveats that would crowd every page, as of a thousand unread files. One of each kind stays.
fn take_repeats(of_run: &mut Vec<Caveat>) -> Vec<Caveat> {
    let (mut seen, mut used) = (HashSet::new(), 0);
    let is_too_many = |caveat: &mut Caveat| {
        shorten(&mut caveat.message, MESSAGE_BYTES);
        used += caveat_weight(caveat);
        !seen.insert(caveat.code) && used > OWN_CAVEATS_BYTES
    };
    of_run.extract_if(.., is_too_many).collect()
}

/// `passed` and `human_review.required` go on speaking for the whole result.
fn show_caveats(result: &mut RunResult, caveats: Vec<Caveat>) {
    result.warnings = caveat::lines(caveats.iter());
    result.human_review.reasons = caveat::lines(caveats.iter().filter(|own| own.asks_for_review()));
    result.caveats = caveats;
}

/// `warnings` says it again, and so may `human_review`.
fn caveat_weight(caveat: &Caveat) -> usize {
    size(caveat) * (2 + usize::from(caveat.asks_for_review()))
}

/// The lists that grow with a draft, whatever the result's kind.
#[derive(Default)]
struct Entries {
    claims: Vec<DocumentClaim>,
    unchecked: Vec<FoundClaim>,
    unread: Vec<UnreadPart>,
    set_aside: Vec<SetAside>,
    references: Vec<Reference>,
    fixed: Vec<Fixed>,
}

impl Entries {
    /// Takes them out of `result`.
    fn of(result: &mut RunResult) -> Self {
        let mut entries = Self::default();
        entries.exchange(result);
        entries
    }

    fn exchange(&mut self, result: &mut RunResult) {
        if let Body::Document(found) = &mut result.body {
            swap(&mut self.claims, &mut found.claims);
            swap(&mut self.unchecked, &mut found.unchecked_claims);
            swap(&mut self.unread, &mut found.unread_parts);
            swap(&mut self.set_aside, &mut found.set_aside);
        }
        if let Some(references) = parts::references(&mut result.body) {
            swap(&mut self.references, references);
        }
        if let Some(fixed) = &mut result.fixed {
            swap(&mut self.fixed, fixed);
        }
    }
}

/// Fills one page after another.
struct Pager {
    wanted: usize,
    room: usize,
    current: usize,
    used: usize,
}

impl Pager {
    fn new(wanted: usize, room: usize) -> Self {
        Self {
            wanted,
            room,
            current: 1,
            used: 0,
        }
    }

    /// Whether the next entry falls on the wanted page. One that fits no page gets its own.
    fn takes(&mut self, bytes: usize) -> bool {
        if self.used > 0 && self.used + bytes > self.room {
            (self.current, self.used) = (self.current + 1, 0);
        }
        self.used += bytes;
        self.current == self.wanted
    }

    fn keep<T: Serialize>(&mut self, list: &mut Vec<T>) {
        list.retain(|entry| self.takes(size(entry)));
    }

    /// `None` when one page holds everything.
    fn page(&self, result: &RunResult, detail: Detail) -> Option<Page> {
        let (number, of) = (self.wanted, self.current);
        let next = || match result.status {
            Status::Cancelled => {
                "A cancelled run is erased, so its other pages are lost.".to_owned()
            }
            _ => format!(
                "Call get_result with this run_id, detail {} and page {}.",
                serde_json::json!(detail),
                number + 1
            ),
        };
        let next = (number < of).then(next);
        (of > 1).then_some(Page { number, of, next })
    }
}
