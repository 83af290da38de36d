//! Chooses a request's extras, and tells which of them a server refused.

use crate::caching;
use crate::cause::Cause;
use crate::extras::{Options, Refused};
use crate::lineage::{self, Lineage};
use crate::prompt::Prompt;
use crate::provider::{MISTRAL, OPENROUTER, Wire};
use crate::route::Route;
use crate::target::Target;

impl Options {
    pub fn new(route: &Route, prompt: &Prompt, refused: Refused) -> Self {
        let target = &route.target;
        Self {
            declines_caching: !refused.cache_option && caching::must_be_declined(target),
            marks_instructions: !refused.sharing && target.provider.wire == Wire::Anthropic,
            sharing: caching::sharing(route, prompt, refused),
            asks_low_effort: prompt.is_light && !refused.effort && gains_by_low_effort(target),
        }
    }

    /// Those of these options that a request is worth making again without, after this rejection.
    pub fn blamed_for(&self, cause: Cause) -> Option<Refused> {
        let is_shared = self.sharing.is_some();
        let blamed = Refused {
            cache_option: cause == Cause::CacheOptionUnsupported && self.declines_caching,
            // Routers and gateways often reject a request without saying for what.
            sharing: cause == Cause::Rejected && is_shared
                || cause == Cause::SharingUnsupported && (is_shared || self.marks_instructions),
            effort: matches!(cause, Cause::Rejected | Cause::EffortUnsupported)
                && self.asks_low_effort,
        };
        (blamed != Refused::default()).then_some(blamed)
    }
}

/// Whether the model takes a low effort, and would otherwise reason more. Some reason less than
/// that by default, and asking would turn their reasoning up.
fn gains_by_low_effort(target: &Target) -> bool {
    let (provider, name) = (target.provider, lineage::name(target));
    let is_router = *provider == OPENROUTER;
    let is_among = |words: &[&str]| name.split(['-', ':']).any(|word| words.contains(&word));
    match (provider.wire, Lineage::of(&name)) {
        (Wire::Compatible, Lineage::Gpt(generation)) => {
            (generation == (5, 0) || generation >= (5, 5)) && !is_among(&["pro", "chat"])
        }
        (Wire::Compatible, Lineage::OSeries) => !is_among(&["pro", "o1"]),
        (Wire::Compatible | Wire::Bedrock, Lineage::GptOss) => true,
        (Wire::Anthropic | Wire::Bedrock, Lineage::Claude(generation)) => generation >= (4, 6),
        (_, Lineage::Claude((5.., _))) => is_router,
        (wire, Lineage::Gemini((3.., _))) => {
            (wire == Wire::Gemini || is_router) && !is_among(&["lite"])
        }
        _ => *provider == MISTRAL && name == "mistral-large-latest",
    }
}
