#![cfg(test)]

mod byok;
mod caching;
mod effort;
mod failures;
mod fake;
mod fallbacks;
mod keys;
mod providers;
mod recovery;
mod replies;
mod routes;
mod sharing;
mod support;
