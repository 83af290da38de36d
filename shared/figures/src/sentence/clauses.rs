//! Shares a sentence's words and periods out among its figures.

use std::ops::Range;

use tribunal_text::figures::{Figures, Measure, Period, Unit};

use super::role::role;
use super::stretch::{periods_of, rate_of, words_of};
use super::subject::{MOST_WORDS, Mention, Pivot, Role, Subject, Word};
use super::tokens::{Kind, Token, tokens};
use crate::lexicon::{Class, Cue};
use crate::term::Term;

/// After these, the words are no longer about the figure before them.
const ENDS: &str = ", ; : ( ) . — but while whereas which because due driven reflecting primarily \
    mainly thanks despite including after when";
/// Between two figures, these open the words of the second.
const OPENERS: &str = "and or from to compared versus vs against up down with";
const CAUSES: &str =
    "; but while whereas which because due driven reflecting primarily mainly thanks despite after";
const EARLIER: &str = "earlier prior previous ago";

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Sentence {
    pub mentions: Vec<Mention>,
    /// The words that are in no figure's clause.
    pub rest: Vec<Word>,
    /// Those words give a cause or go on to something else, and narrow no figure down.
    pub is_unqualified: bool,
    /// The byte at which those after the last figure's clause begin.
    pub rest_start: Option<usize>,
}

impl Sentence {
    /// Each of its content words once.
    pub fn content(&self) -> Vec<Term> {
        let words = self
            .mentions
            .iter()
            .flat_map(|own| &own.subject.words)
            .chain(&self.rest);
        let mut all = Vec::from_iter(words.filter(|own| own.is_content()).map(|own| own.term));
        all.sort_unstable();
        all.dedup();
        all
    }
}

/// Positions among the tokens.
#[derive(Clone)]
struct Clause {
    lead: Range<usize>,
    tail: Range<usize>,
}

/// `figures` are those of `text`.
pub(crate) fn read(text: &str, figures: &Figures) -> Sentence {
    let all = tokens(text, figures);
    let clauses = clauses(&all);
    let mut sentence = Sentence::default();
    let (mut lead_before, mut tail_before) = (Vec::<Word>::new(), Vec::<Word>::new());
    let mut bases = Vec::new();
    for Clause { lead, tail } in &clauses {
        let Kind::Quantity(position) = all[lead.end].kind else {
            continue;
        };
        let (leading, trailing) = (&all[lead.clone()], &all[tail.clone()]);
        let earlier = sentence.mentions.last();
        let (role, way) = role(leading, trailing, earlier);
        let (mut own_lead, mut own_tail) = (words_of(text, leading), words_of(text, trailing));
        let names = |words: &[Word]| words.iter().any(Word::is_content);
        let is_new = names(&own_lead) || earlier.is_none();
        let continues = !is_new
            && (!names(&own_tail)
                || role != Role::Level
                || !names(&tail_before) && trailing[0].is("of"));
        let chain = earlier.map_or(0, |own| own.chain + usize::from(!continues));
        // A change's cue is no part of the name that its levels take over.
        let named = |words: &[Word]| {
            let is_name =
                |word: &&Word| !matches!(word.class, Class::Cue(Cue::Change | Cue::Difference));
            Vec::from_iter(words.iter().filter(is_name).cloned())
        };
        if !is_new {
            own_lead.splice(0..0, named(&lead_before));
        }
        if continues && (!names(&own_tail) || trailing[0].is("of")) {
            own_lead.extend(named(&tail_before));
        }
        if let Some(first) = own_tail.first_mut().filter(|_| trailing[0].is("of")) {
            first.pivot = Some(Pivot::Base);
        }
        let mut subject = Subject {
            words: [&own_lead[..], &own_tail].concat(),
            role,
            way,
            rate: rate_of(trailing).or(rate_of(leading)),
            is_earlier: leading.iter().chain(trailing).any(|own| own.is(EARLIER))
                || trailing
                    .windows(2)
                    .any(|pair| pair[0].is("last") && pair[1].is("year")),
            ..Subject::default()
        };
        if matches!(role, Role::From | Role::To) {
            subject.words = named(&subject.words);
        }
        subject.words.truncate(MOST_WORDS);
        if is_new {
            subject.borrow(
                lead_before
                    .iter()
                    .filter(|own| own.is_content())
                    .map(|own| own.term),
            );
        }
        let (periods, is_range) = periods_of(&all[lead.start..tail.end]);
        subject.is_range = is_range;
        for (period, is_base) in periods {
            match is_base && !(is_range && role.is_level()) {
                true if role == Role::From || role == Role::Level => subject.periods.push(period),
                true => bases.push((chain, period)),
                false => subject.periods.push(period),
            }
        }
        (lead_before, tail_before) = (own_lead, own_tail);
        sentence.mentions.push(Mention {
            quantity: figures.quantities[position].clone(),
            subject,
            chain,
        });
    }
    let is_free = |at: &usize| {
        !clauses
            .iter()
            .any(|own| (own.lead.start..own.tail.end).contains(at))
    };
    let rest = Vec::from_iter((0..all.len()).filter(is_free).map(|at| all[at].clone()));
    sentence.rest = words_of(text, &rest);
    sentence.rest_start = clauses
        .last()
        .and_then(|own| all.get(own.tail.end))
        .map(|own| own.bytes.start);
    let opener = rest
        .iter()
        .find(|own| own.class() == Class::Content || own.is(CAUSES));
    sentence.is_unqualified = opener.is_none_or(|own| own.is(CAUSES));
    for (own, clause) in sentence.mentions.iter_mut().zip(&clauses) {
        let ends = all.get(clause.lead.end + 1).is_none_or(|own| own.is(";"));
        let is_named = all[clause.lead.clone()]
            .last()
            .is_some_and(|own| own.is(":"));
        if ends && is_named && clause.lead.start > 0 {
            // The name of the column that the row's label is in says nothing of the figure.
            let labels = rest
                .split(|own| own.is(";"))
                .filter_map(|own| own.rsplit(|own| own.is(":")).next());
            let labels = labels.chain([&all[clause.lead.clone()]]);
            own.subject.words = labels.flat_map(|own| words_of(text, own)).collect();
            if own.subject.role == Role::Change {
                own.subject.periods = periods_of(&all).0.into_iter().map(|own| own.0).collect();
            }
            own.subject.words.truncate(MOST_WORDS);
            own.subject.is_cell = true;
        }
    }
    if sentence.mentions.iter().any(|own| own.subject.is_cell) {
        sentence.rest.clear();
    }
    let years = years_over(&all, figures);
    sentence
        .mentions
        .iter_mut()
        .for_each(|own| own.subject.years = years);
    in_order(text, &all, &clauses, &mut sentence.mentions);
    let (spare, _) = periods_of(&rest);
    share_periods(&mut sentence.mentions, &bases, &spare);
    sentence
}

fn years_over(all: &[Token], figures: &Figures) -> Option<u32> {
    let words = Vec::from_iter(all.iter().filter(|own| !own.is("- the")));
    let said = |own: &[&Token]| match own[1].kind {
        Kind::Quantity(at) if own[0].is("over past last") => {
            let amount = figures.quantities[at].amount;
            u32::try_from(amount.value())
                .ok()
                .filter(|_| Some(amount.unit) == Measure::named("years").map(Unit::Measure))
        }
        _ => (own[0].is("on over") && own[1].is("year")
            || own[1].is("yoy")
            || own[0].is("year") && own[1].is("earlier ago"))
        .then_some(1),
    };
    words.windows(2).find_map(said)
}

fn clauses(all: &[Token]) -> Vec<Clause> {
    let is_figure = |at: &usize| matches!(all[*at].kind, Kind::Quantity(_));
    let figures = Vec::from_iter((0..all.len()).filter(is_figure));
    let (mut clauses, mut start) = (Vec::new(), 0);
    for (place, &at) in figures.iter().enumerate() {
        let next = figures.get(place + 1).copied();
        // In "72 patients (12%) on the drug", the words after the bracket are its own.
        let is_aside =
            at > 0 && all[at - 1].is("(") && all.get(at + 1).is_some_and(|own| own.is(")"));
        let room = at + 1 + usize::from(is_aside)..next.unwrap_or(all.len());
        // "2019 and 2018" and "from 2018 to 2019" stay whole.
        let joins_periods = |at: usize| {
            let mut rest = all[at + 1..room.end].iter().filter(|own| {
                own.class() != Class::Light && !own.is("the with to and in for during")
            });
            let (first, second) = (rest.next(), rest.next());
            let is_last = next.is_none()
                || all[at].is(",")
                    && second.is_none_or(|own| own.is("compared versus"))
                    && all[room.end - 1].is("and to with versus");
            first.is_some_and(|own| own.period().is_some())
                && (all[at - 1].period().is_some() && !all[at + 1].is("in for during")
                    || !all[at].is(", and")
                    || is_last)
        };
        let is_end = |at: &usize| {
            (all[*at].is(ENDS) || next.is_some() && all[*at].is(OPENERS))
                && (!joins_periods(*at) || all[*at].is("; ( ) ."))
        };
        let end = room.clone().find(is_end).unwrap_or(match next {
            Some(_) => room
                .clone()
                .find(|at| all[*at].is("on of"))
                .unwrap_or(room.end),
            None => room.end,
        });
        let anew = (start..at).rev().find(|at| {
            all[*at].is("; but while whereas") || all[*at].is(".") && *at + 1 < all.len()
        });
        clauses.push(Clause {
            lead: anew.unwrap_or(start)..at,
            tail: at + 1..end,
        });
        start = end;
    }
    clauses
}

/// "$3 and $4 in 2019 and 2018", or "A and B were $3 and $4, respectively".
fn in_order(text: &str, all: &[Token], clauses: &[Clause], mentions: &mut [Mention]) {
    let is_listed = |at: usize| {
        let (lead, tail) = (&all[clauses[at].lead.clone()], &clauses[at - 1].tail);
        tail.is_empty() && !lead.is_empty() && lead.iter().all(|own| own.is(", and"))
    };
    let mut start = 0;
    while start < mentions.len() {
        let end = (start + 1..mentions.len())
            .find(|at| !is_listed(*at))
            .unwrap_or(mentions.len());
        let first = std::mem::replace(&mut start, end);
        let run = &mut mentions[first..end];
        if run.len() < 2 {
            continue;
        }
        let lead = &all[clauses[first].lead.clone()];
        let ranges = [
            clauses[first].lead.start..clauses[end - 1].tail.end,
            0..all.len(),
        ];
        let mut lists = ranges.into_iter().map(|own| periods_of(&all[own]).0);
        if let Some(periods) = lists.find(|own| own.len() == run.len()) {
            let words = run[run.len() - 1].subject.words.clone();
            for (own, (period, _)) in run.iter_mut().zip(periods) {
                (own.subject.periods, own.subject.is_range) = (vec![period], false);
                own.subject.words.clone_from(&words);
            }
            continue;
        }
        let names = |part: &&[Token]| part.iter().any(|own| own.class() == Class::Content);
        let tail = &all[clauses[end - 1].tail.clone()];
        let parts =
            |tokens| Vec::from_iter(<[Token]>::split(tokens, |own| own.is(", and")).filter(names));
        let Some((parts, shared)) = [(parts(lead), tail), (parts(tail), lead)]
            .into_iter()
            .find(|own| own.0.len() == run.len())
        else {
            continue;
        };
        let last = parts[parts.len() - 1];
        let everything = words_of(text, &[lead, tail].concat());
        let periods = Vec::from_iter(run.iter().flat_map(|own| own.subject.periods.clone()));
        for (place, (own, part)) in run.iter_mut().zip(parts).enumerate() {
            // In "retail and wholesale sales", both are sales.
            let is_one_word = part
                .iter()
                .filter(|own| own.class() == Class::Content)
                .count()
                == 1;
            let head = last
                .iter()
                .rposition(|own| own.class() == Class::Content)
                .filter(|at| is_one_word && *at > 0 && last[at - 1].class() == Class::Content);
            own.subject.words = words_of(
                text,
                &[part, head.map_or(&[], |at| &last[at..=at]), shared].concat(),
            );
            own.subject.borrow(
                everything
                    .iter()
                    .filter(|own| own.is_content())
                    .map(|own| own.term),
            );
            own.subject.periods.clone_from(&periods);
            own.chain += 1_000 * place;
        }
    }
}

/// A figure without a period of its own is for its chain's, or for the sentence's.
fn share_periods(mentions: &mut [Mention], bases: &[(usize, Period)], spare: &[(Period, bool)]) {
    let given = Vec::from_iter(mentions.iter().map(|own| {
        (
            own.chain,
            own.subject.role,
            own.subject.periods.clone(),
            own.subject.is_range,
        )
    }));
    let unclaimed = Vec::from_iter(spare.iter().filter(|own| !own.1).map(|own| own.0));
    let spare_base = spare.iter().find(|own| own.1).map(|own| own.0);
    for (at, own) in mentions.iter_mut().enumerate() {
        let (chain, subject) = (own.chain, &mut own.subject);
        let of = |is_from: bool, is_near: bool| {
            // The nearest before it, and then the nearest after.
            let order = given[..at].iter().rev().chain(&given[at + 1..]);
            let mut others = order
                .filter(|own| (own.1 == Role::From) == is_from && (own.0 == chain || !is_near));
            others
                .find(|own| !own.2.is_empty())
                .map(|own| (own.2.clone(), own.3))
        };
        let main = of(false, true)
            .or(of(false, false))
            .or(Some((unclaimed.clone(), false)).filter(|own| !own.0.is_empty()));
        let base = bases
            .iter()
            .find(|own| own.0 == chain)
            .map(|own| own.1)
            .or(spare_base);
        match subject.role {
            Role::From if subject.periods.is_empty() => match base {
                Some(base) => (subject.periods, subject.is_earlier) = (vec![base], false),
                None => (subject.periods, subject.is_earlier) = (main.unwrap_or_default().0, true),
            },
            Role::From => subject.is_earlier = false,
            _ if subject.periods.is_empty() => {
                // Alone, "last year" may well be the latest.
                subject.is_earlier &= main.is_some() || at > 0;
                (subject.periods, subject.is_range) = main.unwrap_or_default();
            }
            _ => subject.is_earlier = false,
        }
        // "Rose from 3 to 4 between 2018 and 2019".
        if let (Role::From | Role::To, &[one, two]) = (subject.role, &subject.periods[..]) {
            let own = if subject.role == Role::From {
                one.min(two)
            } else {
                one.max(two)
            };
            (subject.periods, subject.is_earlier, subject.is_range) = (vec![own], false, false);
        }
        if matches!(subject.role, Role::To | Role::Change | Role::Difference)
            || own.quantity.amount.unit == Unit::Times
        {
            subject.base = base.or(of(true, true).and_then(|own| own.0.first().copied()));
            subject.is_earlier = false;
        }
    }
}
