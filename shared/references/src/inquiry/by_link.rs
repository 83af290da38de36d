//! Whether a link leads anywhere, and what the Wayback Machine kept of one that does not.

use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::Field;

use super::finding::Audited;
use super::known::{Due, Inquiry};
use crate::compare::difference;
use crate::question::{Index, Page, Question, Reply, Subject};
use crate::words::words;

/// Less text than this is a paywall's teaser, or a page that a script would have filled.
const SHORTEST_PAGE: usize = 500;
const TITLE_SHOWN: f64 = 0.7;

impl Inquiry<'_> {
    pub(super) fn follow(&self, link: &str) -> Due<Audited> {
        let subject = Subject::Page {
            url: link.to_owned(),
            wants_text: self.wants_text,
        };
        let question = Index::Web.ask(subject.clone());
        let (cause, is_sure) = match self.answer(question.clone())? {
            Some(Ok(Reply::Page(page))) => return Ok(self.alive(question, page)),
            Some(Ok(Reply::Gone { cause, is_sure })) => (cause, *is_sure),
            Some(Err(cause)) => return Ok(Audited::not_checked("The link", cause)),
            _ => return Ok(Audited::not_checked("The link", "no source is enabled")),
        };
        let question = Index::Wayback.ask(subject);
        let dead = |status, more: &str| Audited {
            is_link_dead: true,
            ..Audited::new(
                status,
                format!("The link is dead: {cause}. {more}").trim_end(),
            )
        };
        Ok(match self.answer(question.clone())? {
            Some(Ok(Reply::Page(copy))) => Audited {
                differences: vec![difference(Field::Url, link, &copy.url)],
                url: Some(copy.url.clone()),
                page: self.text_in(question, copy, SHORTEST_PAGE),
                ..dead(ReferenceStatus::Differs, "The Wayback Machine has a copy.")
            },
            Some(Ok(_)) => dead(
                ReferenceStatus::NotFound,
                "The Wayback Machine has no copy.",
            ),
            _ if !is_sure => Audited::not_checked("The link", cause),
            Some(Err(why)) => dead(
                ReferenceStatus::NotFound,
                &format!("The Wayback Machine failed ({why})."),
            ),
            None => dead(ReferenceStatus::NotFound, ""),
        })
    }

    /// With whether it is long enough, and whole enough, for its silence to count.
    pub(super) fn text_in(
        &self,
        question: Question,
        page: &Page,
        shortest: usize,
    ) -> Option<(Question, bool)> {
        let length = page.document.text().len();
        (self.wants_text && length > 0).then_some((question, length >= shortest && !page.is_cut))
    }

    /// An invented title can stand beside a link to a real site.
    fn alive(&self, question: Question, page: &Page) -> Audited {
        let (title, text) = (words(&self.cited.work.title), words(page.document.text()));
        let shown = title.iter().filter(|word| text.contains(word)).count();
        if (shown as f64) < TITLE_SHOWN * title.len() as f64 {
            let note = "The link answers, but the title that is cited was not seen on its page.";
            return Audited::new(ReferenceStatus::NotChecked, note);
        }
        Audited {
            url: Some(page.url.clone()),
            page: self.text_in(question, page, SHORTEST_PAGE),
            ..Audited::new(ReferenceStatus::Found, "The link answers.")
        }
    }
}
