//! Workings whose operands stand side by side: the two ends of a change, a part and its whole, the
//! items of a list, and two dates.

use rust_decimal::Decimal;
use tribunal_text::figures::{self, Amount, Measure, Period, Unit};
use tribunal_text::wording::among;
use tribunal_text::words::{self, lexicon::is_pronoun};

use crate::comparison::{Reading, Sign};
use crate::sentence::{Mention, Role, rates_differ};
use crate::sources::{Held, Sources, Spot};
use crate::term::{Term, terms};
use crate::tie::{Fault, Status, Tie};
use crate::working::Working;
use tribunal_text::document::cells;

const MOST_ADDED: usize = 6;
const MOST_DATES: usize = 4;
const MOST_LISTED: usize = 12;

/// A figure of one sentence, with its role there.
#[derive(Clone, Copy)]
pub(crate) struct Link<'a> {
    pub held: Held<'a>,
    pub role: Role,
}

/// The change that a chain's own two levels give.
pub(crate) fn change<'a>(mention: &Mention, chain: &[Link<'a>]) -> Option<Reading<'a>> {
    let only = |is_wanted: &dyn Fn(Role) -> bool| {
        let mut all = chain.iter().filter(|own| is_wanted(own.role));
        all.next()
            .filter(|_| all.next().is_none())
            .map(|own| own.held)
    };
    let (earlier, later) = (
        only(&|role| role == Role::From)?,
        only(&|role| matches!(role, Role::To | Role::Level))?,
    );
    if rates_differ(earlier.fact.rate, later.fact.rate) {
        return None;
    }
    let (earlier, later) = (Working::Figure(earlier), Working::Figure(later));
    let (working, sign) = match mention.quantity.amount.unit {
        Unit::Times => (later.over(earlier), Sign::Level),
        _ if mention.subject.role != Role::Change || mention.subject.rate.is_some() => return None,
        Unit::Percent => (
            later.minus(earlier.clone()).over(earlier.size()),
            Sign::Change,
        ),
        _ => (later.minus(earlier), Sign::Change),
    };
    Some(Reading { working, sign })
}

/// "30 of the 120", among the figures of `sentence`.
pub(crate) fn shares<'a>(sentence: &str, all: &[Held<'a>]) -> Vec<Reading<'a>> {
    let share = |pair: &[Held<'a>]| {
        let between = sentence.get(pair[0].fact.bytes.end..pair[1].fact.bytes.start)?;
        let words = Vec::from_iter(
            between
                .split_whitespace()
                .filter(|own| !among("the its their a all total out", own)),
        );
        let is_part = words.len() <= 2
            && words.last() == Some(&"of")
            && pair.iter().all(|own| own.amount.unit != Unit::Percent)
            && pair[0].amount.value() <= pair[1].amount.value();
        is_part.then(|| Reading {
            working: Working::Figure(pair[0]).over(Working::Figure(pair[1])),
            sign: Sign::Level,
        })
    };
    all.windows(2).filter_map(share).collect()
}

/// "$180 a year", from "$15 a month".
pub(crate) fn rated<'a>(mention: &Mention, held: &Held<'a>) -> Option<Reading<'a>> {
    let (wanted, given) = mention
        .subject
        .rate
        .zip(held.fact.rate)
        .filter(|own| own.0 != own.1 && own.0.max(own.1) <= 12)?;
    let (own, factor) = (
        Working::Figure(*held),
        Working::Number((wanted.max(given) / wanted.min(given)).into()),
    );
    let working = if given > wanted {
        own.times(factor)
    } else {
        own.over(factor)
    };
    (held.amount.unit != Unit::Percent).then_some(Reading {
        working,
        sign: Sign::Level,
    })
}

/// The sum of all of a sentence's figures of the claimed unit.
pub(crate) fn total<'a>(mention: &Mention, all: &[Held<'a>]) -> Option<Reading<'a>> {
    let is_part = |own: &&Held| {
        own.amount.unit == mention.quantity.amount.unit && own.fact.role == Role::Level
    };
    let parts = Vec::from_iter(all.iter().filter(is_part).copied().map(Working::Figure));
    ((2..=MOST_ADDED).contains(&parts.len()) && mention.subject.role == Role::Level).then_some(
        Reading {
            working: Working::Sum(parts),
            sign: Sign::Level,
        },
    )
}

/// "The four regions", for a whole table whose first column is called so and has four rows.
pub(crate) fn rows(mention: &Mention, text: &str, sources: &Sources) -> Option<Tie> {
    let (noun, claimed) = (
        Term::of(mention.quantity.noun.as_deref()?),
        mention.quantity.amount,
    );
    let names_rows = |own: &&Held| {
        let corner = sources.excerpts[own.excerpt]
            .head
            .and_then(|own| own.columns.as_deref());
        own.is_cell()
            && corner.is_some_and(|own| terms(cells(own)[0]).eq([noun]))
            && sources.is_whole(own.table)
    };
    let tables = sources.all.chunk_by(|one, next| one.table == next.table);
    let table = tables
        .filter(|own| own.first().filter(names_rows).is_some())
        .min_by_key(|own| own.len())?;
    let mut all = Vec::from_iter(table.iter().filter(|own| !own.fact.is_total()));
    all.sort_by_key(|own| &own.fact.row.needed);
    all.dedup_by(|one, other| one.fact.row.needed == other.fact.row.needed);
    let article = text[..mention.quantity.bytes.start]
        .split_whitespace()
        .next_back();
    let is_all = article.is_some_and(|own| among("the all its our", &own.to_lowercase()))
        || mention
            .subject
            .content()
            .all(|own| own.is_among(sources.topic(&table[0])));
    (is_all
        && claimed.unit == Unit::None
        && !claimed.hedge.is_open()
        && claimed.value() == all.len().into())
    .then(|| Tie {
        working: Some(format!("the table has {} rows", all.len())),
        evidence: all
            .iter()
            .take(MOST_LISTED)
            .map(|own| Spot {
                cell: None,
                ..own.spot()
            })
            .collect(),
        ..Tie::new(mention.quantity.bytes.clone(), Status::Derived)
    })
}

/// A small count that is the length of a list, in one of `sentences` that says what is counted.
pub(crate) fn listed(mention: &Mention, text: &str, sentences: &[(Spot, &str)]) -> Option<Tie> {
    let Amount {
        number,
        scale: 0,
        unit: Unit::None,
        ..
    } = mention.quantity.amount
    else {
        return None;
    };
    let count = usize::try_from(number)
        .ok()
        .filter(|own| (2..=MOST_LISTED).contains(own) && number.scale() == 0)?;
    let is_name = |item: &&str| {
        item.split_whitespace().count() <= 6
            && item
                .trim_start_matches([' ', '"', '“'])
                .starts_with(char::is_uppercase)
    };
    let lists = |sentence: &str| {
        sentence.match_indices(" and ").any(|(at, _)| {
            let (head, tail) = (sentence[..at].trim_end_matches(','), &sentence[at + 5..]);
            let mut items = head.rsplit(", ");
            let whole = items.clone().take_while(is_name).count();
            // The first item ends the words that lead up to the list.
            let last_word = items.nth(whole).and_then(|own| own.rsplit(' ').next());
            let first = usize::from(last_word.is_some_and(|own| is_name(&own)));
            tail.trim_start_matches(['"', '“'])
                .starts_with(char::is_uppercase)
                && whole + first + 1 == count
        })
    };
    let noun = mention.quantity.noun.as_deref().map(Term::of);
    let is_of_them = |sentence: &str| {
        lists(text) || terms(sentence).any(|own| noun.is_some_and(|noun| noun.is_like(own)))
    };
    let (spot, _) = sentences
        .iter()
        .find(|own| lists(own.1) && is_of_them(own.1))?;
    Some(Tie {
        working: Some(format!(
            "{} = {count} names in a list",
            vec!["1"; count].join(" + ")
        )),
        evidence: vec![*spot],
        ..Tie::new(mention.quantity.bytes.clone(), Status::Derived)
    })
}

/// The time between two dates that the cited `sentences` give. It can differ only where the claim
/// itself names those two.
pub(crate) fn span(mention: &Mention, text: &str, sentences: &[(Spot, &str)]) -> Option<Tie> {
    let claimed = mention.quantity.amount;
    let is_age =
        claimed.unit == Unit::None && (mention.subject.says("age") || mention.subject.says("aged"));
    let unit = match claimed.unit {
        Unit::Measure(own) if mention.quantity.is_of_time() => own,
        _ => Measure::named("years").filter(|_| is_age)?,
    };
    let dates = |text: &str| {
        Vec::from_iter(
            figures::read(text)
                .periods(text)
                .into_iter()
                .map(|own| own.period)
                .filter(|own| own.year.is_some()),
        )
    };
    let mut given: Vec<(Period, Spot)> = sentences
        .iter()
        .flat_map(|own| dates(own.1).into_iter().map(|date| (date, own.0)))
        .collect();
    given.sort_unstable();
    given.dedup_by_key(|own| own.0);
    let said = dates(text);
    let is_said = |own: &(Period, Spot)| said.iter().any(|said| !said.conflicts(own.0));
    let is_own = said.len() == 2 && given.iter().filter(|own| is_said(own)).count() == 2;
    given.retain(|own| !is_own || is_said(own));
    let is_about_it = |spot: Spot| {
        let speaks_of_it = |sentence: &str| {
            terms(sentence).any(|own| mention.subject.content().any(|word| word.is_like(own)))
                || words::spans(sentence).any(|at| is_pronoun(&words::fold(&sentence[at])))
        };
        sentences
            .iter()
            .any(|own| own.0 == spot && speaks_of_it(own.1))
    };
    let verb = text[..mention.quantity.bytes.start]
        .split_whitespace()
        .next_back();
    let is_their_span = verb.is_some_and(|own| among("for lasted spanned took", own))
        && text.contains(" from ")
        || mention.subject.says("later");
    let mut nearest = None;
    for (at, first) in given
        .iter()
        .enumerate()
        .filter(|_| given.len() <= MOST_DATES)
    {
        for last in &given[at + 1..] {
            // Two sentences may date two different things.
            let is_of_one =
                is_own || first.1 == last.1 || is_about_it(first.1) && is_about_it(last.1);
            let Some((exact, error)) = between(first.0, last.0, unit).filter(|_| is_of_one) else {
                continue;
            };
            // Ages and anniversaries count whole years.
            let value = if claimed.covers(exact.floor()) {
                exact.floor()
            } else {
                exact
            };
            let found = Amount {
                unit: Unit::Measure(unit),
                hedge: figures::Hedge::None,
                ..claimed
            }
            .rewritten(value);
            let tie = |status| Tie {
                working: Some(format!("{} − {} = {found}", shown(last.0), shown(first.0))),
                evidence: if first.1 == last.1 {
                    vec![first.1]
                } else {
                    vec![first.1, last.1]
                },
                ..Tie::new(mention.quantity.bytes.clone(), status)
            };
            match claimed.fit_value(value, error) {
                figures::Fit::Agrees if is_own || !claimed.hedge.is_open() || given.len() == 2 => {
                    return Some(tie(Status::Derived));
                }
                figures::Fit::Differs if is_own && is_their_span => {
                    let fault = Fault {
                        words: mention.quantity.bytes.clone(),
                        correction: (!claimed.hedge.is_open())
                            .then(|| mention.quantity.with_number(text, found.number.round())),
                    };
                    nearest = Some(Tie {
                        faults: vec![fault],
                        ..tie(Status::Differs)
                    });
                }
                _ => {}
            }
        }
    }
    nearest
}

/// With how far it may be off: one of the finest unit that both dates give.
fn between(first: Period, last: Period, unit: Measure) -> Option<(Decimal, Decimal)> {
    let years = i64::from(last.year?) - i64::from(first.year?);
    let (count, own) = match (first.date().zip(last.date()), first.month.zip(last.month)) {
        (Some((first, last)), _) => ((last - first).num_days(), "days"),
        (_, Some((first, last))) => (12 * years + i64::from(last) - i64::from(first), "months"),
        _ => (years, "years"),
    };
    let own = Measure::named(own)?;
    own.convert(count.into(), unit)
        .zip(own.convert(Decimal::ONE, unit))
}

fn shown(period: Period) -> String {
    let parts = [period.month, period.month.and(period.day)]
        .into_iter()
        .flatten();
    let year = period.year.unwrap_or(0).to_string();
    parts.fold(year, |all, own| format!("{all}-{own:02}"))
}
