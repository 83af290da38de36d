//! Search services, reference look-ups and the guarded page fetcher.
//!
//! Nothing here ranks or judges. A source that failed is never reported as one that found nothing,
//! and no error carries a URL or a service's own words, since either can hold a key or a query.

mod address;
mod cache;
mod call;
mod destinations;
mod enabled;
mod error;
mod fetch;
mod hit;
mod identity;
mod options;
mod pace;
mod pages;
mod references;
mod search;
mod service;
mod services;
mod source;
mod sources;
mod terms;
mod wire;

pub use crate::address::read_address;
pub use crate::destinations::Destinations;
pub use crate::fetch::{FetchError, FetchRules, Fetched, Fetcher};
pub use crate::options::SearchOptions;
pub use crate::references::{LookUps, Patience, Strain, Turn, cited_text};
pub use crate::sources::{Retrieved, SourceInfo, Sources};
