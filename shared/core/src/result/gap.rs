//! What a result left unchecked. Neither `passed` nor any gate speaks for it.

use std::fmt;

use super::caveat::CaveatCode;

/// Shows as a clause. The widest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// It could hold any claim and any reference.
    Text,
    Claims,
    /// It could contradict any claim.
    Evidence,
    References,
    /// Whether a cited source says what it is cited for.
    Citations,
}

impl Gap {
    pub(super) fn told_by(code: CaveatCode) -> Option<Self> {
        use CaveatCode as Code;
        Some(match code {
            Code::PartUnread => Self::Text,
            Code::ClaimsUnchecked | Code::NoClaims => Self::Claims,
            Code::EvidenceUnread => Self::Evidence,
            Code::ReferencesUnlisted | Code::RetractionNotChecked | Code::NoReferences => {
                Self::References
            }
            Code::CitationNotRead => Self::Citations,
            _ => return None,
        })
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "part of the text was not read",
            Self::Claims => "some claims were not checked",
            Self::Evidence => "some of the evidence was not read",
            Self::References => "some references were not checked",
            Self::Citations => "some cited sources were not read",
        })
    }
}
