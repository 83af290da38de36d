//! Looks for the full text of a work that a claim cites.

use tribunal_core::evidence::search::{ReferenceKind, ReferenceStatus};

use super::finding::Audited;
use super::known::{Due, Inquiry};
use crate::question::{Index, Question, Reply, Subject};
use crate::record::Record;

/// Less text than this is a landing page, and no paper.
const SHORTEST_PAPER: usize = 3_000;

impl Inquiry<'_> {
    pub(super) fn with_text(&self, mut finding: Audited) -> Due<Audited> {
        let is_wanted = self.wants_text
            && self.cited.supplied.is_none()
            && !finding.is_another_work
            && finding.status != ReferenceStatus::Retracted;
        let Some(record) = finding.record.as_ref().filter(|_| is_wanted) else {
            return Ok(finding);
        };
        let mut found = None;
        for (question, shortest) in self.places(record)? {
            if let Some(Ok(Reply::Page(page))) = self.answer(question.clone())?
                && let Some(text) = self.text_in(question, page, shortest)
                && (text.1 || page.is_cut || record.summary.is_empty())
            {
                let is_enough = text.1 || page.is_cut;
                found = Some(text);
                if is_enough {
                    break;
                }
            }
        }
        finding.page = found;
        Ok(finding)
    }

    /// From the surest to the least sure, each with the length below which it is not the whole work.
    fn places(&self, record: &Record) -> Due<Vec<(Question, usize)>> {
        let cited = &self.cited.identifiers;
        let text = |index: Index, id: &str| {
            (!id.is_empty()).then(|| (index.ask(Subject::FullText(id.to_owned())), 1))
        };
        if cited
            .first()
            .is_some_and(|own| own.kind == ReferenceKind::CaseCitation)
        {
            return Ok(Vec::from_iter(text(Index::CourtListener, &record.text_id)));
        }
        let arxiv = cited
            .iter()
            .find(|own| own.kind == ReferenceKind::Arxiv)
            .map(|own| own.id.clone());
        let arxiv = arxiv
            .or(record.id_of(ReferenceKind::Arxiv))
            .unwrap_or_default();
        let doi = record
            .id_of(ReferenceKind::Doi)
            .filter(|_| record.text_id.is_empty());
        let heard =
            self.hear(doi.map(|doi| Index::EuropePmc.ask(Subject::Doi(doi.to_lowercase()))))?;
        let pmcid = &heard.records.first().map_or(record, |own| own.1).text_id;
        let page = |url: &str, shortest| {
            let subject = Subject::Page {
                url: url.to_owned(),
                wants_text: true,
            };
            (!url.is_empty()).then(|| (Index::Web.ask(subject), shortest))
        };
        // A reference's own link mostly leads to a landing page, however long that is.
        let link = self.cited.link.as_deref().unwrap_or_default();
        let own = page(
            link,
            if link.ends_with(".pdf") {
                SHORTEST_PAPER
            } else {
                usize::MAX
            },
        );
        let all = [
            text(Index::EuropePmc, pmcid),
            text(Index::Arxiv, &arxiv),
            page(&record.open_copy, SHORTEST_PAPER),
            own,
        ];
        Ok(all.into_iter().flatten().collect())
    }
}
