//! Tells a figure that a concept only plans from one that it states.

use tribunal_text::wording::among;
use tribunal_text::words::{self, fold};

use super::asserted;
use crate::claim::Claim;

const INTENT: &str =
    "will would shall intend intends propose proposes hope expect seek seeking raising";
/// These are as often things, as in "our Basic plan has" and "our target market is".
const AIMS: &str = "aim aims forecast goal goals plan plans roadmap target targets";
const STATING: &str = "already are current currently existing had has have is now today was were";

/// Whether `claim` is of a concept, and words of intent lead up to each of its figures.
pub(crate) fn is_proposal(claim: &Claim) -> bool {
    let Some(context) = claim.context.as_ref().filter(|own| own.is_of_concept) else {
        return false;
    };
    let mut leads = context.lead_in.iter().chain(context.under.last());
    let is_announced = leads.any(|lead| {
        let all = folded(lead);
        let is_title = all.len() <= 3
            && all.iter().any(|own| among(AIMS, own))
            && !all.iter().any(|own| own == "market");
        is_title || intent(&all) == Some(true)
    });
    let is_planned = |before: &str| {
        let clause = before.rsplit(';').next().unwrap_or(before);
        intent(&folded(clause)).unwrap_or(is_announced)
    };
    let quantities = asserted::figures(claim).1.quantities;
    match quantities.is_empty() {
        // A date may come first, as in "In 2028 we will open."
        true => is_planned(&claim.text),
        false => (quantities.iter()).all(|own| is_planned(&claim.text[..own.bytes.start])),
    }
}

fn folded(text: &str) -> Vec<String> {
    let text = text.replace("'ll", " will").replace("’ll", " will");
    words::spans(&text).map(|at| fold(&text[at])).collect()
}

/// What the last word that tells either way says.
fn intent(all: &[String]) -> Option<bool> {
    let word = |at: Option<usize>| at.and_then(|at| all.get(at)).map_or("", String::as_str);
    (0..all.len()).rev().find_map(|at| {
        let (before, own, next) = (word(at.checked_sub(1)), &*all[at], word(Some(at + 1)));
        let is_aim = among(AIMS, own) && among("to for of is", next);
        let is_governed =
            among(INTENT, before) || among(AIMS, before) && own == "is" || before == "to";
        match among(STATING, own) && !is_governed {
            true => Some(false),
            false => (among(INTENT, own) || is_aim).then_some(true),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claim::Context;

    #[test]
    fn only_intent_that_leads_up_to_a_figure_excuses_it() {
        for (under, text, expected) in [
            ("", "We will charge $5 a crossing.", true),
            ("", "We'll have 500 clinics.", true),
            ("", "Our goal is 500 clinics.", true),
            ("", "We plan to open 3 depots.", true),
            ("", "We are raising $1.5 million.", true),
            ("", "In 2028 we will open.", true),
            ("Plan for 2027", "Gross margin of 75% in Q2", true),
            ("Plan for 2027", "We have 900 clinics.", false),
            ("Target market", "6,400 clinics", false),
            ("", "Our Basic plan has 900 paying clinics.", false),
            ("", "Our target market is worth $40 billion.", false),
            ("", "We beat our target with 900 paying clinics.", false),
            ("", "Our 900 paying clinics will get the new app.", false),
            (
                "",
                "We will grow, since the market is worth $40 billion.",
                false,
            ),
        ] {
            let context = Context {
                under: vec![under.to_owned()],
                is_of_concept: true,
                ..Context::default()
            };
            let claim = Claim {
                context: Some(context),
                ..Claim::new(text)
            };
            assert_eq!(is_proposal(&claim), expected, "{text}");
        }
    }
}
