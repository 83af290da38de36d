//! Asks a model for schema-constrained JSON, and says what went wrong when it cannot.
//!
//! Nothing that a provider sends reaches a failure or a log, since some providers echo the key.

mod ask;
pub mod builtin;
mod caching;
mod caller;
mod catalogue;
mod cause;
mod choice;
mod classify;
mod exchange;
mod explain;
mod extras;
mod fault;
mod key;
mod limits;
mod lineage;
mod models;
mod options;
mod pace;
mod plan;
mod prompt;
mod provider;
pub mod reply;
mod report;
mod retry;
mod room;
mod route;
mod schema;
mod state;
mod target;
mod usage;
mod wire;

pub use crate::usage::Usage;
pub use ask::{Answer, Model, Pause, Trail, Validate};
pub use caller::CallerKey;
pub use models::{Models, RouteProbe, RouteUse};
pub use plan::override_route;
pub use prompt::Prompt;
pub use provider::{hosted_providers, key_variable, key_variables};
pub use report::{CatalogueReport, RoutesReport, StageRoutes, report_without_keys};
pub use route::{Signer, SigningFailed, WORKSPACE};
pub use state::{Change, LocalStates, RouteState, RouteStates};
