#![cfg(test)]

mod byok;
mod caching;
mod failures;
mod fake;
mod fallbacks;
mod keys;
mod providers;
mod recovery;
mod replies;
mod routes;
mod support;
