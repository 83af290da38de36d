//! What code has found of a claim's figures, as the model's hearing needs it.

use tribunal_core::claim::Claim;
use tribunal_core::claim::checks::{Tied, absent_placings, conflicts, tie_to_sentences};
use tribunal_text::figures::{self, Fit, Quantity};
use tribunal_text::words::content_words;

pub(crate) struct Figures<'a> {
    /// The words of those that a table was found to bear out. The model reads a table badly.
    held: Vec<&'a str>,
    /// The opening of the claim that says nothing but those, as a sentence for the model to go on from.
    pub proved: String,
}

/// A figure or a date that one of some sentences gives otherwise.
pub(crate) struct Rival<'a> {
    pub claimed: &'a str,
    pub correction: Option<String>,
    /// Its position among the sentences.
    pub sentence: usize,
}

impl<'a> Figures<'a> {
    pub fn of(claim: &'a Claim, tied: &Tied) -> Self {
        let held = tied.found.ties.iter().filter(|own| own.status.holds());
        let proved = tied
            .found
            .proved
            .clone()
            .map(|own| format!("{}. ", &claim.text[own]));
        Self {
            held: held.map(|own| &claim.text[own.words.clone()]).collect(),
            proved: proved.unwrap_or_default(),
        }
    }

    pub fn has_proved(&self, term: &str) -> bool {
        content_words(&self.proved).any(|own| own.term == term)
    }

    /// How many figures and dates of `text` none of `sentences` gives, even roughly.
    pub fn absent(&self, text: &str, sentences: &[&str]) -> usize {
        let mut own = figures::read(text).quantities;
        own.retain(|own| !own.is_idiom && !self.held.contains(&&text[own.bytes.clone()]));
        for sentence in sentences {
            if !own.is_empty() {
                let given = figures::read(sentence).quantities;
                let gives = |own: &Quantity| {
                    given
                        .iter()
                        .any(|other| own.amount.fit(&other.amount) == Fit::Agrees)
                };
                own.retain(|own| !gives(own));
            }
        }
        own.len() + absent_placings(text, &[sentences, &[&self.proved]].concat()).len()
    }

    pub fn rivals<'t>(&self, text: &'t str, sentences: &[&'t str]) -> Vec<Rival<'t>> {
        let dates = conflicts(text, sentences)
            .into_iter()
            .filter(|own| !self.proved.contains(own.claimed));
        let dates = dates.filter_map(|own| {
            Some(Rival {
                claimed: own.claimed,
                correction: Some(own.cited.to_owned()),
                sentence: sentences.iter().position(|one| one.contains(own.cited))?,
            })
        });
        let ties = tie_to_sentences(text, sentences).into_iter();
        let amounts = ties
            .filter(|own| !self.held.contains(&&text[own.words.clone()]))
            .filter_map(|own| {
                let fault = own.faults.first()?;
                Some(Rival {
                    claimed: &text[fault.words.clone()],
                    correction: fault.correction.clone(),
                    sentence: own.evidence.first()?.sentence,
                })
            });
        amounts.chain(dates).collect()
    }
}
