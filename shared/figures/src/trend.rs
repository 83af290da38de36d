//! Checks "rose", "fell", "highest" and "lowest" where no figure goes with them.

use rust_decimal::Decimal;
use tribunal_text::figures::{Amount, Quantity, Unit, grouped};

use crate::claim::Claim;
use crate::comparison::Sign;
use crate::lexicon::{self, Class, Direction, Way};
use crate::naming::{Namer, set};
use crate::readings::readings;
use crate::sentence::{
    Kind, Mention, Role, Sentence, Subject, Token, periods_of, tokens, words_of,
};
use crate::sources::{Held, Sources};
use crate::tie::{Fault, Status, Tie};
use crate::working::Working;

/// Each with whether it accounts for every word of its clause.
pub(crate) fn trends(claim: &Claim, sentence: &Sentence, sources: &Sources) -> Vec<(Tie, bool)> {
    let mut all = Vec::new();
    for own in sentence
        .mentions
        .iter()
        .filter(|own| own.subject.role == Role::To)
    {
        let mut chain = sentence
            .mentions
            .iter()
            .filter(|other| other.chain == own.chain);
        if chain.clone().all(|own| own.subject.role != Role::Change) {
            let base = chain
                .find(|own| own.subject.role == Role::From)
                .and_then(|own| own.subject.period());
            let subject = Subject {
                role: Role::Change,
                base: base.or(own.subject.base),
                ..own.subject.clone()
            };
            all.extend(direction(claim.text, subject, sources));
        }
    }
    let tokens = tokens(claim.text, claim.figures);
    let is_free = |own: &&[Token]| {
        !sentence.mentions.iter().any(|mention| {
            let said = mention.subject.way.as_ref().and_then(|own| own.1.as_ref());
            own.iter().any(|token| Some(&token.bytes) == said)
        })
    };
    for clause in tokens
        .split(|own| own.is("; but while whereas ."))
        .filter(is_free)
    {
        let clause = clause
            .split(|own| own.is("with at") && !sentence.mentions.is_empty())
            .next()
            .unwrap_or(clause);
        let (periods, is_range) = periods_of(clause);
        let mut subject = Subject {
            words: words_of(claim.text, clause),
            base: periods.iter().find(|own| own.1).map(|own| own.0),
            periods: periods
                .iter()
                .filter(|own| !own.1)
                .map(|own| own.0)
                .collect(),
            is_range,
            ..Subject::default()
        };
        let said = |way: fn(&str) -> Option<Way>| {
            clause
                .iter()
                .enumerate()
                .filter(|own| says_a_way(clause, own.0))
                .find_map(|(at, own)| Some((at, way(own.word())?)))
        };
        if let Some((at, way)) = said(lexicon::extreme) {
            all.extend(extreme(claim.text, clause, at, way, subject, sources));
        } else if let Some((at, way)) = said(lexicon::movement).or(said(lexicon::comparison)) {
            let is_between_things = clause[at..]
                .iter()
                .skip_while(|own| !own.is("than"))
                .any(|own| own.class() == Class::Content);
            subject.role = if is_between_things {
                Role::Difference
            } else {
                Role::Change
            };
            subject.way = Some((way, Some(clause[at].bytes.clone())));
            all.extend(direction(claim.text, subject, sources));
        }
    }
    all
}

/// "Made up" and "more than 40" go no way.
pub(crate) fn says_a_way(tokens: &[Token], at: usize) -> bool {
    let is_figure = |at: usize| {
        tokens
            .get(at)
            .is_some_and(|own| matches!(own.kind, Kind::Quantity(_)))
    };
    let is_hedge = tokens.get(at + 1).is_some_and(|own| own.is("than")) && is_figure(at + 2)
        || tokens[at].is("above below") && is_figure(at + 1)
        || at > 0 && tokens[at - 1].is("at") && tokens[at].is("least most");
    tokens[at].class() != Class::Glue && !is_hedge
}

fn direction(text: &str, subject: Subject, sources: &Sources) -> Option<(Tie, bool)> {
    let ((way, opposite), words) = subject.way.clone().and_then(|own| Some((own.0, own.1?)))?;
    let quantity = Quantity {
        bytes: words.clone(),
        digits: words.clone(),
        amount: Amount::default(),
        noun: None,
        is_idiom: false,
    };
    let mention = Mention {
        quantity,
        subject,
        chain: 0,
    };
    let mut all = readings(&mention, sources, |own| own.is_cell());
    all.retain(|own| own.is_exact && !own.is_spare && own.reading.sign == Sign::Change);
    let moves = Vec::from_iter(
        all.iter()
            .filter_map(|own| own.reading.working.value())
            .map(|own| own.value.cmp(&Decimal::ZERO)),
    );
    let (working, moved) = (&all.first()?.reading.working, *moves.first()?);
    let is_right = moved.is_gt() == (way == Direction::Up) && moved.is_ne();
    let shown = working.shown().replacen(
        " − ",
        ["<", "=", ">"].map(|own| format!(" {own} "))[(moved as i8 + 1) as usize].as_str(),
        1,
    );
    let mut fault = Fault::for_word(text, words.clone(), opposite);
    fault.correction.take_if(|_| moved.is_eq());
    let tie = Tie {
        working: Some(shown),
        evidence: working.operands().iter().map(Held::spot).collect(),
        faults: Vec::from_iter((!is_right).then_some(fault)),
        ..Tie::new(
            words,
            if is_right {
                Status::Derived
            } else {
                Status::Differs
            },
        )
    };
    moves.iter().all(|own| *own == moved).then_some((tie, true))
}

fn extreme(
    text: &str,
    clause: &[Token],
    at: usize,
    (way, _): Way,
    mut subject: Subject,
    sources: &Sources,
) -> Option<(Tie, bool)> {
    subject.words = words_of(text, &[&clause[..at], &clause[at + 1..]].concat());
    let namer = Namer::new(&subject, sources, |own| {
        own.is_cell() && own.fact.role.is_level() && sources.is_whole(own.table)
    });
    let mut best = namer.at(&namer.all(set(&subject, |_| true), 0), subject.period());
    let latest = best.iter().map(|own| own.held.fact.period).max();
    best.retain(|own| Some(own.held.fact.period) == latest);
    let [own] = best[..] else { return None };
    let unsaid = set(&subject, |own| !matches!(own.class, Class::Light)) & !own.about;
    // "The largest source" has one word for what the rows are. "The second largest" is not this.
    let after = words_of(text, &clause[at + 1..]);
    let first_after = (subject.words.len() - after.len().min(subject.words.len())) as u32;
    let is_sort = unsaid.count_ones() == 1
        && unsaid.trailing_zeros() >= first_after
        && subject.words[unsaid.trailing_zeros() as usize].is_content();
    if own.lacks > 0 || unsaid != 0 && !is_sort {
        return None;
    }
    let (held, fact) = (own.held, own.held.fact);
    let is_over_time = subject.period().is_some()
        && (fact.row.needed.is_empty()
            || !after.iter().any(|own| own.is_content())
            || at > 0 && clause[at - 1].is("its their"));
    let sort = Vec::from_iter(
        after
            .iter()
            .map(|own| own.term)
            .filter(|own| own.is_among(&fact.row.needed)),
    );
    let is_sorted = !sort.is_empty() && sort.len() < fact.row.needed.len();
    let is_peer = |other: &&Held| {
        let is_alike = other.table == held.table
            && other.fact.role.is_level()
            && other.fact.column.needed == fact.column.needed
            && (other.amount.unit == Unit::Percent) == (held.amount.unit == Unit::Percent);
        is_alike
            && match is_over_time {
                true => {
                    other.fact.row.needed == fact.row.needed
                        && !other.fact.period.is_empty()
                        && other.fact.period.length() == fact.period.length()
                        && other.fact.is_total() == fact.is_total()
                }
                false => {
                    other.fact.cell == fact.cell
                        && other.fact.period == fact.period
                        && other.fact.group == fact.group
                        && !other.fact.is_total()
                        && (!is_sorted
                            || sort.iter().all(|own| own.is_among(&other.fact.row.needed)))
                }
            }
    };
    let peers = Vec::from_iter(sources.all.iter().filter(is_peer));
    let value = |own: &&&Held| {
        if way == Direction::Up {
            own.amount.value()
        } else {
            -own.amount.value()
        }
    };
    let top = **peers.iter().max_by_key(value).filter(|_| peers.len() > 1)?;
    // Rows that only share a year may be unlike things, of which the claim means some.
    let are_alike = is_over_time || is_sorted || own.about & !own.in_row != 0;
    let is_right = top.amount.value() == held.amount.value();
    let name = if way == Direction::Up { "max" } else { "min" };
    let all = Working::Sum(peers.iter().map(|own| Working::Figure(**own)).collect());
    let words = clause[at].bytes.clone();
    let tie = Tie {
        working: Some(format!(
            "{name}({}) = {}",
            all.shown().replace(" + ", "; "),
            grouped(top.amount.number)
        )),
        evidence: if is_right {
            vec![held.spot()]
        } else {
            vec![held.spot(), top.spot()]
        },
        faults: Vec::from_iter((!is_right).then(|| Fault {
            words: words.clone(),
            correction: None,
        })),
        ..Tie::new(
            words,
            if is_right {
                Status::Derived
            } else {
                Status::Differs
            },
        )
    };
    (is_right || are_alike).then_some((tie, unsaid == 0))
}
