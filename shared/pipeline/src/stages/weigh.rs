//! Puts one call's claims to the built-in judge.

use serde_json::json;
use tokio::time::timeout_at;
use tribunal_core::claim::case::Matter;
use tribunal_core::run::build;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_models::builtin;

use super::context::StageContext;
use crate::builtin::{Submission, Weighed};
use crate::minutes::{Minutes, Panel};
use crate::reuse;
use crate::slot::Heard;
use crate::unfinished::Halt;

impl StageContext<'_> {
    pub(super) async fn weigh(
        &self,
        minutes: &Minutes,
        panel: &Panel,
        model: &str,
    ) -> Result<(StageRecord, Vec<Heard>), Halt> {
        let passages = minutes.sitting.file(panel.matters[0]).shared_passages();
        let submission = |own: &Matter| Submission {
            claim: minutes.sitting.file(*own).claim().clone(),
            cites: !minutes.entries[own.case].cites.is_empty(),
        };
        let claims = Vec::from_iter(panel.matters.iter().map(submission));
        // Its rules are code, so the build stands for its prompt.
        let setup = (
            model,
            self.services.settings().get("TRIBUNAL_BUILTIN_DIR"),
            build::current().short(),
        );
        let shown = passages.iter().map(|own| {
            (
                own.number,
                &own.origin.title,
                &own.origin.url,
                &own.sentences,
                &own.setting,
            )
        });
        let shown = reuse::key(&(setup, Vec::from_iter(shown)));
        let keys = Vec::from_iter(claims.iter().map(|own| reuse::key(&(&shown, own))));
        let earlier = Vec::from_iter(keys.iter().map(|key| self.earlier().get::<Weighed>(key)));
        let due = claims
            .into_iter()
            .zip(&earlier)
            .filter(|own| own.1.is_none());
        let due = Vec::from_iter(due.map(|own| own.0));
        let mut record = StageRecord {
            provider: Some(builtin::PROVIDER.to_owned()),
            model: Some(model.to_owned()),
            attempts: (!due.is_empty()).into(),
            reused: due.is_empty(),
            estimated_cost_usd: Some(0.0),
            ..StageRecord::new(Stage::Judge)
        };
        let weighing = async {
            match self.services.builtin() {
                None => Err(Failure::no_outcome(Stage::Judge)),
                Some(_) if due.is_empty() => Ok(Vec::new()),
                Some(judge) => judge.weigh(model, due, passages).await,
            }
        };
        let outcome = timeout_at(self.deadline, weighing)
            .await
            .unwrap_or_else(|_| Err(too_slow()));
        record.error = outcome.as_ref().err().cloned();
        let (mut fresh, mut heard) = (outcome.into_iter().flatten(), Vec::new());
        for (key, earlier) in keys.into_iter().zip(earlier) {
            let Some(weighed) = earlier.or_else(|| fresh.next()) else {
                heard.push(Heard::new(None, &record, None));
                continue;
            };
            self.keep(key, json!(weighed)).await?;
            record.model = Some(weighed.model);
            heard.push(Heard::new(Some(weighed.judgement), &record, weighed.doubt));
        }
        Ok((record, heard))
    }
}

fn too_slow() -> Failure {
    Failure::new(
        FailureCode::ProviderTimeout,
        "The built-in judge did not finish in time.",
        "Try again: its model may still have been downloading. TRIBUNAL_STAGE_TIMEOUT allows longer.",
    )
}
