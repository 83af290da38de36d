//! From a claim's statements to one judgement. A claim is as good as its worst statement.

use tribunal_core::claim::Claim;
use tribunal_core::claim::checks::tie_out;
use tribunal_core::evidence::Passage;
use tribunal_core::reply::{Confidence, Judgement};
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{ProblemKind, Verdict};
use tribunal_entailment::ModelError;

use crate::figures::Figures;
use crate::hearing::{Hearing, Obstacle};
use crate::premises::Evidence;
use crate::statement::Statement;
use crate::{Entailer, Signs, faults, idle};

pub struct Judged {
    pub judgement: Judgement,
    pub doubt: Option<Doubt>,
    /// For each statement that the model read.
    pub signs: Vec<Signs>,
}

pub fn judge(
    model: &dyn Entailer,
    claim: &Claim,
    passages: &[Passage],
) -> Result<Judged, ModelError> {
    if idle::states_nothing(claim) {
        return Ok(unheard(None));
    }
    let tied = tie_out(claim, passages);
    if tied.found.is_proof {
        return Ok(by_code(tied.grounds()));
    }
    let (evidence, statements) = (Evidence::new(passages), Statement::all_of(claim));
    let (figures, mut hearings) = (Figures::of(claim, &tied), Vec::new());
    for statement in &statements {
        match Hearing::hold(model, &evidence, statement, &figures)? {
            Ok(hearing) => hearings.push(hearing),
            Err(obstacle) => return Ok(unheard(Some(obstacle))),
        }
    }
    let signs = Vec::from_iter(hearings.iter().map(Hearing::signs));
    let Some(worst) = signs.iter().map(Signs::probability).reduce(f64::min) else {
        return Ok(unheard(None));
    };
    let mut judgement = inconclusive(
        "The closest sentences do not confirm all of it. That does not show that it is false.",
    );
    judgement.confidence = Confidence::rounded(worst.max(1.0 - worst));
    if worst >= 0.5 {
        for hearing in &hearings {
            judgement
                .supporting
                .extend(evidence.ids(hearing.grounds()?));
        }
        judgement.verdict = Verdict::True;
        judgement.summary = match hearings.iter().all(|hearing| hearing.entailment() >= 0.5) {
            true => "The quoted evidence states it.",
            false => "The quoted evidence holds its details, but may not say quite the same.",
        }
        .to_owned();
    }
    for (hearing, _) in hearings
        .iter()
        .zip(&signs)
        .filter(|(_, signs)| signs.probability() < 0.5)
    {
        judgement.problems.extend(faults::of(hearing)?);
    }
    if judgement
        .problems
        .iter()
        .any(|problem| problem.kind == ProblemKind::Contradicted)
    {
        judgement.verdict = Verdict::False;
        "The quoted evidence says otherwise.".clone_into(&mut judgement.summary);
    }
    Ok(Judged {
        judgement,
        doubt: None,
        signs,
    })
}

fn by_code(supporting: Vec<String>) -> Judged {
    Judged {
        judgement: Judgement {
            supporting,
            verdict: Verdict::True,
            confidence: Confidence::rounded(1.0),
            is_by_code: true,
            ..inconclusive("It says nothing but its figures, and the quoted evidence gives them.")
        },
        doubt: None,
        signs: Vec::new(),
    }
}

/// Without an obstacle, there was nothing to hear.
fn unheard(obstacle: Option<Obstacle>) -> Judged {
    let mut judgement = inconclusive(match obstacle {
        None => "It states nothing that a source could bear out.",
        Some(Obstacle::NoEvidence) => "The only passages on it are from retracted work.",
        Some(Obstacle::OtherLanguage) => {
            "It was not weighed, since the built-in judge reads English only."
        }
        Some(Obstacle::TooLong) => {
            "It was not weighed: it and its evidence are too long for the built-in judge to read \
             together. Split it into shorter sentences."
        }
    });
    judgement.checkable = obstacle.is_some();
    Judged {
        judgement,
        doubt: (obstacle == Some(Obstacle::OtherLanguage)).then_some(Doubt::OtherLanguage),
        signs: Vec::new(),
    }
}

fn inconclusive(summary: &str) -> Judgement {
    Judgement {
        supporting: Vec::new(),
        refuting: Vec::new(),
        problems: Vec::new(),
        summary: summary.to_owned(),
        verdict: Verdict::Inconclusive,
        confidence: Confidence::rounded(0.0),
        checkable: true,
        follow_up: Vec::new(),
        figures: Vec::new(),
        is_by_code: false,
    }
}
