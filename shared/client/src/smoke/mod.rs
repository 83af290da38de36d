//! Checks a deployment from outside, as its clients see it.

mod health;
mod inference;
mod plan;
mod report;
mod subject;
mod surface;

use tribunal_core::run::build::Build;

pub use self::plan::{Inference, Plan, Policy, expected_commit};
pub use self::report::{Assertion, Outcome, Report};
use self::subject::Subject;
use crate::client::{Client, Credentials};

pub async fn run(plan: &Plan) -> Report {
    let credentials = Credentials {
        access_key: plan.access_key.clone(),
        model_key: None,
    };
    let (health, client) = tokio::join!(
        surface::health(&plan.endpoint),
        Client::connect(&plan.endpoint, &credentials),
    );
    let subject = Subject {
        plan,
        health,
        client,
    };
    let mut report = Report::of(&plan.endpoint, subject.health.as_ref().ok());
    report.add("health", surface::is_healthy(&subject));
    match &plan.commit {
        Some(commit) => report.add("commit", surface::commit(&subject, Build::labelled(commit))),
        None => report.not_checked.push("commit"),
    }
    report.add("catalogue", surface::catalogue(&subject).await);
    report.add("containment", surface::containment(&subject).await);
    report.add("anonymous", surface::anonymous(&subject).await);
    // One after the other, since a new AWS account runs only ten functions at once.
    match plan.inference {
        Inference::None => report.not_checked.push("claim"),
        _ => report.add("claim", inference::claim(&subject).await),
    }
    match plan.inference {
        Inference::All => report.add("seats", inference::seats(&subject).await),
        _ => report.not_checked.push("seats"),
    }
    report
}
