//! What code has found of a statement's figures, so that the model never has to weigh one.

use std::ops::Range;

use tribunal_core::claim::Claim;
use tribunal_core::claim::checks::{absent_placings, conflicts, tie_out};
use tribunal_figures::Status;
use tribunal_text::figures::{self, Fit};
use tribunal_text::wording::among;
use tribunal_text::words;

use crate::evidence::Evidence;

#[derive(Default)]
pub(crate) struct Figures {
    pub held: Vec<Held>,
    /// The words of each figure or date that the sources do not give.
    pub lacking: Vec<String>,
    pub rivals: Vec<Rival>,
    /// Where another source gives another value for one that holds.
    pub disputed: Vec<usize>,
    /// The opening of the claim that says nothing but figures that hold.
    pub proved: Option<String>,
}

pub(crate) struct Held {
    pub words: String,
    pub units: Vec<usize>,
    /// The source's words for it. A figure that was worked out has none.
    stated: Option<String>,
}

/// A figure or a date that a sentence gives otherwise.
pub(crate) struct Rival {
    pub words: String,
    pub correction: String,
    pub unit: usize,
}

impl Figures {
    /// As if `cited` were cited for `claim`. Only those within `part` of it count.
    pub fn of(claim: &Claim, part: &Range<usize>, evidence: &Evidence, cited: &[usize]) -> Self {
        let tied = tie_out(claim, evidence.passages, &evidence.ids(cited));
        let (mut found, text) = (Self::default(), &claim.text);
        let written = figures::read(text).quantities;
        for tie in tied
            .found
            .ties
            .iter()
            .filter(|own| part.contains(&own.words.start))
        {
            let found_at =
                |spots| Vec::from_iter(tied.ids(spots).iter().filter_map(|own| evidence.find(own)));
            let units = found_at(&tie.evidence);
            found.disputed.extend(found_at(&tie.rivals));
            let words = text[tie.words.clone()].to_owned();
            if tie.status.holds() {
                let amount = written
                    .iter()
                    .find(|own| own.bytes == tie.words)
                    .map(|own| own.amount);
                let source = evidence.premise(&units);
                let given = figures::read(&source).quantities.into_iter();
                let stated = given
                    .filter(|own| {
                        amount.is_some_and(|amount| amount.fit(&own.amount) == Fit::Agrees)
                    })
                    .map(|own| source[own.bytes].to_owned())
                    .min_by_key(|own| *own != words);
                // A cell's scale is not in its words, and a direction has no amount.
                let stated = match tie.status {
                    Status::Derived if amount.is_some() => None,
                    _ => stated.or_else(|| Some(words.clone())),
                };
                found.held.push(Held {
                    words,
                    units,
                    stated,
                });
                continue;
            }
            found.rivals.extend(tie.faults.iter().filter_map(|own| {
                Some(Rival {
                    words: text[own.words.clone()].to_owned(),
                    correction: own.correction.clone()?,
                    unit: *units.first()?,
                })
            }));
            found.lacking.push(words);
        }
        found
    }

    /// `cited` may give a date otherwise, and any of `read` or what it stands under may bear it out.
    pub fn add_dates(&mut self, text: &str, evidence: &Evidence, cited: &[usize], read: &[usize]) {
        let mut given = evidence.texts(read);
        given.extend(self.proved.as_deref());
        for passage in read.iter().map(|&at| evidence.units[at].passage) {
            let labels = passage
                .setting
                .headings
                .iter()
                .chain(&passage.origin.published);
            given.extend(labels.chain([&passage.origin.title]).map(String::as_str));
        }
        let absent = absent_placings(text, &given).into_iter();
        self.lacking.extend(absent.map(|at| text[at].to_owned()));
        // The source's date may well be the one that "after 4 May" means.
        let is_bounded = words::spans(text).any(|at| among("after before since", &text[at]));
        for conflict in conflicts(text, &evidence.texts(cited)) {
            if is_bounded {
                self.lacking.push(conflict.claimed.to_owned());
                continue;
            }
            let unit = cited
                .iter()
                .find(|&&at| evidence.units[at].text.contains(conflict.cited));
            self.rivals.extend(unit.map(|&unit| Rival {
                words: conflict.claimed.to_owned(),
                correction: conflict.cited.to_owned(),
                unit,
            }));
        }
    }

    pub fn units(&self) -> impl Iterator<Item = usize> {
        self.held.iter().flat_map(|own| own.units.iter().copied())
    }

    /// Whether code has borne this word of the claim out.
    pub fn bears_out(&self, word: &str) -> bool {
        self.held
            .iter()
            .map(|own| &own.words)
            .chain(&self.proved)
            .any(|own| own.contains(word))
    }

    /// `premise`, with what code has worked out from it.
    pub fn completed(&self, mut premise: String) -> String {
        for own in self.held.iter().filter(|own| own.stated.is_none()) {
            premise += &format!(" That is {}.", own.words);
        }
        match &self.proved {
            Some(proved) => format!("{proved}. {premise}"),
            None => premise,
        }
    }

    /// `hypothesis`, with the source's own words for each figure that it rounds or rescales.
    pub fn restated(&self, hypothesis: &str) -> String {
        let mut text = hypothesis.to_owned();
        let all = figures::read(hypothesis).quantities.into_iter();
        for quantity in all.filter(|own| !own.amount.hedge.is_open()).rev() {
            let held = self
                .held
                .iter()
                .find(|own| own.words == hypothesis[quantity.bytes.clone()]);
            if let Some(stated) = held.and_then(|own| own.stated.as_ref()) {
                text.replace_range(quantity.bytes, stated);
            }
        }
        text
    }
}
