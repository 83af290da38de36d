//! Each doubt that code can raise, with its words.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::code::CaveatCode;
use super::shown::Caveat;
use crate::evidence::search_limit::SearchLimit;
use crate::review::Seat;
use crate::run::failure::Failure;
use tribunal_text::document::Omission;
use tribunal_text::wording::{listed, listed_briefly};

/// Text in a doubt is Tribunal's own, or a figure, an identifier or a file's name. It is never a model's prose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    ClaimNotChecked,
    DocumentNotRead,
    Cancelled,
    SeatsFailed(Vec<Seat>),
    FollowUpFailed(Failure),

    BothSidesCited,
    RefutationDropped,
    /// The judge named a refutation by an id that was not shown.
    RefutationUnplaced,
    FigureConflict {
        claimed: String,
        cited: String,
    },
    FigureOverruled {
        claimed: String,
    },
    SourcesDisagree {
        claimed: String,
        other: String,
    },
    OwnSentenceCited,
    RepeatsClaim,
    UnrelatedEvidence,
    OtherLanguageCited,
    UnknownSentencesCited(Speaker, usize),
    RetractedPaperCited(Speaker, usize),
    LinksRemoved(Speaker, usize),

    /// Whether the model is the one that the calibration was fitted to.
    SmallJudge {
        is_measured: bool,
    },
    OtherLanguage,

    /// Each of these seven holds the look-up's note, or the names of the references.
    ReferenceDiffers(String),
    ReferenceConcern(String),
    LinkDead(String),
    ReferenceRetracted(String),
    ReferenceNotFound(String),
    ReferenceNotChecked(String),
    RetractionNotChecked(String),
    /// Because the caller said so.
    ReferencesNotLookedUp,
    /// Because the caller gave evidence, and did not ask for it.
    LookUpNotAskedFor,
    /// With how many were past the limit.
    ReferencesUnlisted(usize),
    NoReferences,
    CitationNotRead {
        reference: String,
        cause: String,
    },
    /// With the source's id.
    SourceRetracted(String),

    ShownInPart,
    /// The key allows too few tokens a minute for the passages that had been chosen.
    NarrowedForKey {
        reader: Speaker,
        shown: usize,
        chosen: usize,
    },
    /// With the names of the files.
    CopySupplied(Vec<String>),
    CopyNotRead(Vec<String>),
    CopyLeftOut,
    DomainExcluded,
    /// With the search service's name.
    SourceFailed(String),
    SearchUnavailable(Failure),
    NoSourceEnabled,
    KeylessSourcesOnly,
    SearchLimited(SearchLimit),
    PlanningFailed,
    RephrasingFailed,

    /// Files that were not read, or not whole, for one cause.
    EvidenceUnread {
        names: Vec<String>,
        cause: String,
    },
    /// With the names of the files.
    ContentLeftOut(Omission, Vec<String>),
    /// With the cause.
    DraftUnread(String),
    NoClaims,
    OnlyDeclines,
    ClaimsUnchecked {
        taken_up: usize,
        found: usize,
    },
    DailyCapReached,

    FactsNotChecked,
    FactContradicted,
    /// With their count.
    FactsUnconfirmed(usize),
    SeatsWithoutEvidence(Lack),
    Veto,
    /// With the finding's id.
    CriticalFinding(String),
    SeatsDisagree(String),

    MixedBuilds(Vec<String>),
    /// With the cause.
    NotSaved(String),
    ServerBusy,
}

/// Whose reply was mended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    Judge,
    Seat(Seat),
}

/// Why there was no evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lack {
    NothingRelevant,
    NowhereToLook,
    SearchFailed,
    NotSentAgain,
}

impl Doubt {
    /// `claim` is the one that was being weighed. A doubt that holds for all alike is the run's.
    pub fn caveat(&self, claim: Option<usize>) -> Caveat {
        let is_of_run = matches!(
            self,
            Self::ShownInPart
                | Self::CopySupplied(_)
                | Self::CopyNotRead(_)
                | Self::DomainExcluded
                | Self::NoSourceEnabled
                | Self::EvidenceUnread { .. }
                | Self::ContentLeftOut(..)
        );
        Caveat {
            id: None,
            code: self.code(),
            message: self.to_string(),
            claim: claim.filter(|_| !is_of_run),
            decision: None,
        }
    }

    pub fn code(&self) -> CaveatCode {
        use CaveatCode as Code;
        match self {
            Self::ClaimNotChecked
            | Self::DocumentNotRead
            | Self::FactsNotChecked
            | Self::SeatsFailed(_) => Code::StageFailed,
            Self::FollowUpFailed(_) => Code::FollowUpFailed,
            Self::BothSidesCited => Code::ConflictingEvidence,
            Self::RefutationDropped | Self::RefutationUnplaced => Code::RefutationDropped,
            Self::FigureConflict { .. }
            | Self::FigureOverruled { .. }
            | Self::SourcesDisagree { .. } => Code::FigureConflict,
            Self::OwnSentenceCited => Code::OwnSentenceCited,
            Self::SmallJudge { .. } => Code::SmallJudge,
            Self::OtherLanguage => Code::OtherLanguage,
            Self::RepeatsClaim => Code::RepeatsClaim,
            Self::UnrelatedEvidence => Code::UnrelatedEvidence,
            Self::OtherLanguageCited => Code::OtherLanguageCited,
            Self::UnknownSentencesCited(..) | Self::RetractedPaperCited(..) => {
                Code::CitationDropped
            }
            Self::LinksRemoved(..) => Code::LinkRemoved,
            Self::ReferenceRetracted(_) => Code::ReferenceRetracted,
            Self::ReferenceNotFound(_) => Code::ReferenceNotFound,
            Self::ReferenceNotChecked(_) | Self::LookUpNotAskedFor => Code::ReferenceNotChecked,
            Self::RetractionNotChecked(_) => Code::RetractionNotChecked,
            Self::ReferenceDiffers(_) => Code::ReferenceDiffers,
            Self::ReferenceConcern(_) => Code::ReferenceConcern,
            Self::LinkDead(_) => Code::LinkDead,
            Self::ReferencesNotLookedUp => Code::ReferencesNotLookedUp,
            Self::ReferencesUnlisted(_) => Code::ReferencesUnlisted,
            Self::NoReferences => Code::NoReferences,
            Self::CitationNotRead { .. } => Code::CitationNotRead,
            Self::SourceRetracted(_) => Code::SourceRetracted,
            Self::ShownInPart | Self::NarrowedForKey { .. } => Code::ShownInPart,
            Self::CopySupplied(_) => Code::CopySupplied,
            Self::CopyLeftOut | Self::CopyNotRead(_) => Code::CopyLeftOut,
            Self::DomainExcluded => Code::DomainExcluded,
            Self::SourceFailed(_) => Code::SourceFailed,
            Self::SearchUnavailable(_) | Self::NoSourceEnabled => Code::SearchUnavailable,
            Self::KeylessSourcesOnly | Self::SearchLimited(_) => Code::SearchLimited,
            Self::PlanningFailed | Self::RephrasingFailed => Code::PlanningFailed,
            Self::DraftUnread(_) => Code::PartUnread,
            Self::EvidenceUnread { .. } => Code::EvidenceUnread,
            Self::ContentLeftOut(..) => Code::ContentLeftOut,
            Self::NoClaims => Code::NoClaims,
            Self::Cancelled => Code::Cancelled,
            Self::OnlyDeclines => Code::OnlyDeclines,
            Self::ClaimsUnchecked { .. } | Self::DailyCapReached => Code::ClaimsUnchecked,

            Self::SeatsWithoutEvidence(_) => Code::SeatsWithoutEvidence,
            Self::FactContradicted => Code::FactContradicted,
            Self::FactsUnconfirmed(_) => Code::FactsUnconfirmed,
            Self::Veto => Code::Veto,
            Self::CriticalFinding(_) => Code::CriticalFinding,
            Self::SeatsDisagree(_) => Code::SeatsDisagree,
            Self::MixedBuilds(_) => Code::MixedBuilds,
            Self::NotSaved(_) => Code::NotSaved,
            Self::ServerBusy => Code::ServerBusy,
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Cow<str> = match self {
            Self::ClaimNotChecked => "The claim was not checked, because a stage failed.".into(),
            Self::DocumentNotRead => "The document was not read, so none of its claims was checked.".into(),
            Self::SeatsFailed(seats) => format!(
                "The analysis is incomplete: no valid reply came from {}.",
                listed(seats)
            ).into(),
            Self::FollowUpFailed(failure) => format!(
                "The judge asked for more evidence, and that round failed, so its earlier ruling \
                 stands. {}",
                failure.message
            ).into(),
            Self::BothSidesCited => "The judge cited evidence on both sides.".into(),
            Self::RefutationDropped => {
                "The judge cited a refutation in an earlier round, and left it out of its last \
                 ruling. It is still among the evidence.".into()
            }
            Self::RefutationUnplaced => {
                "The judge saw a sentence against the claim, and did not name one that it was \
                 shown. Read the sources before you rely on it.".into()
            }
            Self::FigureConflict { claimed, cited } => {
                format!("The claim has {claimed}, but the sentences cited for it have {cited}.").into()
            }
            Self::FigureOverruled { claimed } => {
                format!("The judge accepted “{claimed}”, but the sources give something else.").into()
            }
            Self::SourcesDisagree { claimed, other } => {
                format!("One source bears out {claimed}, but {} gives another value. Both are quoted.", tribunal_text::wording::brief(other)).into()
            }
            Self::OwnSentenceCited => {
                "All that was cited is the document's own sentence, found on the web. That page \
                 may be the document itself: exclude its site and try again.".into()
            }
            Self::RepeatsClaim => {
                "All that was cited is the claim itself, word for word, found by a search. If the \
                 claim came from that page, it is not verified: exclude its site and try again.".into()
            }
            Self::OtherLanguageCited => {
                "What was cited is in another language than the claim, so code could compare only \
                 their figures.".into()
            }
            Self::UnrelatedEvidence => {
                "No sentence cited for the verdict shares a word with the claim. The judge may have \
                 cited the wrong one, so read them before you rely on it.".into()
            }
            Self::SmallJudge { is_measured } => format!(
                "The built-in judge is a small model that reads English only, and weighs just the \
                 few sentences that match a claim best. {}",
                match is_measured {
                    true => "It passes only what it is sure of, and is still wrong now and then.",
                    false => "Its confidence was not measured for this model.",
                }
            ).into(),
            Self::OtherLanguage => {
                "The claim or its evidence does not seem to be in English, which is all that the \
                 built-in judge reads. Use a chat model for it.".into()
            }
            Self::UnknownSentencesCited(who, count) => {
                format!("{who} cited sentences that were not retrieved ({count} dropped).").into()
            }
            Self::RetractedPaperCited(who, count) => {
                format!("{who} cited a retracted paper ({count} dropped).").into()
            }
            Self::LinksRemoved(who, count) => {
                format!("{who} gave links that were not retrieved ({count} dropped).").into()
            }
            Self::ReferenceRetracted(words)
            | Self::ReferenceNotFound(words)
            | Self::ReferenceNotChecked(words)
            | Self::RetractionNotChecked(words)
            | Self::ReferenceDiffers(words)
            | Self::ReferenceConcern(words)
            | Self::LinkDead(words)
            | Self::SeatsDisagree(words) => words.into(),
            Self::ReferencesNotLookedUp => {
                "Search is off, so no reference was looked up, and only citations of your own \
                 files were judged.".into()
            }
            Self::LookUpNotAskedFor => {
                "The references were not looked up: with your own sources, nothing goes to an index \
                 unasked. Have them looked up (--look-up, or look_up: true), or pass without \
                 them (--no-search, or search: false).".into()
            }
            Self::ReferencesUnlisted(count) => {
                format!("{count} references are past the limit, and were not checked. Split the text.").into()
            }
            Self::NoReferences => "No reference was identified. That does not show that there is none.".into(),
            Self::CitationNotRead { reference, cause } => {
                format!("Whether {reference} supports this is not known: {cause}.").into()
            }
            Self::SourceRetracted(id) => {
                format!("The source {id} is retracted, and counts as no evidence.").into()
            }
            Self::ShownInPart => {
                "Your documents are too long to show whole, so the model saw only the passages \
                 that match best.".into()
            }
            Self::NarrowedForKey { reader, shown, chosen } => format!(
                "{reader} saw only the {shown} of {chosen} passages that match best, since its \
                 key allows too few tokens a minute for them all."
            ).into(),
            Self::CopySupplied(names) => format!(
                "The text largely repeats {}, and a copy of a text cannot confirm it. Take other \
                 versions of it out of the evidence. If this is truly its source, use the strategy \
                 grounding.",
                listed_briefly(names)
            ).into(),
            Self::CopyNotRead(names) => format!("Not used, as a copy of the text: {}.", listed_briefly(names)).into(),
            Self::CopyLeftOut => "A source only repeats the text being verified, so it was not used.".into(),
            Self::DomainExcluded => "Documents from excluded domains were left out.".into(),
            Self::SourceFailed(name) => {
                format!("The source {name} failed, so evidence may be missing.").into()
            }
            Self::SearchUnavailable(failure) => (&failure.message).into(),
            Self::NoSourceEnabled => "No search source is enabled for this kind of question.".into(),
            Self::KeylessSourcesOnly => {
                "Only keyless sources were searched, because this server's daily allowance for its \
                 own search keys is used up or could not be counted.".into()
            }
            Self::SearchLimited(limit) => limit.to_string().into(),
            Self::PlanningFailed => "Planning the search failed, so the text's own words were searched.".into(),
            Self::RephrasingFailed => {
                "Rephrasing the claim failed, so your documents were searched by its own words alone.".into()
            }
            Self::EvidenceUnread { names, cause } => {
                format!("Evidence in {} was not read: {cause}.", listed_briefly(names)).into()
            }
            Self::ContentLeftOut(omission, names) => {
                format!("Left out of {}: {omission}.", listed_briefly(names)).into()
            }
            Self::DraftUnread(cause) => format!("Part of the document was not read: {cause}.").into(),
            Self::Cancelled => "The run was cancelled. This is what had finished; calls that were under way are not in its cost.".into(),
            Self::OnlyDeclines => "The text only declines to answer. It states nothing that could be confirmed.".into(),
            Self::NoClaims => "No sentence was found to make a claim, so nothing was confirmed.".into(),
            Self::ClaimsUnchecked { taken_up, found } => format!(
                "Only {taken_up} of the {found} sentences to check were taken up. A check that is \
                 given this result as the earlier one (--since) goes on from here."
            ).into(),
            Self::DailyCapReached => "The daily cap on the operator's keys did not allow every claim.".into(),
            Self::SeatsWithoutEvidence(lack) => format!("The seats had no evidence, because {lack}.").into(),
            Self::FactsNotChecked => "The analysis is incomplete: not all of the description's facts could be checked.".into(),
            Self::FactContradicted => "The description states something that is contradicted.".into(),
            Self::FactsUnconfirmed(count) => {
                format!("Statements of the description that no source confirms: {count}.").into()
            }
            Self::Veto => "Z vetoed the concept.".into(),
            Self::CriticalFinding(id) => format!("Finding {id} is critical.").into(),
            Self::MixedBuilds(builds) => format!(
                "This run was made by more than one build ({}), so the server was being updated or \
                 is only partly updated.",
                builds.join(", ")
            ).into(),
            Self::NotSaved(cause) => format!("Not saved to history: {cause}.").into(),
            Self::ServerBusy => {
                "This server could not hold another call open, so it answered at once. The run \
                 goes on. Pause for about ten seconds before calling get_result.".into()
            }
        };
        f.write_str(&words)
    }
}

impl fmt::Display for Speaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Judge => f.write_str("The judge"),
            Self::Seat(seat) => seat.fmt(f),
        }
    }
}

impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NothingRelevant => "nothing relevant was found",
            Self::NowhereToLook => "there was nowhere to search",
            Self::SearchFailed => "the search failed",
            Self::NotSentAgain => "the earlier review's sources were not sent again",
        })
    }
}
