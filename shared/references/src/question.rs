//! What is asked of the indexes, and what they answer. Equal questions are asked once.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tribunal_text::document::Document;

use crate::record::Record;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Index {
    OpenAlex,
    Crossref,
    Registry,
    Dblp,
    Arxiv,
    EuropePmc,
    OpenLibrary,
    CourtListener,
    Govinfo,
    Ecfr,
    Legislation,
    Wayback,
    /// Whichever site a link names.
    Web,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    pub index: Index,
    pub subject: Subject,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Subject {
    /// In lower case.
    Doi(String),
    IsRegistered(String),
    Arxiv(String),
    Pmid(String),
    Case(String),
    /// A case's name.
    Parties(String),
    Isbn(String),
    /// A statute's citation.
    Provision(String),
    /// A reference as it is written.
    Entry(String),
    /// Its words, in lower case.
    Title(String),
    /// By the index's own id for it.
    FullText(String),
    /// Unless its text is wanted, only its opening is kept.
    Page {
        url: String,
        wants_text: bool,
    },
}

/// A failure is held as its cause.
pub type Answer = Result<Reply, String>;
pub type Answers = HashMap<Question, Arc<Answer>>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// Empty when the index holds nothing of the kind.
    Records(Vec<Record>),
    Registered(bool),
    Page(Page),
    /// A name that does not resolve is not sure to be gone, since this machine may be offline.
    Gone {
        cause: String,
        is_sure: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub url: String,
    /// Empty when it answered with nothing that can be read.
    pub document: Arc<Document>,
    pub is_cut: bool,
}

impl Index {
    pub fn ask(self, subject: Subject) -> Question {
        let index = self;
        Question { index, subject }
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OpenAlex => "OpenAlex",
            Self::Crossref => "Crossref",
            Self::Registry => "doi.org",
            Self::Dblp => "DBLP",
            Self::Arxiv => "arXiv",
            Self::EuropePmc => "Europe PMC",
            Self::OpenLibrary => "Open Library",
            Self::CourtListener => "CourtListener",
            Self::Govinfo => "govinfo",
            Self::Ecfr => "eCFR",
            Self::Legislation => "legislation.gov.uk",
            Self::Wayback => "the Wayback Machine",
            Self::Web => "the link",
        })
    }
}
