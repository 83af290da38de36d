//! The run tools' arguments. Each doc comment on a field is what the calling model reads.

use schemars::JsonSchema;
use serde::Deserialize;
use tribunal_core::limits::{self, grouped};
use tribunal_core::refusal::Refusal;
use tribunal_core::result::{Decided, Detail};
use tribunal_core::task::parse_as_of;
use tribunal_core::task::{DEFAULT_STRATEGY, Depth, VerifyOptions};
use tribunal_models::CallerKey;
use tribunal_pipeline::{Consent, strategy};

use super::supply::{Given, Supply};
use crate::call::Call;
use crate::tools::arguments::comma_separated;
use crate::tools::schema::UNLISTED;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Verify {
    #[schemars(description = up_to("One self-contained claim", limits::CLAIM_CHARS))]
    pub claim_text: String,
    #[serde(flatten)]
    pub evidence: EvidenceOptions,
    #[serde(flatten)]
    pub again: Again,
    #[serde(flatten)]
    pub decided: Decisions,
    #[serde(flatten)]
    pub saving: Saving,
    #[serde(flatten)]
    pub run: RunOptions,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct VerifyDocument {
    #[schemars(description = up_to("The document", limits::DOCUMENT_CHARS))]
    pub text: Option<String>,
    /// A file, in place of text.
    pub document: Option<Given>,
    #[serde(default = "default_max_claims")]
    #[schemars(range(min = 1, max = limits::MAX_CLAIMS))]
    pub max_claims: usize,
    /// A file's text, at detail full.
    #[serde(default)]
    pub include_text: bool,
    #[schemars(description = UNLISTED)]
    #[serde(default)]
    pub include_layout: bool,
    #[serde(flatten)]
    pub evidence: EvidenceOptions,
    #[serde(flatten)]
    pub again: Again,
    #[serde(flatten)]
    pub decided: Decisions,
    #[serde(flatten)]
    pub saving: Saving,
    #[serde(flatten)]
    pub run: RunOptions,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct VerifyReferences {
    #[schemars(description = up_to("BibTeX, RIS, a list or a document", limits::BIBLIOGRAPHY_CHARS))]
    pub text: Option<String>,
    /// A file, in place of text.
    pub document: Option<Given>,
    /// The .bib files that it cites.
    #[serde(default)]
    pub documents: Vec<Given>,
    #[serde(flatten)]
    pub decided: Decisions,
    #[serde(flatten)]
    pub saving: Saving,
    #[serde(flatten)]
    pub collect: Collect,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct EvidenceOptions {
    /// What the text answers.
    pub question: Option<String>,
    // Not an enum, since an unknown strategy has an error of its own.
    #[serde(default = "default_strategy")]
    #[schemars(description = strategies())]
    strategy: String,
    /// quick: one model call. deep: also reads the top pages.
    #[serde(default)]
    depth: Depth,
    /// Your evidence.
    #[serde(default)]
    documents: Vec<Given>,
    /// Default: only without documents.
    search: Option<bool>,
    /// Sends just references to indexes.
    look_up: Option<bool>,
    /// YYYY-MM-DD. Ignores later evidence.
    as_of: Option<String>,
    /// Such as the claim's own site.
    #[serde(default)]
    exclude_domains: Vec<String>,
    /// Only estimates the cost.
    #[serde(default)]
    pub dry_run: bool,
    pub max_cost_usd: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Trinity {
    pub concept_name: String,
    #[schemars(description = up_to("What it does", limits::CONCEPT_TEXT_CHARS))]
    pub concept_description: Option<String>,
    /// Or a file.
    pub document: Option<Given>,
    #[serde(flatten)]
    pub framing: Framing,
    /// Your evidence.
    #[serde(default)]
    pub documents: Vec<Given>,
    #[serde(flatten)]
    pub again: Again,
    #[serde(flatten)]
    pub decided: Decisions,
    #[serde(flatten)]
    pub saving: Saving,
    #[serde(flatten)]
    pub run: RunOptions,
    pub max_cost_usd: Option<f64>,
    pub x_provider: Option<String>,
    pub x_api_key: Option<String>,
    pub z_provider: Option<String>,
    pub z_api_key: Option<String>,
    pub cs_provider: Option<String>,
    pub cs_api_key: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Consultation {
    #[serde(flatten)]
    pub subject: Subject,
    #[serde(flatten)]
    pub run: RunOptions,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Informed {
    #[serde(flatten)]
    pub consult: Consultation,
    /// An earlier analysis to weigh.
    pub prior_reasoning: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Subject {
    pub concept_name: String,
    #[schemars(description = up_to("What it does", limits::CONCEPT_TEXT_CHARS))]
    pub concept_description: String,
    #[serde(flatten)]
    pub framing: Framing,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Framing {
    /// Market, law or constraints.
    pub context: Option<String>,
    #[serde(default)]
    pub search: bool,
    pub template_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Again {
    /// Earlier run_id or full result.
    pub since: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Decisions {
    /// A person's, as JSON.
    decisions: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Cancel {
    #[serde(flatten)]
    pub run: NamedRun,
    #[serde(default)]
    pub detail: Detail,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Saving {
    /// For owners.
    #[serde(default)]
    pub save_to_history: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RunOptions {
    #[serde(flatten)]
    pub collect: Collect,
    /// provider[/model]
    llm_provider: Option<String>,
    /// Or header X-Provider-Key.
    api_key: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Collect {
    #[serde(default)]
    pub detail: Detail,
    #[serde(default = "default_wait")]
    #[schemars(range(max = limits::MAX_WAIT_SECONDS))]
    pub wait_seconds: u64,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct GetResult {
    #[serde(flatten)]
    pub run: NamedRun,
    #[serde(flatten)]
    pub collect: Collect,
    #[schemars(range(min = 1, max = 99_999))]
    pub page: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct NamedRun {
    pub run_id: String,
}

impl EvidenceOptions {
    pub fn into_options(self) -> Result<(VerifyOptions, Consent, Supply), Refusal> {
        let (supply, documents) = Supply::of(self.documents)?;
        let consent = Consent {
            search: self.search,
            look_up: self.look_up,
            has_evidence: !documents.is_empty() || supply.has_evidence(),
        };
        let options = VerifyOptions {
            strategy: self.strategy,
            depth: self.depth,
            documents,
            // The consent decides.
            search: false,
            as_of: self.as_of.as_deref().map(parse_as_of).transpose()?,
            exclude_domains: comma_separated(&self.exclude_domains),
        };
        Ok((options, consent, supply))
    }
}

impl Decisions {
    pub fn read(&self) -> Result<Vec<Decided>, Refusal> {
        let json = self.decisions.as_deref().unwrap_or("[]");
        serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|_| {
            Refusal::invalid(
                "decisions cannot be read. Give a list, each with a finding's id, a choice of accepted \
                 or dismissed, who decided as by, and any note.",
            )
        })
    }
}

impl RunOptions {
    pub fn key(&self, call: &Call) -> Result<Option<CallerKey>, Refusal> {
        let (provider, key) = (self.llm_provider.as_deref(), self.api_key.as_deref());
        call.caller.keys.for_call(provider, key)
    }
}

fn up_to(what: &str, characters: usize) -> String {
    format!("{what}, up to {} characters.", grouped(characters))
}

fn strategies() -> String {
    let names: Vec<_> = strategy::ALL.iter().map(|strategy| strategy.name).collect();
    format!(
        "One of: {}, which asks only whether documents bear the text out.",
        names.join(", ")
    )
}

fn default_strategy() -> String {
    DEFAULT_STRATEGY.to_owned()
}

fn default_max_claims() -> usize {
    limits::MAX_CLAIMS
}

fn default_wait() -> u64 {
    limits::DEFAULT_WAIT_SECONDS
}
