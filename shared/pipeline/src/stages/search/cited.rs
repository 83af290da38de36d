//! The sources that a claim's own sentence cites.

use std::collections::BTreeSet;

use tribunal_core::claim::case::{Extent, Found, Gathered, Shown};
use tribunal_core::evidence::Exhibit;
use tribunal_core::limits::CITATIONS_A_CLAIM;
use tribunal_core::result::caveat::Doubt;
use tribunal_sources::cited_text;
use tribunal_store::StoreError;

use super::brief::Brief;
use super::choice::choose;
use crate::look_up_log::LookUpLog;
use crate::open_run::OpenRun;
use crate::stages::context::StageContext;

impl StageContext<'_> {
    /// What was fetched for their citations is evidence for the claims too, in the first round.
    pub(super) async fn with_cited(
        &self,
        mut brief: Brief,
        cites: Vec<&[usize]>,
    ) -> Result<Brief, StoreError> {
        brief.look_up_log = self.docket.look_up_log().await?;
        let as_of = self
            .task()
            .verify_options()
            .and_then(|options| options.as_of);
        let is_in_time = |own: &Exhibit| {
            let published = own
                .origin
                .published
                .as_deref()
                .and_then(tribunal_text::date::PartialDate::parse);
            published
                .zip(as_of)
                .is_none_or(|(published, as_of)| !published.is_after(as_of))
        };
        let excluded = self
            .task()
            .verify_options()
            .map_or(&[][..], |options| &options.exclude_domains);
        let is_allowed = |own: &Exhibit| {
            !own.origin
                .url
                .as_deref()
                .is_some_and(|url| tribunal_text::scope::is_excluded(url, excluded))
        };
        if brief.first_question.is_some() {
            let read = cites
                .into_iter()
                .flat_map(|own| own.iter().take(CITATIONS_A_CLAIM));
            let cites = BTreeSet::from_iter(read).into_iter();
            let texts = cites
                .filter_map(|&position| fetched(&self.docket.run, &brief.look_up_log, position));
            brief.cited = texts.filter(is_in_time).filter(is_allowed).collect();
        }
        Ok(brief)
    }

    /// The passages of the reference at `position`, and of no other source.
    pub(super) async fn read_cited(
        &self,
        brief: Brief,
        position: usize,
    ) -> Result<Gathered, StoreError> {
        let look_up_log = self.docket.look_up_log().await?;
        let read = move |run: &OpenRun| {
            let own = supplied(run, &look_up_log, position);
            let source = own
                .clone()
                .or_else(|| fetched(run, &look_up_log, position))?;
            let mut choice = choose(&run.cited(position, &source), &brief, Vec::new());
            choice
                .passages
                .iter_mut()
                .for_each(|passage| passage.setting.supplied = own.is_some());
            let mut findings = Gathered::new(Found::Passages(Shown::new(choice.passages)?));
            findings.doubts = choice
                .doubts
                .into_iter()
                .filter(|doubt| *doubt == Doubt::ShownInPart)
                .collect();
            Some(findings)
        };
        let findings = self.off_thread(read).await;
        Ok(findings.unwrap_or_else(|| Gathered::new(Found::NowhereToLook)))
    }
}

fn supplied(run: &OpenRun, look_up_log: &LookUpLog, position: usize) -> Option<Exhibit> {
    let cited = run.drawn()?.bibliography.references.get(position)?;
    let is_usable = look_up_log
        .findings
        .get(&position)
        .is_none_or(|own| own.extent(cited) == Extent::Whole);
    let (at, _) = cited.supplied.as_ref().filter(|_| is_usable)?;
    run.supplied().exhibit_of(run.evidence().get(*at)?).cloned()
}

fn fetched(run: &OpenRun, look_up_log: &LookUpLog, position: usize) -> Option<Exhibit> {
    let cited = run.drawn()?.bibliography.references.get(position)?;
    let finding = look_up_log
        .findings
        .get(&position)
        .filter(|_| cited.supplied.is_none())?;
    let is_read = matches!(finding.extent(cited), Extent::Whole | Extent::Part);
    is_read.then(|| cited_text(cited, finding, &look_up_log.answers))?
}
