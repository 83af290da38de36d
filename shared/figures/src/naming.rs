//! Finds the cells, or the figures of sentences, that some of a subject's words name.

use std::sync::LazyLock;

use tribunal_text::figures::Period;

use crate::lexicon::{Class, Cue};
use crate::sentence::{Subject, Word};
use crate::sources::{Held, Sources};
use crate::term::{Label, Term};

/// A set of a subject's words, by their positions.
pub(crate) type Words = u64;

/// What a label's word costs when the subject lacks it.
const ROW_LACK: i32 = 28;
const COLUMN_LACK: i32 = 16;
const MOST_LACKS: usize = 4;

static LOSS: LazyLock<Term> = LazyLock::new(|| Term::of("loss"));
static INCOME: LazyLock<Term> = LazyLock::new(|| Term::of("income"));

#[derive(Debug, Clone, Copy)]
pub(crate) struct Match<'a> {
    pub held: Held<'a>,
    pub score: i32,
    /// The words that its labels have, those of them that its row has, and those with its topic's.
    pub named: Words,
    pub in_row: Words,
    pub about: Words,
    /// How many words its row and its column need that the subject does not have.
    pub lacks: usize,
}

pub(crate) struct Namer<'a, 's> {
    pub subject: &'s Subject,
    /// The figures that share a word with the subject, and the totals.
    pool: Vec<(Held<'a>, Words)>,
    content: Words,
}

pub(crate) fn set(subject: &Subject, is_in: impl Fn(&Word) -> bool) -> Words {
    let all = subject.words.iter().enumerate();
    all.filter(|own| is_in(own.1))
        .fold(0, |set, own| set | 1 << own.0)
}

/// Whether a figure for `given` is one for `wanted`.
pub(crate) fn is_for(wanted: Period, given: Period) -> bool {
    let is_as_long = match (wanted.length(), given.length()) {
        (Some(_), None) => given.month.is_some() && given.months.is_none(),
        (None, Some(_)) => wanted.month.is_some() && wanted.months.is_none(),
        (one, two) => one == two,
    };
    let is_a_month = wanted.month.is_some() && wanted.day.is_none() && given.month.is_none();
    !wanted.conflicts(given)
        && is_as_long
        && !is_a_month
        && given.months.is_none_or(|own| own <= 12)
}

impl<'a, 's> Namer<'a, 's> {
    pub fn new(
        subject: &'s Subject,
        sources: &Sources<'a>,
        admits: impl Fn(&Held) -> bool,
    ) -> Self {
        let said = Vec::from_iter(subject.words.iter().map(|own| own.term));
        let shares = |label: &Label| label.all().any(|own| own.is_among(&said));
        let mut topic = (usize::MAX, 0);
        let mut pool = Vec::new();
        for held in sources
            .all
            .iter()
            .filter(|held| admits(held) && !held.fact.is_idiom)
        {
            if topic.0 != held.excerpt {
                topic = (
                    held.excerpt,
                    set(subject, |own| own.term.is_among(sources.topic(held))),
                );
            }
            let is_bare = held.is_cell() && held.fact.row.needed.is_empty();
            if is_bare || shares(&held.fact.row) || shares(&held.fact.column) {
                pool.push((*held, topic.1));
            }
        }
        Self {
            subject,
            pool,
            content: set(subject, Word::is_content),
        }
    }

    /// `others` are words that may name its column or its group, and not its row.
    fn weigh(
        &self,
        (held, topic): (Held<'a>, Words),
        words: Words,
        others: Words,
    ) -> Option<Match<'a>> {
        let (fact, mut seen) = (held.fact, Vec::<Term>::new());
        let (mut score, mut named, mut in_row) = (0, 0, 0);
        let all = self.subject.words.iter().enumerate();
        let own = all.clone().filter(|own| words >> own.0 & 1 == 1);
        for (at, word) in own.chain(all.filter(|own| (others & !words) >> own.0 & 1 == 1)) {
            let is_own = words >> at & 1 == 1;
            let worth = match word.class {
                _ if word.is_borrowed || !is_own => 3,
                Class::Content => 10,
                Class::Cue(Cue::Sum) => 4,
                Class::Cue(_) => 6,
                Class::Light | Class::Glue => 2,
            };
            let fits = |label: &Label, exact: i32| {
                let like = label.all().filter(|own| own.is_like(word.term));
                like.map(|own| if own == word.term { exact } else { exact - 2 })
                    .max()
            };
            // A loss is an income below zero.
            let is_loss = held.amount.number.is_sign_negative()
                && word.term == *LOSS
                && INCOME.is_among(&fact.row.needed);
            seen.extend(is_loss.then_some(*INCOME));
            let row = fits(&fact.row, 8)
                .or(is_loss.then_some(6))
                .filter(|_| is_own);
            let Some(best) = row.max(fits(&fact.column, 8)).max(fits(&fact.group, 6)) else {
                continue;
            };
            (named, in_row) = (named | 1 << at, in_row | u64::from(row.is_some()) << at);
            if !word.term.is_among(&seen) {
                score += worth * best;
            }
            seen.push(word.term);
        }
        let absent = |terms: &[Term]| terms.iter().filter(|own| !own.is_among(&seen)).count();
        let (row, column) = (absent(&fact.row.needed), absent(&fact.column.needed));
        let counted = if in_row & self.content == 0 {
            row.min(1)
        } else {
            row.min(MOST_LACKS)
        };
        score -= ROW_LACK * counted as i32 + COLUMN_LACK * column.min(MOST_LACKS) as i32;
        if held.is_cell() {
            score -= (absent(&fact.row.optional).min(3) + absent(&fact.group.needed).min(1)) as i32;
            score -= i32::from(fact.column.has("total") && !Term::of("total").is_among(&seen));
        }
        let about = named | topic & (words | others);
        let names = named & words & self.content != 0
            || fact.row.needed.is_empty()
                && (about & words != 0
                    || fact.period.day.is_some() && fact.row.optional.is_empty());
        let is_borrowed = self.content & words == 0 && in_row != 0;
        (names || is_borrowed).then_some(Match {
            held,
            score,
            named,
            in_row,
            about,
            lacks: row + column,
        })
    }

    pub fn all(&self, words: Words, others: Words) -> Vec<Match<'a>> {
        self.pool
            .iter()
            .filter_map(|own| self.weigh(*own, words, others))
            .collect()
    }

    /// In each table, those of `all` that are named best among those that `admits` takes, unless
    /// something else is named more fully.
    pub fn best(&self, all: &[Match<'a>], admits: impl Fn(&Match) -> bool) -> Vec<Match<'a>> {
        let mut leaders: Vec<(Words, i32)> = all
            .iter()
            .map(|own| (own.named & self.content, own.score))
            .collect();
        leaders.sort_unstable_by(|one, other| other.cmp(one));
        leaders.dedup_by_key(|own| own.0);
        let is_outranked = |own: &Match| {
            let (named, about) = (own.named & self.content, own.about & self.content);
            (leaders.iter()).any(|(other, score)| {
                *score > own.score && other & named == named && other & !about != 0
            })
        };
        let mut kept = Vec::from_iter(
            all.iter()
                .filter(|own| admits(own) && !is_outranked(own))
                .copied(),
        );
        kept.sort_by_key(|own| (own.held.table, -own.score));
        let tables = kept.chunk_by(|one, next| one.held.table == next.held.table);
        let mut best = Vec::from_iter(
            tables
                .flat_map(|own| own.iter().take_while(|one| one.score == own[0].score))
                .copied(),
        );
        best.sort_by_key(|own| (-own.score, u32::MAX - own.about.count_ones()));
        best
    }

    /// A table without years is for whichever is asked.
    pub fn at(&self, all: &[Match<'a>], period: Option<Period>) -> Vec<Match<'a>> {
        let Some(wanted) = period else {
            return self.best(all, |_| true);
        };
        let is_dated = |own: &Match| {
            let given = own.held.fact.period;
            !given.is_empty()
                && (given.year.is_some()
                    || wanted.year.is_none()
                    || wanted.month.or(wanted.quarter).is_some())
        };
        let dated = self.best(all, |own| {
            is_dated(own) && is_for(wanted, own.held.fact.period)
        });
        if !dated.is_empty() {
            return dated;
        }
        let mut undated = self.best(all, |_| true);
        if undated
            .iter()
            .any(|own| own.held.fact.period.year.is_some())
        {
            return Vec::new();
        }
        undated.retain(|own| !wanted.conflicts(own.held.fact.period));
        undated
    }

    /// The things of one table that the words list, in the order of the words.
    pub fn several(&self, words: Words, others: Words, period: Option<Period>) -> Vec<Match<'a>> {
        let telling = words
            & !set(self.subject, |own| {
                own.is_borrowed || own.class == Class::Cue(Cue::Sum)
            });
        let mut all = self.all(words, others);
        all.retain(|own| {
            let given = own.held.fact.period;
            own.is_fair()
                && period.is_none_or(|wanted| given.year.is_none() || is_for(wanted, given))
        });
        all.sort_by_key(|own| (-own.score, std::cmp::Reverse(own.held.fact.period)));
        let mut chosen: Vec<Match> = Vec::new();
        for own in all {
            let covered = chosen.iter().fold(0, |set, own| set | own.named);
            let is_alike = chosen.first().is_none_or(|first| {
                let (one, two) = (&first.held, &own.held);
                let is_in_line = !one.is_cell()
                    || one.fact.cell == two.fact.cell
                        && (own.in_row & telling & !covered != 0
                            || self.subject.is_answer
                                && one.fact.row.needed == two.fact.row.needed)
                    || one.shares_sentence_with(two);
                one.table == two.table && is_in_line && !one.fact.period.conflicts(two.fact.period)
            });
            let news = own.named & telling & !covered;
            if is_alike
                && (news & self.content != 0
                    || news != 0 && own.lacks == 0 && own.in_row & self.content != 0)
            {
                chosen.push(own);
            }
        }
        let shared = chosen.iter().fold(Words::MAX, |set, own| set & own.named);
        chosen.sort_by_key(|own| (own.named & !shared & telling).trailing_zeros());
        chosen
    }
}

impl Match<'_> {
    /// Whether the subject has at least half of its name. A sentence's clause says much besides.
    pub fn is_fair(&self) -> bool {
        let needs = self.held.fact.row.needed.len() + self.held.fact.column.needed.len();
        match self.held.is_cell() {
            true => self.lacks * 2 <= needs + 1 && (self.lacks < needs || needs == 0),
            false => self.lacks == 0 || needs - self.lacks >= 2,
        }
    }
}
