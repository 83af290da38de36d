//! Checks "rose", "fell", "highest" and "lowest" where no figure goes with them.

use std::cmp::Ordering;
use std::ops::Range;

use rust_decimal::Decimal;
use tribunal_text::figures::{Amount, Quantity, Unit, grouped};

use crate::claim::Claim;
use crate::comparison::Sign;
use crate::lexicon::{self, Class, Direction, Way};
use crate::naming::{Namer, is_for, set};
use crate::readings::readings;
use crate::sentence::{
    Kind, Mention, Role, Sentence, Subject, Token, periods_of, rates_differ, tokens, words_of,
};
use crate::sources::{Held, Sources};
use crate::tie::{Fault, Status, Tie};
use crate::working::Working;

/// The most that a figure may have moved, as a share of itself, and be called flat.
const FLAT: Decimal = Decimal::from_parts(3, 0, 0, false, 2);

/// A figure of the claim, with the one figure of the sources that states it, if one does.
pub(crate) type Grounded<'a, 'm> = (&'m Mention, Option<Held<'a>>);

/// Each with whether it accounts for every word of its clause.
pub(crate) fn trends(
    claim: &Claim,
    sentence: &Sentence,
    grounded: &[Grounded],
    sources: &Sources,
) -> Vec<(Tie, bool)> {
    let mut all = Vec::new();
    let tokens = tokens(claim.text, claim.figures);
    for chain in grounded.chunk_by(|one, next| one.0.chain == next.0.chain) {
        all.extend(of_levels(claim.text, &tokens, chain, sources).map(|own| (own, true)));
    }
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
            // The cell that the claim's own figure was found in is what it calls highest.
            let ground = grounded
                .first()
                .filter(|_| grounded.len() == 1)
                .and_then(|own| own.1);
            all.extend(extreme(
                claim.text,
                (clause, at),
                way,
                subject,
                ground.filter(Held::is_cell),
                sources,
            ));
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
        || tokens[at].is("above below exceeded") && is_figure(at + 1)
        || at > 0 && tokens[at - 1].is("at") && tokens[at].is("least most");
    tokens[at].class() != Class::Glue && !is_hedge
}

/// "Rose to 40", "40, down from 38" and "flat at 40", where no figure gives the size of the change.
fn of_levels(text: &str, tokens: &[Token], chain: &[Grounded], sources: &Sources) -> Option<Tie> {
    let find = |is_wanted: fn(Role) -> bool| chain.iter().find(|own| is_wanted(own.0.subject.role));
    let (later, ground) = *find(|own| matches!(own, Role::To | Role::Level))
        .filter(|_| find(|own| !own.is_level()).is_none())?;
    let from = find(|own| own == Role::From);
    let mut lead = tokens
        .iter()
        .take_while(|own| own.bytes.start < later.quantity.bytes.start)
        .filter(|own| !own.is("at to"));
    let verb = lead.by_ref().last();
    let is_good = ["profit", "income", "revenue", "margin", "sales"]
        .iter()
        .any(|own| later.subject.says(own))
        && !later.subject.is_outgoing();
    let said = later
        .subject
        .way
        .clone()
        .or(from.and_then(|own| own.0.subject.way.clone()));
    let (wanted, words, opposite) = match (said, verb) {
        (Some(((way, opposite), words)), _) => (
            if way == Direction::Up {
                Ordering::Greater
            } else {
                Ordering::Less
            },
            words?,
            Some(opposite),
        ),
        (_, Some(own)) if own.is("flat stable unchanged steady") => {
            (Ordering::Equal, own.bytes.clone(), None)
        }
        (_, Some(own)) if own.is("improved") && is_good => {
            (Ordering::Greater, own.bytes.clone(), Some("fell"))
        }
        _ => return None,
    };
    let held = ground?;
    let earlier = match from {
        Some(from) => from.1?,
        None => previous(&held, &later.subject, sources)?,
    };
    let is_outgoing = [held, earlier]
        .iter()
        .all(|own| own.amount.number.is_sign_negative())
        && later.subject.is_outgoing();
    let sized = |own: Held| Amount {
        number: if is_outgoing {
            own.amount.number.abs()
        } else {
            own.amount.number
        },
        ..own.amount
    };
    let (now, then) = (sized(held), sized(earlier));
    let before = then
        .value_in(now.unit)
        .filter(|_| !rates_differ(held.fact.rate, earlier.fact.rate))?;
    let moved = now.value().cmp(&before);
    let is_right = moved == wanted
        || wanted.is_eq() && now.value().saturating_sub(before).abs() <= before.abs() * FLAT;
    let correction = opposite.filter(|_| moved.is_ne());
    Some(Tie {
        working: Some(format!("{now} {} {then}", sign(moved))),
        evidence: vec![held.spot(), earlier.spot()],
        ..judged(text, words, is_right, correction)
    })
}

/// For a word such as "rose", with the one that would mend it, should it be wrong.
fn judged(text: &str, words: Range<usize>, is_right: bool, correction: Option<&str>) -> Tie {
    if is_right {
        return Tie::new(words, Status::Derived);
    }
    let fault = match correction {
        Some(other) => Fault::for_word(text, words.clone(), other),
        None => Fault {
            words: words.clone(),
            correction: None,
        },
    };
    Tie {
        faults: vec![fault],
        ..Tie::new(words, Status::Differs)
    }
}

/// The same thing's figure for the period that a change is counted from.
fn previous<'a>(held: &Held<'a>, subject: &Subject, sources: &Sources<'a>) -> Option<Held<'a>> {
    let (fact, period) = (held.fact, held.fact.period);
    let is_same = |other: &&Held| match held.is_cell() {
        true => {
            other.table == held.table
                && other.fact.role.is_level()
                && (&other.fact.row.needed, &other.fact.column.needed)
                    == (&fact.row.needed, &fact.column.needed)
                && (other.fact.group == fact.group || other.fact.cell == fact.cell)
                && other.fact.period < period
                && other.fact.period.length() == period.length()
                && subject
                    .base
                    .is_none_or(|own| is_for(own, other.fact.period))
        }
        false => {
            other.shares_sentence_with(held)
                && other.fact.chain == fact.chain
                && other.fact.role == Role::From
                && !other.is(held)
        }
    };
    let mut all = Vec::from_iter(sources.all.iter().filter(is_same).copied());
    all.sort_by_key(|own| own.fact.period);
    let last = all.pop()?;
    // A quarter may be set against the one before, or against last year's.
    let year_ago = all.iter().rfind(|own| {
        period.length().is_some()
            && (own.fact.period.quarter, own.fact.period.half) == (period.quarter, period.half)
    });
    let way = |own: &Held| own.amount.value().cmp(&held.amount.value());
    match (year_ago, subject.years) {
        (Some(own), Some(1)) => Some(*own),
        (Some(own), _) if way(own) != way(&last) => None,
        _ => Some(last).filter(|_| {
            subject
                .years
                .is_none_or(|own| period.year == last.fact.period.year.map(|year| year + own))
        }),
    }
}

fn sign(moved: Ordering) -> char {
    match moved {
        Ordering::Less => '<',
        Ordering::Equal => '=',
        Ordering::Greater => '>',
    }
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
    let shown = working
        .shown()
        .replacen(" − ", &format!(" {} ", sign(moved)), 1);
    let tie = Tie {
        working: Some(shown),
        evidence: working.operands().iter().map(Held::spot).collect(),
        ..judged(text, words, is_right, moved.is_ne().then_some(opposite))
    };
    moves.iter().all(|own| *own == moved).then_some((tie, true))
}

fn extreme<'a>(
    text: &str,
    (clause, at): (&[Token], usize),
    (way, _): Way,
    mut subject: Subject,
    ground: Option<Held<'a>>,
    sources: &Sources<'a>,
) -> Option<(Tie, bool)> {
    subject.words = words_of(text, &[&clause[..at], &clause[at + 1..]].concat());
    let namer = Namer::new(&subject, sources, |own| {
        own.is_cell()
            && own.fact.role.is_level()
            && sources.is_whole(own.table)
            && ground.is_none_or(|ground| ground.is(own))
    });
    let mut best = namer.at(
        &namer.all(set(&subject, |_| true), 0),
        subject.period().filter(|_| ground.is_none()),
    );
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
    if own.lacks > 0 && ground.is_none()
        || unsaid != 0 && !is_sort
        || clause.iter().any(|own| own.is("since"))
    {
        return None;
    }
    let (held, fact) = (own.held, own.held.fact);
    let is_over_time = !fact.period.is_empty()
        && (!clause[at].word().ends_with("st")
            || fact.row.needed.is_empty()
            || subject.period().is_some() && !after.iter().any(|own| own.is_content())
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
    let are_alike =
        is_over_time || is_sort && ground.is_some() || is_sorted || own.about & !own.in_row != 0;
    let is_right = top.amount.value() == held.amount.value();
    let name = if way == Direction::Up { "max" } else { "min" };
    let all = Working::Sum(peers.iter().map(|own| Working::Figure(**own)).collect());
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
        ..judged(text, clause[at].bytes.clone(), is_right, None)
    };
    (is_right || are_alike).then_some((tie, unsaid == 0))
}
