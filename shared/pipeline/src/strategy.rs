//! The ways to verify a claim. A strategy is a row here and a paragraph of guidance.

use tribunal_core::evidence::search::SearchTool;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::task::{DEFAULT_STRATEGY, GROUNDING};

#[derive(Debug)]
pub struct Strategy {
    pub name: &'static str,
    /// With none, nothing is searched.
    pub tools: &'static [SearchTool],
    /// Tells the planner and the judge what counts as good evidence here.
    pub guidance: &'static str,
}

pub const ALL: &[Strategy] = &[
    Strategy {
        name: DEFAULT_STRATEGY,
        tools: &[SearchTool::Web, SearchTool::News],
        guidance: include_str!("../prompts/strategies/fact-check.md"),
    },
    Strategy {
        name: "legal",
        tools: &[SearchTool::Statutes, SearchTool::CaseLaw],
        guidance: include_str!("../prompts/strategies/legal.md"),
    },
    Strategy {
        name: "research",
        tools: &[SearchTool::Papers, SearchTool::Arxiv],
        guidance: include_str!("../prompts/strategies/research.md"),
    },
    Strategy {
        name: GROUNDING,
        tools: &[],
        guidance: include_str!("../prompts/strategies/grounding.md"),
    },
];

/// A review searches these.
pub const REVIEW_TOOLS: &[SearchTool] = &[
    SearchTool::Web,
    SearchTool::News,
    SearchTool::Statutes,
    SearchTool::Papers,
];

/// For the statements of a review's description. No caller can name it.
pub(crate) const CONCEPT: Strategy = Strategy {
    name: "concept",
    tools: REVIEW_TOOLS,
    guidance: include_str!("../prompts/strategies/concept.md"),
};

pub fn named(name: &str) -> Result<&'static Strategy, Refusal> {
    let spelling = name.trim().to_ascii_lowercase().replace('_', "-");
    let found = ALL.iter().find(|strategy| strategy.name == spelling);
    found.ok_or_else(|| {
        let name: String = name.chars().take(100).collect();
        let valid: Vec<&str> = ALL.iter().map(|strategy| strategy.name).collect();
        Refusal::new(
            RefusalCode::UnknownStrategy,
            format!(
                "Unknown strategy: {name}. Valid strategies: {}.",
                valid.join(", ")
            ),
        )
    })
}
