//! The few ways to work a figure out that its own words name.

mod change;
mod gathered;
mod periods;
mod ratio;

use tribunal_text::figures::Unit;

use crate::comparison::{Reading, Sign};
use crate::lexicon::{Class, Cue};
use crate::naming::{Match, Namer, Words, set};
use crate::sentence::{MOST_WORDS, Mention, PLANS, Role, Subject, Word};
use crate::sources::{Held, Sources};
use crate::term::Term;
use crate::working::Working;

/// More equally good ways than this would be a search.
const MOST_WAYS: usize = 6;

/// A reading, with how well the words name it.
pub(crate) struct Named<'a> {
    pub reading: Reading<'a>,
    /// Its operands' labels have no word that the subject lacks, and the subject none that they do.
    pub is_exact: bool,
    /// What an answer's question says besides is at least spoken of in the document.
    pub is_plain: bool,
    /// The same words name a cell of the same table that has another value.
    pub is_ambiguous: bool,
    /// It is a second way to take the words, which can bear a figure out and cannot correct one.
    pub is_spare: bool,
}

struct Reader<'a, 's> {
    subject: &'s Subject,
    unit: Unit,
    /// As "doubled" is, which no cell says.
    is_verb: bool,
    sources: &'s Sources<'a>,
    namer: Namer<'a, 's>,
    found: Vec<Named<'a>>,
}

/// From the figures that `admits` takes, best first.
pub(crate) fn readings<'a>(
    mention: &Mention,
    sources: &Sources<'a>,
    admits: impl Fn(&Held) -> bool,
) -> Vec<Named<'a>> {
    // Under "East", "revenue" is East's, if a table has that and the sentence names nothing else.
    let (subject, mut narrowed) = (&mention.subject, mention.clone());
    narrowed.subject.words.retain(|own| !own.is_borrowed);
    narrowed.subject.borrow(subject.heading.iter().copied());
    let mut added = narrowed
        .subject
        .words
        .iter_mut()
        .filter(|own| own.is_borrowed)
        .peekable();
    if added.peek().is_some() && !subject.is_of_the_whole() {
        // "Retail division" has one word for which it is, and one for what.
        added.take(1).for_each(|own| own.is_borrowed = false);
        let mut found = as_written(&narrowed, sources, &admits);
        let is_its_own = |own: &Held| {
            subject
                .heading
                .iter()
                .any(|word| own.fact.labels().any(|own| own == *word))
        };
        found.retain(|own| {
            own.is_exact && !own.is_spare && own.reading.working.operands().iter().any(is_its_own)
        });
        if !found.is_empty() {
            return found;
        }
    }
    as_written(mention, sources, &admits)
}

fn as_written<'a>(
    mention: &Mention,
    sources: &Sources<'a>,
    admits: &dyn Fn(&Held) -> bool,
) -> Vec<Named<'a>> {
    let unit = mention.quantity.amount.unit;
    let is_amount =
        matches!(unit, Unit::Money(_) | Unit::Measure(_)) || mention.quantity.amount.scale > 0;
    let can_serve = |held: &Held| admits(held) && !(is_amount && held.amount.unit.is_share());
    let mut subject = mention.subject.clone();
    let is_named = |year: u32| {
        let term = Term::of(&year.to_string());
        let said = |own: &Held| {
            own.fact
                .row
                .needed
                .iter()
                .all(|own| mention.subject.content().any(|word| word.is_like(*own)))
        };
        sources
            .all
            .iter()
            .any(|own| own.is_cell() && own.fact.row.optional.contains(&term) && said(own))
            .then_some(term)
    };
    // The year in "the notes due 2025" names a row.
    if subject.periods.len() > 1
        && let Some((at, term)) = subject
            .periods
            .iter()
            .enumerate()
            .find_map(|(at, own)| Some((at, is_named(own.year?)?)))
    {
        subject.periods.remove(at);
        subject.borrow([term].into_iter());
    }
    // What is over or under a budget is what was really spent.
    if subject.role == Role::Difference
        && PLANS.split(' ').any(|own| subject.says(own))
        && !subject.says("actual")
    {
        let at = subject
            .words
            .iter()
            .position(|own| PLANS.split(' ').any(|word| Term::of(word) == own.term))
            .unwrap_or(0);
        subject.words.insert(
            at,
            Word {
                term: Term::of("actual"),
                ..subject.words[at].clone()
            },
        );
        subject.words.truncate(MOST_WORDS);
    }
    let mut reader = Reader {
        namer: Namer::new(&subject, sources, can_serve),
        subject: &subject,
        unit,
        is_verb: unit == Unit::Times && mention.quantity.digits == mention.quantity.bytes,
        sources,
        found: Vec::new(),
    };
    reader.read();
    reader.found
}

fn figure<'a>(own: &Match<'a>) -> Working<'a> {
    Working::Figure(own.held)
}

fn figures<'a>(all: &[Match<'a>]) -> Vec<Working<'a>> {
    all.iter().map(figure).collect()
}

impl<'a> Reader<'a, '_> {
    fn read(&mut self) {
        let subject = self.subject;
        let is_percent = self.unit == Unit::Percent;
        let is_relative =
            is_percent || subject.is_answer && self.unit == Unit::None && subject.has(Cue::Share);
        if subject.role.is_level() && !self.is_verb && subject.years.is_none_or(|own| own == 1) {
            self.level();
            if self
                .found
                .iter()
                .any(|own| own.is_exact && !own.is_ambiguous)
            {
                return;
            }
        }
        if subject.has(Cue::Compound)
            || is_percent
                && subject.role == Role::Change
                && subject.rate == Some(1)
                && subject.span().is_some_and(|own| own > 1)
        {
            return self.compound();
        }
        match subject.role {
            Role::Change | Role::Difference => {
                if subject.role == Role::Difference
                    || subject.periods.len() + usize::from(subject.base.is_some()) < 2
                {
                    self.difference(is_relative);
                }
                self.change(is_relative);
                // "The increase in receivables" may be a row.
                if subject.is_answer || subject.is_cell {
                    self.level();
                }
            }
            _ if subject.has(Cue::Mean) => self.gathered(Cue::Mean),
            _ if self.unit == Unit::Times || subject.has(Cue::Ratio) => self.ratio(false),
            _ if is_relative => {
                self.ratio(true);
                if subject.has(Cue::Sum) {
                    self.gathered(Cue::Sum);
                }
            }
            _ => {
                let before = self.found.len();
                self.gathered(Cue::Sum);
                // "Totalled" as often says "was".
                let is_asked = ["sum", "together", "combined", "altogether"]
                    .iter()
                    .any(|own| subject.says(own));
                let is_listed = subject.has(Cue::Sum) && subject.periods.len() < 2;
                for own in &mut self.found[before..] {
                    own.is_spare |= !(subject.is_answer || is_asked || is_listed);
                }
                if subject.says("per") {
                    self.ratio(false);
                }
            }
        }
    }

    /// The subject's words, without those that ask for these operations.
    fn without(&self, cues: &[Cue]) -> Words {
        let mut words = set(self.subject, |_| true);
        for cue in cues {
            // Only the first run of them: a later one may be part of a name.
            let all = set(self.subject, |own| own.class == Class::Cue(*cue));
            let first = all & all.wrapping_neg();
            words &= !(all & (first | first << 1));
        }
        words
    }

    fn levels(&self, words: Words, others: Words) -> Vec<Match<'a>> {
        let mut all = self.namer.all(words, others);
        all.retain(|own| own.held.fact.role.is_level());
        all
    }

    /// `words` are those that were left to name the operands.
    fn add(
        &mut self,
        working: Working<'a>,
        sign: Sign,
        operands: &[Match<'a>],
        words: Words,
    ) -> Option<&mut Named<'a>> {
        let (first, subject) = (operands.first()?, self.subject);
        let about = operands.iter().fold(0, |set, own| set | own.about);
        let telling = set(subject, |own| {
            !own.is_borrowed && !matches!(own.class, Class::Light | Class::Cue(Cue::Sum))
        });
        let left = subject
            .words
            .iter()
            .enumerate()
            .filter(|own| (words & telling & !about) >> own.0 & 1 == 1);
        let left = Vec::from_iter(
            left.map(|own| own.1)
                .filter(|own| !own.is_capital || !self.sources.is_about(&first.held, own.term)),
        );
        // "Highest" is checked by itself. What it says of the figure's period, code cannot tell.
        let is_extreme = |own: &&Word| own.is_extreme;
        let has_extreme = left.iter().any(is_extreme);
        let left = Vec::from_iter(left.into_iter().filter(|own| !is_extreme(own)));
        let is_unasked = left.iter().any(|own| {
            matches!(
                own.class,
                Class::Cue(Cue::Mean | Cue::Change | Cue::Compound)
            )
        });
        if is_unasked
            || operands.len() == 1 && first.held.fact.contrasts_with(subject)
            || !operands
                .iter()
                .all(|own| own.is_fair() || own.in_row == 0 && own.held.is_cell())
            || working.value().is_none() && operands.len() > 1
        {
            return None;
        }
        let mut years = subject.periods.iter().filter_map(|own| own.year);
        let is_dated = operands
            .iter()
            .all(|own| own.held.fact.period.year.is_some())
            || years.all(|year| self.sources.knows(&first.held, Term::of(&year.to_string())));
        let is_gathered = operands.len() > 1 && operands.iter().all(|own| own.in_row == 0);
        let is_exact = is_dated
            && left.is_empty()
            && telling & about != 0
            && (is_gathered || operands.iter().all(|own| own.lacks == 0));
        let is_known = left
            .iter()
            .all(|own| own.class != Class::Content || self.sources.knows(&first.held, own.term));
        self.found.push(Named {
            reading: Reading { working, sign },
            is_exact,
            is_plain: is_exact || subject.is_answer && is_dated && is_known,
            is_ambiguous: false,
            is_spare: has_extreme,
        });
        self.found.last_mut()
    }

    fn add_spare(
        &mut self,
        working: Working<'a>,
        sign: Sign,
        operands: &[Match<'a>],
        words: Words,
    ) {
        if let Some(own) = self.add(working, sign, operands, words) {
            own.is_spare = true;
        }
    }

    fn level(&mut self) {
        if self.subject.periods.len() > 1
            || ["sum", "together", "altogether"]
                .iter()
                .any(|own| self.subject.says(own))
        {
            return;
        }
        let words = self.without(&[]);
        let mut all = self.namer.all(words, 0);
        // A column of changes is named only by a word for one.
        all.retain(|own| {
            own.held.is_cell() && (own.held.fact.role.is_level() || self.subject.has(Cue::Change))
        });
        all.retain(|own| {
            (own.held.amount.unit == Unit::Percent) == (self.unit == Unit::Percent)
                || self.subject.is_answer && self.unit == Unit::None
        });
        let best = self.at(&all);
        for own in best.iter().take(4 * MOST_WAYS) {
            let is_other = |other: &Match| {
                other.held.table == own.held.table
                    && other.held.amount.value() != own.held.amount.value()
            };
            let is_ambiguous = best.iter().any(is_other);
            if is_ambiguous && self.subject.has(Cue::Sum) && !own.held.fact.is_total() {
                continue;
            }
            let is_guessed = self.subject.periods.is_empty() && own.held.fact.period.year.is_some();
            if let Some(named) = self.add(figure(own), Reading::of(own.held).sign, &[*own], words) {
                named.is_ambiguous = is_ambiguous;
            }
            // The figure of another year is not wrong, where the claim names none.
            let years = all.iter().filter(|other| {
                is_guessed && other.score == own.score && other.held.shares_sentence_with(&own.held)
            });
            for other in years.filter(|other| !other.held.is(&own.held)) {
                if let Some(named) = self.add(figure(other), Sign::Level, &[*other], words) {
                    (named.is_ambiguous, named.is_spare) = (true, true);
                }
            }
        }
    }
}
