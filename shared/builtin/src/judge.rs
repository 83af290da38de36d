//! From a claim's statements to one judgement. A claim is as good as its worst statement.

use tribunal_core::claim::Claim;
use tribunal_core::claim::checks::{Tied, tie_out};
use tribunal_core::evidence::Passage;
use tribunal_core::reply::{Basis, Confidence, Judgement};
use tribunal_core::result::Verdict;
use tribunal_core::result::caveat::Doubt;
use tribunal_entailment::ModelError;
use tribunal_pipeline::{Submission, Weighed};

use crate::entailer::Questions;
use crate::evidence::Evidence;
use crate::finding::{Finding, Standing};
use crate::hearing::{Hearing, Obstacle};
use crate::stance::Stance;
use crate::statement::Statement;
use crate::{Entailer, Signs, idle};

pub struct Judged {
    pub judgement: Judgement,
    pub doubt: Option<Doubt>,
    /// For each statement that code did not settle alone.
    pub signs: Vec<Signs>,
}

impl Judged {
    pub fn by(self, model: &str) -> Weighed {
        Weighed {
            judgement: self.judgement,
            doubt: self.doubt,
            model: model.to_owned(),
        }
    }
}

/// One for each claim. A statement passes from the probability `sure`.
pub fn judge(
    model: &dyn Entailer,
    claims: &[Submission],
    passages: &[Passage],
    sure: f64,
) -> Result<Vec<Judged>, ModelError> {
    let (questions, evidence) = (Questions::new(model), Evidence::new(passages));
    let bench = Bench {
        questions: &questions,
        evidence: &evidence,
        sure,
    };
    questions.answer(
        claims
            .iter()
            .map(|own| Box::pin(bench.weigh(own)))
            .collect(),
    )
}

struct Bench<'a> {
    questions: &'a Questions<'a>,
    evidence: &'a Evidence<'a>,
    sure: f64,
}

impl Bench<'_> {
    async fn weigh(&self, submission: &Submission) -> Judged {
        let claim = &submission.claim;
        if idle::states_nothing(claim) {
            return unheard(None);
        }
        let (tied, mut findings) = (tie_out(claim, self.evidence.passages, &[]), Vec::new());
        for statement in &Statement::all_of(claim) {
            match self.find(submission, &tied, statement).await {
                Ok(finding) => findings.push(finding),
                Err(obstacle) => return unheard(Some(obstacle)),
            }
        }
        self.conclude(findings)
    }

    async fn find(
        &self,
        Submission { claim, cites }: &Submission,
        tied: &Tied<'_>,
        statement: &Statement<'_>,
    ) -> Result<Finding, Obstacle> {
        let units = &self.evidence.units;
        let mut finding = self.hear(claim, tied, statement, &|_| true).await?;
        let pages = Vec::from_iter(finding.grounds.iter().map(|&at| units[at].passage));
        // Anyone can put up a page. A source that the caller gave or the text cites is vouched for.
        if finding.standing == Standing::Sure
            && !cites
            && pages.iter().all(|own| !own.setting.supplied)
        {
            let is_other = |at: usize| {
                pages
                    .iter()
                    .all(|own| own.origin.url != units[at].passage.origin.url)
            };
            match self.hear(claim, tied, statement, &is_other).await {
                Ok(second) if second.standing == Standing::Sure => {
                    finding.grounds.extend(second.grounds)
                }
                _ => finding.standing = Standing::OnOnePage,
            }
        }
        Ok(finding)
    }

    async fn hear(
        &self,
        claim: &Claim,
        tied: &Tied<'_>,
        statement: &Statement<'_>,
        may_serve: &dyn Fn(usize) -> bool,
    ) -> Result<Finding, Obstacle> {
        let ids = tied
            .found
            .ties
            .iter()
            .filter(|own| own.status.holds())
            .flat_map(|own| tied.ids(&own.evidence));
        let grounds = Vec::from_iter(ids.filter_map(|own| self.evidence.find(&own)));
        let may_serve_all = !grounds.is_empty() && grounds.iter().all(|&at| may_serve(at));
        let proved = tied
            .found
            .proved
            .clone()
            .filter(|_| may_serve_all)
            .map(|own| claim.text[own].to_owned());
        let hearing = Hearing::open(
            self.questions,
            self.evidence,
            (claim, statement),
            proved,
            may_serve,
        )?;
        match tied.found.is_proof && may_serve_all {
            true => Ok(Finding::proved(&hearing, grounds).await),
            false => Finding::of(&hearing, self.sure).await,
        }
    }

    fn conclude(&self, findings: Vec<Finding>) -> Judged {
        let Some(standing) = findings.iter().map(|own| own.standing).min() else {
            return unheard(None);
        };
        let signs = Vec::from_iter(findings.iter().filter_map(|own| own.signs));
        let worst = signs.iter().map(Signs::probability).fold(1.0, f64::min);
        let is_by_code = signs.is_empty();
        let (verdict, basis) = match standing {
            Standing::Sure if is_by_code => (Verdict::True, Basis::Code),
            Standing::Sure => (Verdict::True, Basis::Model),
            Standing::Likely | Standing::OnOnePage => (Verdict::Inconclusive, Basis::Leaning),
            Standing::Contradicted => (Verdict::False, Basis::Model),
            _ => (Verdict::Inconclusive, Basis::Model),
        };
        let mut judgement = Judgement {
            verdict,
            basis,
            ..inconclusive(summary(standing))
        };
        judgement.confidence = Confidence::rounded(match standing >= Standing::OnOnePage {
            true => worst.min(0.99),
            false => (1.0 - worst).max(0.5),
        });
        for finding in findings {
            if standing >= Standing::OnOnePage
                || standing == Standing::Disputed && finding.standing == standing
            {
                judgement
                    .supporting
                    .extend(self.evidence.ids(&finding.grounds));
            }
            judgement
                .refuting
                .extend(self.evidence.ids(&finding.against));
            judgement.problems.extend(finding.problems);
        }
        Judged {
            judgement,
            doubt: None,
            signs,
        }
    }
}

fn summary(standing: Standing) -> &'static str {
    match standing {
        Standing::Sure => "The quoted evidence states it.",
        Standing::Likely => {
            "The closest sentences may say so, and the judge is not sure. Read them."
        }
        Standing::OfAnotherSection => {
            "The source says so, but under another heading than the draft does."
        }
        Standing::Limited => "The source says so only on a condition, or of some cases.",
        Standing::OnOnePage => "One page that a search found says so, and no second one does.",
        Standing::Unconfirmed => {
            "The closest sentences do not confirm all of it. That does not show that it is false."
        }
        Standing::Unasserted(Stance::Reported) => {
            "The source reports that this was said, and does not say that it is so."
        }
        Standing::Unasserted(Stance::Supposed) => {
            "The source only supposes or proposes it, or makes it depend on something."
        }
        Standing::Unasserted(Stance::Asked) => "The source only asks whether it is so.",
        Standing::Unasserted(Stance::Denied(_)) => {
            "The source has these words, and goes on to deny them."
        }
        Standing::Disputed => "One sentence states it, and another says otherwise.",
        Standing::Contradicted => "The quoted evidence says otherwise.",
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
        basis: Basis::Model,
    }
}
