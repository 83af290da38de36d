#![cfg(test)]

mod every_source;
mod fake;
mod fallback;
mod indexes;
mod law;
mod recorded;
mod references;
mod replies;
mod settings;
mod web;
