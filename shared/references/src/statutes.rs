//! Citations of statutes and regulations, and which service holds each.

use serde::{Deserialize, Serialize};

use tribunal_text::document::{Form, Work};

use crate::identifiers::span;
use crate::pattern::Pattern;
use crate::question::Index;
use crate::tokens::Tokens;
use crate::{pattern, sketch};

/// Captures the title, the section, and the part that the section is in.
pub static CFR: Pattern = pattern!(
    r"(?i)\b([0-9]{1,2})\s*C\.?F\.?R\.?\s*(?:§+|section|sec\.)?\s*(([0-9]+)\.[0-9]+[a-z]?(?:-[0-9]+)?)"
);
/// Captures the title and the section.
pub static US_CODE: Pattern = pattern!(
    r"(?i)\b([0-9]{1,2})\s*U\.?\s?S\.?\s?C(?:ode|\.?A)?\.?\s*(?:§+|section|sec\.)?\s*([0-9]+[a-z]*(?:-[0-9]+)?)"
);
/// An entry that begins with an Act's short title.
static ACT: Pattern = pattern!(
    r"^(?:The )?([A-Z][A-Za-z'’-]* (?:(?:\(?[A-Z][A-Za-z'’,-]*\)?|of|and|at|etc\.?) )*(?:Act|Regulations|Order) [0-9]{4})\b"
);
/// Law that no service here holds.
static OTHER_LAW: Pattern = pattern!(
    r"§|\bPub\. ?L\.|\b[0-9]+ Stat\. [0-9]|\bFed\. ?Reg\.|^(?:Council )?(?:Regulation|Directive) \(?(?:E[UC]|[0-9])|\bOJ [LC] ?[0-9]|\bAct of [0-9]{4}, "
);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provision {
    pub index: Index,
    /// As that service's pages are titled.
    pub citation: String,
}

pub(crate) fn provision(text: &str) -> Option<Provision> {
    let of = |index, citation| Provision { index, citation };
    let has = |words: &[&str]| words.iter().any(|own| text.contains(own));
    let code = has(&["U.S.C", "USC", "U. S. C", "U.S. Code"]).then(|| US_CODE.first(text));
    let rules = has(&["CFR", "C.F.R"]).then(|| CFR.first(text));
    let act = has(&["Act ", "Regulations ", "Order "]).then(|| ACT.first(text));
    (code
        .flatten()
        .map(|own| of(Index::Govinfo, format!("{} U.S.C. § {}", &own[1], &own[2]))))
    .or(rules
        .flatten()
        .map(|own| of(Index::Ecfr, format!("{} CFR § {}", &own[1], &own[2]))))
    .or(act
        .flatten()
        .map(|own| of(Index::Legislation, own[1].to_owned())))
}

pub(crate) fn is_law(text: &str, work: &Work) -> bool {
    let found = OTHER_LAW.first(text);
    found.is_some_and(|own| span(&own, 0).start == 0 || could_be_law(text, work))
}

/// A paper may be about a statute, and a book have sections.
pub(crate) fn could_be_law(text: &str, work: &Work) -> bool {
    let is_paper = text.contains(['“', '"', '‘']) || sketch::is_placed(&Tokens::new(&work.venue));
    let is_named = |name: &String| !name.contains([',', '.']);
    work.form == Form::Law
        || work.authors.iter().all(is_named)
            && (work.authors.is_empty() || !is_paper && work.form != Form::Book)
}
