//! The kinds of caveat, and how much each weighs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// From the least to the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    /// Says what code mended. It is the only kind that a cut for size may drop.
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
    Veto: Review,
    CriticalFinding: Review,
    SeatsDisagree: Review,
    /// A reason for review in a result that was made before caveats had codes.
    ReviewAsked: Review,
    RepeatsClaim: Grave,
    UnrelatedEvidence: Grave,
    SourceRetracted: Grave,
    ReferenceNotChecked: Grave,
    CitationNotRead: Grave,
    NoReferences: Grave,
    ShownInPart: Grave,
    CopySupplied: Grave,
    SourceFailed: Grave,
    SearchUnavailable: Grave,
    SmallJudge: Grave,
    NoClaims: Grave,
    OnlyDeclines: Grave,
    MixedBuilds: Grave,
    NotSaved: Grave,
    ReferencesNotLookedUp: Minor,
    CitationDropped: Minor,
    LinkRemoved: Minor,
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

/// Shows the code as results spell it, such as `figure_conflict`.
impl fmt::Display for CaveatCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
