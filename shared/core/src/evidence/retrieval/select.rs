//! Fills a budget from ranked passages, without repeats and from several sources.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::hash::RandomState;
use std::ops::Range;

use super::cost::{NUMBERING_TOKENS, frame_cost, lead_cost, sentence_cost};
use super::duplicates::Wording;
use super::index::{Index, Section};
use super::rank::Matches;
use crate::evidence::Passage;
use tribunal_text::scope;

/// What the best-matching question adds to a passage's score, where the claim adds up to 1.
const QUESTION_WEIGHT: f64 = 0.5;
/// A passage scores at least this share of its neighbours, which it may date, name or take back.
const NEIGHBOUR_WEIGHT: f64 = 0.25;
/// Each passage taken from a domain multiplies the scores of its others by this.
const SAME_DOMAIN: f64 = 0.85;
/// The discount stops here, so that variety never prefers a passage that is barely relevant.
const DEEPEST_DISCOUNT: f64 = 0.5;
/// After this many passages failed to fit, the budget is as good as spent.
const MOST_MISFITS: usize = 8;

/// What to look for.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// The first is the claim and weighs most. The rest are planned questions.
    pub queries: &'a [&'a str],
    /// Whether they all weigh alike instead, as the sentences of a sitting do.
    pub are_even: bool,
    pub tokens: usize,
    /// Sentences that the reader has seen. A passage made only of them is not chosen.
    pub seen: &'a HashSet<&'a str>,
    /// Whether what is left of the budget goes to passages that match nothing.
    pub fills_up: bool,
}

/// The best passages that fit the budget, best first.
pub fn select(index: &Index, search: Search) -> Vec<Passage> {
    let matches = Matches::find(index, search.queries);
    let (scores, answers) = scores(index, &matches, search);
    let mut selection = Selection::new(index, &matches, &scores, search);
    // The best answer to each question gets a place, even if it shares few words with the claim.
    selection.fill_until(search.tokens / 2);
    answers
        .into_iter()
        .for_each(|answer| selection.offer(answer));
    selection.fill_until(NUMBERING_TOKENS);
    let mut chosen = selection.chosen;
    chosen.sort_by(|a, b| b.score.total_cmp(&a.score));
    chosen.into_iter().map(|choice| choice.passage).collect()
}

/// Each passage's score, and each question's best passage.
fn scores(index: &Index, matches: &Matches, search: Search) -> (Vec<f64>, Vec<usize>) {
    let mut by_query = matches.queries.iter().map(|q| matches.scores(index, q));
    let mut own = match search.are_even {
        true => by_turns(by_query.by_ref(), index.passages.len()),
        false => by_query.next().unwrap_or_default(),
    };
    let mut from_questions = vec![0.0_f64; own.len()];
    let mut answers = Vec::new();
    for question in by_query {
        answers.extend(question.iter().position(|&score| score >= 1.0));
        for (best, score) in from_questions.iter_mut().zip(question) {
            *best = best.max(score);
        }
    }
    for (score, extra) in own.iter_mut().zip(from_questions) {
        *score += QUESTION_WEIGHT * extra;
    }
    let floor = if search.fills_up { f64::EPSILON } else { 0.0 };
    let with_neighbours = |(number, score): (usize, &f64)| {
        let stretch = &index.passages[number];
        let before = if stretch.before > 0 {
            own[number - 1]
        } else {
            0.0
        };
        let after = if stretch.after > 0 {
            own[number + 1]
        } else {
            0.0
        };
        score.max(NEIGHBOUR_WEIGHT * before.max(after)).max(floor)
    };
    (
        own.iter().enumerate().map(with_neighbours).collect(),
        answers,
    )
}

/// Ranks every query's best passage above any query's second, and so on.
fn by_turns(by_query: impl Iterator<Item = Vec<f64>>, passages: usize) -> Vec<f64> {
    let mut best = vec![0.0_f64; passages];
    for scores in by_query {
        let mut ranked = Vec::from_iter((0..passages).filter(|&at| scores[at] > 0.0));
        ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        for (rank, at) in ranked.into_iter().enumerate() {
            best[at] = best[at].max(scores[at] / (rank + 1) as f64);
        }
    }
    best
}

struct Selection<'a> {
    index: &'a Index,
    matches: &'a Matches,
    scores: &'a [f64],
    seen: &'a HashSet<&'a str>,
    /// Passages under the score that they last had. Positive floats sort as their bits do, and of
    /// two equal passages the earlier wins.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
    offered: HashSet<usize>,
    /// Exact repeats are the common kind, and this spares comparing them word by word.
    quoted: HashSet<(Vec<String>, &'a Section, bool)>,
    sources: HashMap<usize, Share>,
    discounts: HashMap<Domain, f64>,
    hasher: RandomState,
    tokens_left: usize,
    /// The most that a table may cost and still be shown whole.
    table_tokens: usize,
    misfits: usize,
    chosen: Vec<Choice>,
}

struct Share {
    domain: Domain,
    /// What its frame still costs, which is nothing once one of its passages was taken.
    unpaid_tokens: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Domain {
    Host(String),
    /// A document without a URL is a source of its own.
    Document(usize),
}

struct Choice {
    passage: Passage,
    score: f64,
    /// Made only when another passage holds the same terms.
    wording: OnceCell<Wording>,
    terms: Vec<usize>,
}

impl<'a> Selection<'a> {
    fn new(index: &'a Index, matches: &'a Matches, scores: &'a [f64], search: Search<'a>) -> Self {
        let relevant = scores.iter().enumerate().filter(|&(_, &score)| score > 0.0);
        Self {
            index,
            matches,
            scores,
            seen: search.seen,
            queue: relevant
                .map(|(passage, score)| (score.to_bits(), Reverse(passage)))
                .collect(),
            offered: HashSet::new(),
            quoted: HashSet::new(),
            sources: HashMap::new(),
            discounts: HashMap::new(),
            hasher: RandomState::new(),
            tokens_left: search.tokens,
            table_tokens: search.tokens / 2,
            misfits: 0,
            chosen: Vec::new(),
        }
    }

    fn fill_until(&mut self, tokens_left: usize) {
        while self.tokens_left > tokens_left
            && self.misfits < MOST_MISFITS
            && let Some((queued, Reverse(passage))) = self.queue.pop()
        {
            let score = (self.scores[passage] * *self.discount(passage)).to_bits();
            if score < queued {
                self.queue.push((score, Reverse(passage)));
            } else {
                self.offer(passage);
            }
        }
    }

    /// A claim may turn on any row, so a table comes whole where there is room.
    fn offer(&mut self, number: usize) {
        if self.offered.contains(&number) {
            return;
        }
        let table = self
            .index
            .table_around(number, self.table_tokens.min(self.tokens_left));
        self.take(number);
        table.for_each(|rest| self.take(rest));
    }

    /// Takes the passage, or the best part of it that fits, unless it repeats one already taken.
    fn take(&mut self, number: usize) {
        let setting = self.index.setting(number);
        let section = &self.index.sections[self.index.passages[number].section];
        let overhead = self.source(number).unpaid_tokens + lead_cost(&setting.lead(None));
        if !self.offered.insert(number) || overhead >= self.tokens_left {
            return;
        }
        let whole = self.index.sentences(number);
        // A retracted text cannot stand in for a sound one.
        let retracted = self.index.documents[setting.document].origin.retracted;
        if whole.iter().all(|sentence| self.seen.contains(&**sentence))
            || !(self.quoted).insert((whole.clone(), section, retracted))
        {
            return;
        }
        let mut terms: Vec<_> = self.matches.bodies[number]
            .iter()
            .map(|h| h.term())
            .collect();
        terms.sort_unstable();
        terms.dedup();
        let mut choice = Choice {
            passage: self.index.passage(number, whole),
            score: self.scores[number],
            wording: OnceCell::new(),
            terms,
        };
        if self.chosen.iter().any(|c| choice.repeats(c, &self.hasher)) {
            return;
        }
        let room = self.tokens_left - overhead;
        let Some((kept, tokens)) = fit(&choice.passage.sentences, room, self.matches) else {
            self.misfits += 1;
            return;
        };
        let Passage {
            sentences,
            locators,
            setting,
            ..
        } = &mut choice.passage;
        setting.before += kept.start;
        setting.after += sentences.len() - kept.end;
        *locators = locators.get(kept.clone()).unwrap_or_default().to_vec();
        *sentences = sentences.drain(kept).collect();
        self.tokens_left = room - tokens;
        self.chosen.push(choice);
        self.source(number).unpaid_tokens = 0;
        let discount = self.discount(number);
        *discount = (*discount * SAME_DOMAIN).max(DEEPEST_DISCOUNT);
    }

    fn discount(&mut self, passage: usize) -> &mut f64 {
        let domain = self.source(passage).domain.clone();
        self.discounts.entry(domain).or_insert(1.0)
    }

    fn source(&mut self, passage: usize) -> &mut Share {
        let document = self.index.passages[passage].document;
        let origin = &self.index.documents[document].origin;
        self.sources.entry(document).or_insert_with(|| {
            let host = origin.url.as_deref().and_then(scope::domain_of);
            Share {
                domain: host.map_or(Domain::Document(document), Domain::Host),
                unpaid_tokens: frame_cost(origin),
            }
        })
    }
}

impl Choice {
    /// The same words under another heading are about another thing, and so is a passage that
    /// lacks a word asked about.
    fn repeats(&self, other: &Self, hasher: &RandomState) -> bool {
        self.terms == other.terms
            && self.passage.origin.retracted == other.passage.origin.retracted
            && self.passage.setting.headings == other.passage.setting.headings
            // Rows that differ in one word are about different things.
            && self.passage.setting.table.is_none()
            && self.wording(hasher).repeats(other.wording(hasher))
    }

    fn wording(&self, hasher: &RandomState) -> &Wording {
        let make = || Wording::new(&self.passage.sentences.join(" "), hasher);
        self.wording.get_or_init(make)
    }
}

/// All the sentences if they fit in `room` tokens. Otherwise the one with the most query terms,
/// and as many of its neighbours as fit. A sentence is never cut. Gives their cost too.
fn fit(sentences: &[String], room: usize, matches: &Matches) -> Option<(Range<usize>, usize)> {
    let costs: Vec<_> = sentences.iter().map(|text| sentence_cost(text)).collect();
    let total = costs.iter().sum();
    if total <= room {
        return Some((0..costs.len(), total));
    }
    let fitting = (0..sentences.len()).filter(|&position| costs[position] <= room);
    let matching = fitting.map(|position| {
        (
            matches.terms_in(&sentences[position]).len(),
            Reverse(position),
        )
    });
    let (_, Reverse(best)) = matching.max().filter(|&(terms, _)| terms > 0)?;
    let mut kept = best..best + 1;
    let mut left = room - costs[best];
    loop {
        let before = kept.clone();
        if kept.end < costs.len() && costs[kept.end] <= left {
            left -= costs[kept.end];
            kept.end += 1;
        }
        if kept.start > 0 && costs[kept.start - 1] <= left {
            kept.start -= 1;
            left -= costs[kept.start];
        }
        if kept == before {
            return Some((kept, room - left));
        }
    }
}
