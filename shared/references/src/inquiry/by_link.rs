//! Whether a link leads anywhere, and what the Wayback Machine kept of one that does not.

use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::Field;

use super::finding::Audited;
use super::known::{Due, Inquiry};
use crate::compare::difference;
use crate::question::{Index, Page, Question, Reply, Subject};
use crate::tokens::words;

/// Less text than this is a paywall's teaser, or a page that a script would have filled.
const SHORTEST_PAGE: usize = 500;
/// A longer page that has a wall's words is more likely about such walls.
const LONGEST_WALL: usize = 6_000;
const BOT_WALLS: [&str; 16] = [
    "not a bot",
    "not a robot",
    "are you a robot",
    "you are human",
    "you are a human",
    "checking your browser",
    "just a moment",
    "enable javascript",
    "javascript is disabled",
    "captcha",
    "unusual traffic",
    "access denied",
    "proof-of-work",
    "proof of work",
    "security verification",
    "security of your connection",
];
const PAYWALLS: [&str; 18] = [
    "subscribe to",
    "subscribe now",
    "subscribers only",
    "for subscribers",
    "a subscriber",
    "a subscription",
    "subscription content",
    "sign in to",
    "log in to",
    "to continue reading",
    "to keep reading",
    "read the full",
    "purchase access",
    "get access",
    "buy this article",
    "your institution",
    "free account",
    "free articles",
];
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
        let is_whole = length >= shortest && !page.is_cut && !has_any(page, &PAYWALLS);
        (self.wants_text && length > 0 && !has_any(page, &BOT_WALLS))
            .then_some((question, is_whole))
    }

    /// An invented title can stand beside a link to a real site.
    fn alive(&self, question: Question, page: &Page) -> Audited {
        if has_any(page, &BOT_WALLS) {
            return Audited::not_checked(
                "The link",
                "its site asks for proof that a person is reading",
            );
        }
        let (title, text) = (words(&self.cited.work.title), words(page.document.text()));
        let shown = title.iter().filter(|word| text.contains(word)).count();
        if (shown as f64) < TITLE_SHOWN * title.len() as f64 {
            let note = "The link answers, but the title that is cited was not seen on its page.";
            return Audited::new(ReferenceStatus::NotChecked, note);
        }
        Audited {
            compared: [Field::Title]
                .into_iter()
                .filter(|_| !title.is_empty())
                .chain([Field::Url])
                .collect(),
            url: Some(page.url.clone()),
            page: self.text_in(question, page, SHORTEST_PAGE),
            ..Audited::new(ReferenceStatus::Found, "The link answers.")
        }
    }
}

/// A page that was cut is a long one, or lacks its end in any case.
fn has_any(page: &Page, phrases: &[&str]) -> bool {
    let text = page.document.text();
    text.len() <= LONGEST_WALL && !page.is_cut && {
        let text = text.to_lowercase();
        phrases.iter().any(|own| text.contains(own))
    }
}
