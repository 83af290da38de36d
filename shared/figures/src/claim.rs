//! A claim's figures, each with what its surroundings say that it is.

use tribunal_text::figures::{self, Declared, Figures, Period, Unit, declared};
use tribunal_text::words;

use crate::lexicon::{self, Class, Cue};
use crate::sentence::{self, Pivot, Sentence, Word};
use crate::table::declaration;
use crate::term::{Label, terms};

/// A longer heading is no name of a thing.
const LONGEST_NAME: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Claim<'a> {
    pub text: &'a str,
    /// Those of `text` that it asserts.
    pub figures: &'a Figures,
    /// What it answers, when it says next to nothing without that.
    pub question: Option<&'a str>,
    /// Its headings and its table's caption, outermost first, and the sentences just before it.
    pub under: &'a [String],
    pub before: &'a [String],
}

impl Claim<'_> {
    /// Whether it has a quantity, or a word such as "rose" or "highest".
    pub fn has_something_to_tie(&self) -> bool {
        let ways = [lexicon::movement, lexicon::comparison, lexicon::extreme];
        let mut words = words::spans(self.text).map(|at| words::fold(&self.text[at]));
        !self.figures.quantities.is_empty()
            || words.any(|word| ways.iter().any(|way| way(&word).is_some()))
    }

    /// What an opening "It" or "They" stands for, when the sentence before has figures of one thing.
    fn spoken_of(&self) -> Vec<Word> {
        let is_pronoun = ["It ", "They "]
            .iter()
            .any(|own| self.text.starts_with(own));
        let Some(last) = self.before.last().filter(|_| is_pronoun) else {
            return Vec::new();
        };
        let mut all = sentence::read(last, &figures::read(last)).mentions;
        if all.iter().any(|own| own.chain > 0) {
            return Vec::new();
        }
        let words = all.drain(..).take(1).flat_map(|own| own.subject.words);
        let is_name = |own: &Word| !matches!(own.class, Class::Cue(Cue::Change | Cue::Difference));
        words
            .take_while(|own| own.pivot != Some(Pivot::Base))
            .filter(is_name)
            .collect()
    }

    pub(crate) fn read(&self) -> Sentence {
        let mut own = sentence::read(self.text, self.figures);
        if let (Some(question), [answer]) = (self.question, &mut own.mentions[..]) {
            let mut asked = sentence::asked(question);
            asked.words.extend(
                answer
                    .subject
                    .words
                    .iter()
                    .filter(|own| own.is_content())
                    .cloned(),
            );
            asked.words.truncate(sentence::MOST_WORDS);
            asked.way = answer.subject.way.take().or(asked.way);
            asked.is_answer = true;
            answer.subject = asked;
            return own;
        }
        let around = || self.before.iter().rev().chain(self.under.iter().rev());
        let year = around().find_map(|text| {
            let periods = figures::read(text).periods(text);
            periods
                .into_iter()
                .map(|own| own.period)
                .filter(|own| own.year.is_some())
                .max()
        });
        let caption = self
            .under
            .last()
            .and_then(|own| declaration(own))
            .map(|own| own.0);
        let spoken_of = self.spoken_of();
        let heading = self.under.last().map_or("", String::as_str);
        let of_heading = figures::read(heading);
        let dated = Some(of_heading.periods(heading))
            .filter(|own| own.len() == 1 && own[0].period.year.is_some());
        let named =
            Some(Label::of(heading, &of_heading).needed).filter(|own| own.len() <= LONGEST_NAME);
        for mention in &mut own.mentions {
            let (subject, quantity) = (&mut mention.subject, &mut mention.quantity);
            subject.likely = year.map(|own| Period {
                year: own.year,
                ..Period::default()
            });
            if !subject.words.iter().any(Word::is_content) && spoken_of.is_empty() {
                subject.borrow(self.before.last().into_iter().flat_map(|own| terms(own)));
            }
            if let Some(dated) = dated
                .as_ref()
                .filter(|_| subject.periods.is_empty() && subject.base.is_none())
            {
                subject.periods.push(dated[0].period);
            }
            subject.heading = named.clone().unwrap_or_default();
            if mention.chain == 0 {
                subject.words.splice(0..0, spoken_of.iter().cloned());
                subject.words.truncate(sentence::MOST_WORDS);
            }
            if subject.is_cell {
                // Its column's name and its row's label stand before it.
                let before = &self.text[..quantity.bytes.start];
                let (column, row) = (before.rsplit(';').next(), before.split(';').next());
                let nearest = [column, row].map(|own| declared(own.unwrap_or("")));
                let is_per_unit = subject.says("per");
                let all = nearest.into_iter().chain(caption.filter(|_| !is_per_unit));
                for Declared { scale, unit } in all {
                    let amount = &mut quantity.amount;
                    if amount.unit == Unit::None {
                        amount.unit = unit;
                    }
                    if amount.scale == 0 && !matches!(amount.unit, Unit::Percent | Unit::Times) {
                        amount.scale = scale.unwrap_or(0);
                    }
                }
            }
            subject.borrow(self.under.last().into_iter().flat_map(|own| terms(own)));
        }
        own
    }
}
