//! What a sentence says each of its figures is: of what, for when, and worked out how.

mod clauses;
mod question;
mod role;
mod stretch;
mod subject;
mod tokens;

pub(crate) use self::clauses::{Sentence, read};
pub(crate) use self::question::asked;
pub(crate) use self::role::PLANS;
pub(crate) use self::stretch::{periods_of, words_of};
pub(crate) use self::subject::{MOST_WORDS, Mention, Pivot, Role, Subject, Word, rates_differ};
pub(crate) use self::tokens::{Kind, Token, tokens};
