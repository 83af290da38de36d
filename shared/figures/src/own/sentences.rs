//! A draft's sentence against its own figures, against the draft's tables, and against another sentence.

use std::collections::{BTreeSet, HashMap};

use std::ops::Range;

use rust_decimal::Decimal;
use tribunal_text::document::cells;
use tribunal_text::figures::{self, Fit, Hedge, Unit};
use tribunal_text::wording::among;
use tribunal_text::words::lexicon::is_pronoun;

use super::Inconsistency;
use crate::beside::{self, Link};
use crate::claim::Claim;
use crate::comparison::{Comparison, Reading, Sign};
use crate::facts::Fact;
use crate::lexicon::{Class, Direction, Way};
use crate::readings::readings;
use crate::sentence::{Mention, Role, Sentence, rates_differ};
use crate::sources::{Held, Sources, Spot};
use crate::term::{Label, Term, terms};
use crate::working::Working;

/// How many blocks apart two places are still about one matter.
const NEAR: usize = 2;
/// In content words.
const LONGEST_RESTATED: usize = 4;
/// A heading of these words names a part of any report, and no thing.
const SECTIONS: &str = "abstract analysis appendix background conclusion context detail discussion \
    executive finances findings highlights introduction key main next outlook overview performance \
    points position recommendation report results review risks steps summary trading update";

pub(super) struct Read<'a> {
    pub spot: Spot,
    pub claim: &'a Claim<'a>,
    pub sentence: Sentence,
}

impl Read<'_> {
    /// A bare number may be a page's or a rule's.
    fn is_figure(&self, Mention { quantity, .. }: &Mention) -> bool {
        let (before, after) = (
            &self.claim.text[..quantity.bytes.start],
            &self.claim.text[quantity.bytes.end..],
        );
        quantity.amount.unit != Unit::None
            || quantity.amount.scale > 0
            || quantity.noun.is_some() && after.trim_start().starts_with(char::is_lowercase)
            || before
                .split_whitespace()
                .next_back()
                .is_some_and(|own| among("is are was were has had of at to by", own))
    }

    fn finding(&self, mention: &Mention, found: &Comparison, against: Vec<Spot>) -> Inconsistency {
        let tie = found.tie(mention, self.claim.text);
        let words = tie
            .faults
            .first()
            .map_or(tie.words, |own| own.words.clone());
        Inconsistency {
            spot: self.spot,
            words: self.claim.text[words].to_owned(),
            against,
            working: tie.working,
            twin: None,
        }
    }

    /// Whether its heading, unless that is `shared`, may say which of several things it is about.
    fn is_narrowed(&self, other: &Self) -> bool {
        let heading = self
            .claim
            .under
            .last()
            .filter(|own| !other.claim.under.contains(own));
        let said = Vec::from_iter(terms(SECTIONS).chain(terms(self.claim.text)));
        heading.is_some_and(|own| {
            Label::of(own, &figures::read(own))
                .needed
                .iter()
                .any(|word| !word.is_among(&said))
        })
    }
}

fn held(fact: &Fact) -> Held<'_> {
    Held {
        fact,
        excerpt: 0,
        table: 0,
        amount: fact.amount,
        is_scale_known: true,
    }
}

/// A change, a direction or a share that the sentence's own two figures do not give.
pub(super) fn against_itself(read: &Read) -> Vec<Inconsistency> {
    let mentions = &read.sentence.mentions;
    let facts = Vec::from_iter(mentions.iter().map(Fact::of));
    let links = Vec::from_iter(facts.iter().map(|own| Link {
        held: held(own),
        role: own.role,
    }));
    let mut all = Vec::new();
    for (at, mention) in mentions.iter().enumerate() {
        let chain = Vec::from_iter(
            links
                .iter()
                .filter(|own| own.held.fact.chain == mention.chain)
                .copied(),
        );
        let level = |role| {
            chain
                .iter()
                .find(|own| own.role == role)
                .map(|own| own.held.amount)
        };
        let is_of_shares = level(Role::From).is_some_and(|own| own.unit == Unit::Percent);
        // Writers often give a change in points as a percentage, and a loss's as if it had no sign.
        let is_plain = !is_of_shares || mention.quantity.amount.unit == Unit::Points;
        let is_two_sided = mentions.iter().any(|own| own.subject.says("loss"))
            && mentions.iter().any(|own| {
                ["income", "profit", "gain"]
                    .iter()
                    .any(|word| own.subject.says(word))
            });
        let reading = match mention.subject.role {
            _ if is_two_sided
                || chain
                    .iter()
                    .any(|own| own.held.amount.number.is_sign_negative()) =>
            {
                None
            }
            Role::Change
                if is_plain
                    && level(Role::From).map(|own| own.unit)
                        == level(Role::To).or(level(Role::Level)).map(|own| own.unit) =>
            {
                beside::change(mention, &chain)
            }
            Role::Level if mention.quantity.amount.unit == Unit::Times => {
                let levels = Vec::from_iter(
                    chain
                        .iter()
                        .filter(|own| own.held.amount.unit != Unit::Times)
                        .copied(),
                );
                beside::change(mention, &levels)
            }
            Role::Level if mention.quantity.amount.unit == Unit::Percent => share(read, at, &links),
            _ => conversion(read, at, &links),
        };
        let found = reading
            .and_then(|own| own.compare(mention))
            .filter(|own| own.fit == Fit::Differs);
        all.extend(found.map(|own| read.finding(mention, &own, vec![read.spot])));
        if let (Role::From, Some(((way, _), Some(words))), Some(to)) = (
            mention.subject.role,
            way_of(mention, mentions),
            level(Role::To).or(level(Role::Level)),
        ) && mentions
            .iter()
            .all(|own| !rates_differ(own.subject.rate, mention.subject.rate))
            && chain.len() == 2
            && !is_two_sided
            && let from = mention.quantity.amount
            && from.unit == to.unit
            && [from, to]
                .iter()
                .all(|own| own.number.is_sign_positive() && !own.hedge.is_open())
            && from.value() != to.value()
            && (to.value() > from.value()) != (way == Direction::Up)
        {
            let sign = if to.value() > from.value() { '>' } else { '<' };
            all.push(Inconsistency {
                spot: read.spot,
                words: read.claim.text[words].to_owned(),
                against: vec![read.spot],
                working: Some(format!("{to} {sign} {from}")),
                twin: None,
            });
        }
    }
    all
}

/// "Rose to 40 from 38" says it before the later level, and "40, up from 38" before the earlier.
fn way_of(from: &Mention, all: &[Mention]) -> Option<(Way, Option<Range<usize>>)> {
    let mut chain = all.iter().filter(|own| own.chain == from.chain);
    from.subject
        .way
        .clone()
        .or_else(|| chain.find_map(|own| own.subject.way.clone()))
}

/// One length, weight or the like in two units, as in "100 km (62 miles)".
fn conversion<'a>(read: &Read, at: usize, links: &[Link<'a>]) -> Option<Reading<'a>> {
    let (first, own) = (links.get(at.checked_sub(1)?)?.held, links[at].held);
    let between = read
        .claim
        .text
        .get(first.fact.bytes.end..own.fact.bytes.start)?;
    let is_aside = between.trim() == "(" && read.claim.text[own.fact.bytes.end..].starts_with(')');
    let is_measured =
        matches!(first.amount.unit, Unit::Measure(_)) && first.amount.unit != own.amount.unit;
    (is_aside && is_measured).then(|| Reading::of(first))
}

/// "30 of the 120 staff (25%)", where the percentage follows at once.
fn share<'a>(read: &Read, at: usize, links: &[Link<'a>]) -> Option<Reading<'a>> {
    let [part, whole, own] =
        [links.get(at.checked_sub(2)?)?, &links[at - 1], &links[at]].map(|own| own.held);
    let between = read
        .claim
        .text
        .get(whole.fact.bytes.end..own.fact.bytes.start)?
        .trim_end();
    let is_next = between.split_whitespace().count() <= 3
        && (between.ends_with('(') || between.ends_with(", or"));
    let after = &read.claim.text[own.fact.bytes.end..];
    // "Of 200 patients, 50 (25%)".
    if read.claim.text.starts_with("Of ")
        && at == 2
        && is_next
        && after.starts_with(')')
        && whole.amount.value() <= part.amount.value()
    {
        return Some(Reading {
            working: Working::Figure(whole).over(Working::Figure(part)),
            sign: Sign::Level,
        });
    }
    beside::shares(read.claim.text, &[part, whole])
        .pop()
        .filter(|_| is_next && after.starts_with([')', ',', '.']))
}

/// The tables that have a row or a column of each name.
pub(super) fn tables_by_word(sources: &Sources) -> HashMap<u64, BTreeSet<usize>> {
    let mut all = HashMap::<_, BTreeSet<_>>::new();
    for own in sources.all.iter().filter(|own| own.is_cell()) {
        let row = &own.fact.row;
        let first = row
            .needed
            .first()
            .or(own.fact.column.needed.first())
            .or(row.optional.last());
        all.entry(first.map_or(0, |own| own.kin()))
            .or_default()
            .insert(own.table);
    }
    all
}

/// Figures that the draft's own tables give otherwise. Code must have understood the whole
/// sentence, or one of its other words may say that something else is meant.
pub(super) fn against_tables(
    read: &Read,
    sources: &Sources,
    tables: &HashMap<u64, BTreeSet<usize>>,
) -> Vec<Inconsistency> {
    let words = read
        .sentence
        .mentions
        .iter()
        .flat_map(|own| &own.subject.words);
    let named = BTreeSet::from_iter(
        words
            .filter_map(|own| tables.get(&own.term.kin()))
            .flatten()
            .copied(),
    );
    if named.is_empty() || !read.sentence.is_unqualified || leans(read) {
        return Vec::new();
    }
    let mut all = Vec::new();
    for mention in &read.sentence.mentions {
        let ways = readings(mention, sources, |own| {
            own.is_cell() && named.contains(&own.table)
        });
        let found = Vec::from_iter(
            ways.iter()
                .filter_map(|own| Some((own.reading.compare(mention)?, own))),
        );
        let mut exact = found.iter().filter(|own| own.1.is_exact && !own.1.is_spare);
        let Some((first, _)) = exact.clone().next() else {
            return Vec::new();
        };
        let is_sole = exact.all(|own| !own.1.is_ambiguous && own.0.value() == first.value());
        let (operands, claimed) = (first.operands(), mention.quantity.amount);
        let is_dated = !mention.subject.periods.is_empty()
            || operands.iter().all(|own| own.fact.period.is_empty());
        // A figure that another table has is more likely another thing's than a slip.
        let is_given = |own: &Held| {
            let is_other =
                own.is_cell() && own.table != operands[0].table && named.contains(&own.table);
            is_other && mention.subject.role.is_level() && claimed.covers(own.amount.value().abs())
        };
        // So is one that is unlike that of a table far away.
        let is_beside = operands[0].excerpt.abs_diff(read.spot.excerpt) <= NEAR;
        let is_sure = is_sole
            && is_dated
            && read.is_figure(mention)
            // A scale that the table does not itself give may not be meant for it.
            && (sources.excerpts[operands[0].excerpt].facts.has_scale || claimed.number.abs() != operands[0].amount.number.abs() || first.is_reversed)
            // Writers cut digits off as well as round them.
            && (first.is_reversed && operands.iter().all(|own| own.amount.number.is_sign_positive())
                || claimed.value().abs().saturating_sub(first.value().abs()).abs() > claimed.slack() * Decimal::TWO)
            && found.iter().all(|own| own.0.fit == Fit::Differs)
            && (is_beside || is_slip(claimed.value(), first.value()))
            && !sources.all.iter().any(is_given);
        // Where a source bears the sentence out, it is the cell that is wrong.
        let cell = operands[0].spot();
        let twin = cell
            .cell
            .and_then(|at| {
                cells(sources.sentence(cell))
                    .get(at)
                    .map(|&own| own.to_owned())
            })
            .filter(|_| operands.len() == 1);
        all.extend(is_sure.then(|| Inconsistency {
            twin,
            ..read.finding(mention, first, first.spots())
        }));
    }
    all
}

/// Whether one could have been written for the other: it is not far off, or has the same digits.
fn is_slip(one: Decimal, other: Decimal) -> bool {
    let (one, other) = (one.abs(), other.abs());
    one.max(other) / Decimal::TWO <= one.min(other) || digits(one) == digits(other)
}

/// Without their order and their zeros.
fn digits(number: Decimal) -> Vec<u8> {
    let mut all = number.abs().mantissa().to_string().into_bytes();
    all.retain(|own| *own != b'0');
    all.sort_unstable();
    all
}

/// Its subject is whatever the text before it spoke of.
fn leans(read: &Read) -> bool {
    let mut words = read
        .claim
        .text
        .split(|c: char| !c.is_alphabetic())
        .filter(|own| !own.is_empty());
    let is_first = words
        .next()
        .is_some_and(|own| is_pronoun(&own.to_lowercase()) && own != "There");
    is_first || words.any(|own| among("this these those such", own))
}

/// Two sentences that say the same of the same period, under the same headings or of a named year.
pub(super) fn against_each_other(all: &[Read]) -> Vec<Inconsistency> {
    let mut said = HashMap::<_, Vec<(&Read, &Mention)>>::new();
    for read in all
        .iter()
        .filter(|own| own.sentence.is_unqualified && !leans(own))
    {
        let rest = Vec::from_iter(
            read.sentence
                .rest
                .iter()
                .filter(|own| own.is_content())
                .map(|own| own.term),
        );
        for mention in &read.sentence.mentions {
            let (subject, amount) = (&mention.subject, mention.quantity.amount);
            let is_worked = |own: &&crate::sentence::Word| {
                matches!(own.class, Class::Cue(_)) && subject.role.is_level() && !own.is_borrowed
            };
            let mut words = Vec::from_iter(
                subject
                    .content()
                    .chain(subject.words.iter().filter(is_worked).map(|own| own.term))
                    .map(Term::kin),
            );
            words.sort_unstable();
            words.dedup();
            let period = subject.period();
            let is_firm = !amount.hedge.is_open()
                && !matches!(amount.hedge, Hedge::Range(_))
                && subject.periods.len() < 2;
            // Without a period, only a sentence that says nothing else is surely of one time.
            let is_dated = period.is_some_and(|own| own.year.is_some());
            let is_alone = read.sentence.mentions.len() == 1
                && rest.is_empty()
                && words.len() > 1
                && subject.role == Role::Level;
            // Its clause may lean on an earlier one for what it is of.
            let is_first = mention.chain == 0;
            if is_firm
                && read.is_figure(mention)
                && !subject.is_earlier
                && is_first
                && subject.content().next().is_some()
                && (is_dated || is_alone && period.is_none())
            {
                let kind = (
                    subject.role.is_level(),
                    std::mem::discriminant(&amount.unit),
                    subject.base,
                    read.sentence.mentions[0].quantity.amount.unit == Unit::Percent,
                );
                let section = (!is_dated).then_some((read.claim.under, subject.likely));
                said.entry((words, period, kind, section))
                    .or_default()
                    .push((read, mention));
            }
        }
    }
    said.into_values().filter_map(|own| pair(&own)).collect()
}

/// A thing with three values is several things, such as one line of each of three divisions.
fn pair(all: &[(&Read, &Mention)]) -> Option<Inconsistency> {
    let differ = |one: &Mention, other: &Mention| {
        let (one, other) = (one.quantity.amount, other.quantity.amount);
        one.fit(&other) == Fit::Differs && other.fit(&one) == Fit::Differs
    };
    let (first, rest) = all.split_first()?;
    let odd = rest.iter().find(|own| differ(first.1, own.1))?;
    let is_two = rest
        .iter()
        .all(|own| !differ(first.1, own.1) || !differ(odd.1, own.1));
    let words = |(read, mention): &(&Read, &Mention)| {
        read.claim.text[mention.quantity.bytes.clone()].to_owned()
    };
    // Far apart and unlike, they may be of two things with one name.
    let is_beside = first.0.spot.excerpt.abs_diff(odd.0.spot.excerpt) <= NEAR;
    let is_one_thing = is_beside
        || is_slip(
            first.1.quantity.amount.value(),
            odd.1.quantity.amount.value(),
        );
    let [one, other] = [first, odd].map(|own| own.1.quantity.amount.value());
    let is_apart =
        (first.0.is_narrowed(odd.0) || odd.0.is_narrowed(first.0)) && digits(one) != digits(other);
    // Long sentences that differ only in their figures are a pattern for several like things.
    let is_pattern = first
        .0
        .sentence
        .content()
        .len()
        .min(odd.0.sentence.content().len())
        > LONGEST_RESTATED
        && digits(one) != digits(other);
    (is_two && !is_pattern && is_one_thing && !is_apart && first.0.spot != odd.0.spot).then(|| {
        Inconsistency {
            spot: odd.0.spot,
            words: words(odd),
            against: vec![first.0.spot],
            working: None,
            twin: Some(words(first)),
        }
    })
}
