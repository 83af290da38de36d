//! The kinds of caveat, and how much each weighs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// From the least to the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    /// Says what code mended or left aside, which weakens no verdict. Only these may be cut for size.
    Minor,
    /// The result may be weaker than it looks.
    Grave,
    /// A person has to look, so the result cannot pass.
    Review,
}

/// One table gives the enum, its list and its gravities, so that they cannot drift apart.
macro_rules! codes {
    ($($(#[$attribute:meta])* $code:ident: $gravity:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum CaveatCode {
            $($(#[$attribute])* $code,)*
        }

        impl CaveatCode {
            pub const ALL: &[Self] = &[$(Self::$code,)*];

            pub fn gravity(self) -> Gravity {
                match self {
                    $(Self::$code => Gravity::$gravity,)*
                }
            }
        }
    };
}

codes! {
    StageFailed: Review,
    Cancelled: Review,
    FollowUpFailed: Review,
    ConflictingEvidence: Review,
    RefutationDropped: Review,
    FigureConflict: Review,
    OwnSentenceCited: Review,
    RepeatsClaim: Review,
    UnrelatedEvidence: Review,
    CopySupplied: Review,
    CitationNotRead: Review,
    RetractionNotChecked: Review,
    ReferenceRetracted: Review,
    ReferenceNotFound: Review,
    ReferenceDiffers: Review,
    ReferenceConcern: Review,
    LinkDead: Review,
    ReferencesUnlisted: Review,
    ClaimsUnchecked: Review,
    PartUnread: Review,
    EvidenceUnread: Review,
    OtherLanguage: Review,
    SeatsWithoutEvidence: Review,
    FactContradicted: Review,
    Veto: Review,
    CriticalFinding: Review,
    SeatsDisagree: Review,
    /// A reason for review in a result that was made before caveats had codes.
    ReviewAsked: Review,
    OtherLanguageCited: Grave,
    SourceRetracted: Grave,
    ReferenceNotChecked: Grave,
    NoReferences: Grave,
    SourceFailed: Grave,
    SearchUnavailable: Grave,
    SmallJudge: Grave,
    FactsUnconfirmed: Grave,
    NoClaims: Grave,
    OnlyDeclines: Grave,
    MixedBuilds: Grave,
    NotSaved: Grave,
    ShownInPart: Minor,
    ReferencesNotLookedUp: Minor,
    CitationDropped: Minor,
    LinkRemoved: Minor,
    /// Only in stored results, whose claims a model drew.
    OwnWordsJudged: Minor,
    CopyLeftOut: Minor,
    ContentLeftOut: Minor,
    DomainExcluded: Minor,
    PlanningFailed: Minor,
    SearchLimited: Minor,
    ServerBusy: Minor,
    /// A warning from before caveats had codes, or a code of a later version.
    #[serde(other)]
    Other: Grave,
}

impl CaveatCode {
    /// Whether it speaks of references, and not of what the text says.
    pub fn is_about_references(self) -> bool {
        matches!(
            self,
            Self::ReferenceRetracted
                | Self::ReferenceNotFound
                | Self::ReferenceDiffers
                | Self::ReferenceConcern
                | Self::ReferenceNotChecked
                | Self::RetractionNotChecked
                | Self::LinkDead
                | Self::ReferencesUnlisted
        )
    }
}

/// Shows the code as results spell it, such as `figure_conflict`.
impl fmt::Display for CaveatCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
