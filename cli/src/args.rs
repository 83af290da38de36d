//! The command line. The comments here are its help.

use std::path::PathBuf;
use std::sync::LazyLock;

use chrono::NaiveDate;
use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Serialize;
use tribunal_core::run::spending::Cap;
use tribunal_core::task::parse_as_of;
use tribunal_core::task::{DEFAULT_STRATEGY, GROUNDING};
use tribunal_pipeline::Consent;

use crate::examples::*;
use crate::fail_on::{self, Unwanted};

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let build = tribunal_core::run::build::current();
    format!("{} ({build})", env!("CARGO_PKG_VERSION"))
});

/// A second opinion you can audit.
#[derive(Parser)]
#[command(name = "tribunal", version = VERSION.as_str(), after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Verify a claim, or every claim in a document, against evidence
    #[command(after_help = VERIFY_EXAMPLES)]
    Verify(Verify),
    /// Verify many drafts against the same evidence, for a pull request or a commit
    #[command(after_help = DRAFTS_EXAMPLES)]
    Drafts(Drafts),
    /// Check that each reference exists and is cited rightly. It needs no model
    #[command(after_help = REFERENCES_EXAMPLES)]
    References(References),
    /// Accept or dismiss a result's findings, with a name and a reason
    #[command(after_help = crate::decide::EXAMPLES)]
    Decide(crate::decide::Decide),
    /// Check each row of a pipeline's answers against its documents
    #[command(after_help = BATCH_EXAMPLES)]
    Batch(Batch),
    /// Review a concept for opportunity (X), ethics (Z) and security (CS)
    #[command(after_help = REVIEW_EXAMPLES)]
    Review(Review),
    /// Serve MCP over Streamable HTTP, and the page for checking a draft
    Serve {
        #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
        listen: String,
        /// Open the page for checking a draft in your browser
        #[arg(long)]
        open: bool,
    },
    /// Serve MCP on standard input and output, as the local owner
    Stdio {
        #[command(flatten)]
        route: Route,
    },
    /// Create, list and revoke access keys
    Keys(Keys),
    /// List, show, export and delete saved runs
    History(History),
    /// Check a deployment as a client would: PASS, STOP or INSTRUMENT for each assertion
    #[command(after_help = crate::smoke::EXAMPLES)]
    Smoke(crate::smoke::Smoke),
    /// Score a model route on labelled claims
    Eval(Eval),
    /// Show the resolved settings, and try each route and source
    Doctor(Doctor),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Verify {
    /// The claim. Read from standard input when absent
    #[arg(conflicts_with = "document")]
    pub claim: Option<String>,
    /// Verify every claim in this file or at this URL (- for standard input)
    #[arg(long, value_name = "FILE")]
    pub document: Option<PathBuf>,
    /// Check only this many of the document's sentences, and leave the rest to --since
    #[arg(
        long,
        value_name = "N",
        requires = "document",
        conflicts_with = "claim"
    )]
    pub max_claims: Option<usize>,
    #[command(flatten)]
    pub checking: Checking,
}

#[derive(Args)]
#[command(
    mut_arg("since", |own| own.value_name("FOLDER").help("The folder of the earlier results [default: that of --results]")),
    mut_arg("output", |own| own.hide(true))
)]
pub struct Drafts {
    /// Files, or patterns in quotes, such as "docs/**/*.md"
    #[arg(required = true, value_name = "DRAFT")]
    pub patterns: Vec<String>,
    /// The folder for each draft's .json and .md, and for tribunal.sarif [default: one inside .git]
    #[arg(long, value_name = "FOLDER")]
    pub results: Option<PathBuf>,
    /// Check only this many sentences of each draft, and leave the rest to the next run
    #[arg(long, value_name = "N")]
    pub max_claims: Option<usize>,
    #[command(flatten)]
    pub checking: Checking,
}

#[derive(Args, Clone)]
pub struct Checking {
    /// The question that the claim or the document answers
    #[arg(long, value_name = "TEXT")]
    pub question: Option<String>,
    /// fact-check, legal, research, or grounding: is it faithful to the evidence, with no search?
    #[arg(long, value_name = "NAME", default_value = DEFAULT_STRATEGY)]
    pub strategy: String,
    #[arg(long, value_enum, default_value_t = DepthName::Standard)]
    pub depth: DepthName,
    #[command(flatten)]
    pub outside: Outside,
    /// Leave out what was published after this day
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_as_of)]
    pub as_of: Option<NaiveDate>,
    /// Leave out a site, such as the one that made the claim (repeatable)
    #[arg(long, value_name = "DOMAIN", value_delimiter = ',')]
    pub exclude_domain: Vec<String>,
    /// Exit with 3 on any of these: a problem (contradicted, misquoted, miscited, inconsistent,
    /// unconfirmed), a verdict (true, false, partially_true, inconclusive), a reference's status (not_found, differs,
    /// retracted, not_checked), a caveat's code, or new: any problem that --since lacked. What was
    /// not checked counts as all that it could have been
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = fail_on::of_verify(), hide_possible_values = true)]
    pub fail_on: Vec<Unwanted>,
    /// Exit with 3 unless everything was checked and is true, and no review is asked for
    #[arg(long)]
    pub strict: bool,
    /// Say what it would take and cost, and where text would go. No model or service is asked
    #[arg(long, conflicts_with_all = ["output", "save", "strict", "fail_on"])]
    pub dry_run: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct References {
    /// BibTeX, RIS, a reference list or a whole document, as a file or a URL (- for standard input)
    pub file: PathBuf,
    /// A .bib or .ris file that holds the keys it cites, where it names none itself (repeatable)
    #[arg(long, value_name = "FILE", alias = "evidence")]
    pub bibliography: Vec<PathBuf>,
    /// Exit with 3 on any of these: a status (not_found, differs, retracted, not_checked) or a
    /// caveat's code, such as link_dead
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = fail_on::of_references(), hide_possible_values = true)]
    pub fail_on: Vec<Unwanted>,
    /// Exit with 3 unless every reference was found as cited
    #[arg(long)]
    pub strict: bool,
    /// Apply the decisions that `tribunal decide` recorded. What was dismissed fails no gate
    #[arg(long, value_name = "FILE")]
    pub decisions: Option<PathBuf>,
    /// Keep the result in your history
    #[arg(long)]
    pub save: bool,
    /// Ask a hosted server, with the access key in TRIBUNAL_ACCESS_KEY
    #[arg(long, value_name = "URL")]
    pub endpoint: Option<String>,
    #[command(flatten)]
    pub show: Delivery,
}

#[derive(Args)]
pub struct Batch {
    /// JSON lines, a JSON array or CSV, of any length (- for standard input)
    pub file: PathBuf,
    /// Exit with 3 when a smaller share of the rows passes, such as 0.9 or 90%
    #[arg(long, value_name = "RATE", value_parser = fail_on::rate)]
    pub min_pass: Option<f64>,
    /// Exit with 3 when any row has one of these, which are as for `verify`
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = fail_on::of_verify(), hide_possible_values = true)]
    pub fail_on: Vec<Unwanted>,
    /// Exit with 3 unless every row passes
    #[arg(long)]
    pub strict: bool,
    /// Keep each row's result here as it comes, and resume from what the file already holds
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    /// How many rows to check at once
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..))]
    pub jobs: u8,
    /// Also write a file (repeatable): every row as .jsonl, .json, .xml (JUnit) or .sarif, or the
    /// sum as .md or .html
    #[arg(long, short, value_name = "FILE")]
    pub output: Vec<PathBuf>,
    /// grounding, or one that can search: fact-check, legal or research
    #[arg(long, value_name = "NAME", default_value = GROUNDING)]
    pub strategy: String,
    #[arg(long, value_enum, default_value_t = DepthName::Standard)]
    pub depth: DepthName,
    #[command(flatten)]
    pub outside: Outside,
    /// Ask a hosted server, as `verify` does
    #[arg(long, value_name = "URL")]
    pub endpoint: Option<String>,
    // Rows are JSON anyway, and a script may pass this to every command.
    #[arg(long, hide = true)]
    pub json: bool,
    #[command(flatten)]
    pub route: Route,
}

#[derive(Args)]
pub struct Review {
    /// The concept's name
    pub name: String,
    /// What it is and how it works. Read from standard input when absent
    #[arg(conflicts_with = "document")]
    pub description: Option<String>,
    /// Take the description from this file
    #[arg(long, value_name = "FILE")]
    pub document: Option<PathBuf>,
    /// Background, such as the market, the stage or the constraints
    #[arg(long, value_name = "TEXT")]
    pub context: Option<String>,
    /// Search for evidence, and check what the description says of the world. The queries tell outside services about the concept
    #[arg(long)]
    pub search: bool,
    /// Add a template's guidance, such as ethics-privacy-assessment or, with --endpoint, your own
    #[arg(long, value_name = "ID")]
    pub template: Option<String>,
    /// Exit with 3 on this recommendation (reject, revise, proceed_with_caution) or a worse one, on a
    /// caveat's code, such as critical_finding, or on new: any problem that --since lacked
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = fail_on::of_review(), hide_possible_values = true)]
    pub fail_on: Vec<Unwanted>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args, Clone)]
pub struct Common {
    /// A file, folder or URL to use as evidence (repeatable): PDF, Word, Excel, PowerPoint,
    /// OpenDocument, CSV, JSON, e-mail, Markdown, HTML, subtitles or text
    #[arg(long, value_name = "FILE")]
    pub evidence: Vec<PathBuf>,
    /// Those that are checked with it. Drafts must not confirm each other.
    #[arg(skip)]
    pub other_drafts: Vec<PathBuf>,
    /// An earlier result, as JSON. What has not changed is not paid for again, and the report says
    /// what is fixed, still open and new
    #[arg(long, value_name = "RESULT.json")]
    pub since: Option<PathBuf>,
    /// Apply the decisions that `tribunal decide` recorded. What was dismissed fails no gate
    #[arg(long, value_name = "FILE")]
    pub decisions: Option<PathBuf>,
    /// Keep the result in your history
    #[arg(long)]
    pub save: bool,
    /// Ask a hosted server, with the access key in TRIBUNAL_ACCESS_KEY. With --provider or
    /// --model, it is sent your key for that provider and runs on that
    #[arg(long, value_name = "URL")]
    pub endpoint: Option<String>,
    #[command(flatten)]
    pub route: Route,
    #[command(flatten)]
    pub show: Delivery,
}

#[derive(Args, Clone, Copy, Serialize)]
pub struct Outside {
    /// Send words of the text to search services, and look its references up. This is the default
    /// only when there is no evidence
    #[arg(long, conflicts_with = "no_search")]
    pub search: bool,
    /// Send only the references to indexes, and visit their links
    #[arg(long)]
    pub look_up: bool,
    /// Ask no search service, and let references pass that were not looked up
    #[arg(long)]
    pub no_search: bool,
}

impl Outside {
    pub const NO_SEARCH: Self = Self {
        search: false,
        look_up: false,
        no_search: true,
    };

    pub fn consent(self, has_evidence: bool) -> Consent {
        Consent {
            search: (self.search || self.no_search).then_some(self.search),
            look_up: self.look_up.then_some(true),
            has_evidence,
        }
    }
}

#[derive(Args, Clone, Default)]
pub struct Route {
    /// The model for every stage, as provider/model, or a bare name with --provider
    #[arg(long, short, value_name = "MODEL")]
    pub model: Option<String>,
    /// The provider for every stage, such as openai, anthropic, gemini, local or builtin
    #[arg(long, value_name = "NAME")]
    pub provider: Option<String>,
    /// The most that one run may cost, in US dollars [default: TRIBUNAL_MAX_COST, or 2]
    #[arg(long, value_name = "USD", value_parser = |text: &str| Cap::parse(text).map_err(|own| own.message))]
    pub max_cost: Option<Cap>,
}

#[derive(Args, Clone)]
pub struct Delivery {
    /// Print the whole result as JSON
    #[arg(long)]
    pub json: bool,
    /// Also list what passed
    #[arg(long, conflicts_with = "json")]
    pub all: bool,
    /// Also write the result to a file (repeatable): .docx or .pdf, the draft itself with its
    /// findings; .xlsx, the record; .json, .md, .html, .sarif or .xml (JUnit); .patch, the
    /// corrections for `git apply`; or .bib, the corrected references
    #[arg(long, short, value_name = "FILE")]
    pub output: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Keys {
    #[command(subcommand)]
    pub action: KeyAction,
    /// A stack's RecordsTableName, in place of the embedded store (needs the aws feature)
    #[arg(long, global = true, value_name = "NAME")]
    pub table: Option<String>,
}

#[derive(Subcommand)]
pub enum KeyAction {
    /// Print a new access key. It cannot be shown again
    Create {
        /// Whose key it is. Keys with the same owner share their records
        #[arg(long, value_name = "NAME")]
        owner: String,
    },
    /// List the keys, without their secrets
    List {
        #[arg(long)]
        json: bool,
    },
    /// Stop a key from working
    Revoke {
        /// The id from `keys list`, or the key itself
        id: String,
    },
}

#[derive(Args)]
pub struct History {
    #[command(subcommand)]
    pub action: HistoryAction,
    /// Whose history. The terminal and `tribunal stdio` save as `local`
    #[arg(long, global = true, value_name = "NAME", default_value = "local")]
    pub owner: String,
    /// A stack's RecordsTableName, in place of the embedded store (needs the aws feature)
    #[arg(long, global = true, value_name = "NAME")]
    pub table: Option<String>,
}

#[derive(Subcommand)]
pub enum HistoryAction {
    /// List the saved runs, newest first
    List {
        #[arg(long)]
        json: bool,
    },
    /// Show one saved run
    Show {
        run_id: String,
        #[command(flatten)]
        show: Delivery,
    },
    /// Print every saved run whole, as one line of JSON each
    Export,
    /// Delete one saved run, or all of them
    Delete {
        #[arg(required_unless_present = "all")]
        run_id: Option<String>,
        #[arg(long, conflicts_with = "run_id")]
        all: bool,
    },
}

#[derive(Args)]
pub struct Eval {
    /// Rows as `batch` takes them, each with supported. With --corpus, JSON lines with id, claim,
    /// label and, for retrieval, gold_docs
    pub claims: PathBuf,
    /// JSON lines with id, text and optionally title and url: the only evidence used
    #[arg(long, value_name = "FILE")]
    pub corpus: Option<PathBuf>,
    /// Measure only whether a gold passage is chosen, which needs no model
    #[arg(long, requires = "corpus", conflicts_with_all = ["results", "model", "provider"])]
    pub retrieval_only: bool,
    /// Keep each claim's outcome here, and resume from what the file already holds
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    /// Take only this many claims, spread evenly over the file
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: Option<u32>,
    /// How many claims to verify at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    pub jobs: u8,
    #[arg(long, value_enum, default_value_t = DepthName::Quick)]
    pub depth: DepthName,
    /// Print the figures as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub route: Route,
}

#[derive(Args)]
pub struct Doctor {
    /// Make one tiny call on each route, and none of a stage's real size
    #[arg(long)]
    pub quick: bool,
    /// Print the findings as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub route: Route,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DepthName {
    /// Search the claim's own words, and make one model call
    Quick,
    /// Plan the search, and follow up once if the judge is undecided
    Standard,
    /// Also read the top pages, and allow three rounds
    Deep,
}

impl From<DepthName> for tribunal_core::task::Depth {
    fn from(name: DepthName) -> Self {
        match name {
            DepthName::Quick => Self::Quick,
            DepthName::Standard => Self::Standard,
            DepthName::Deep => Self::Deep,
        }
    }
}
