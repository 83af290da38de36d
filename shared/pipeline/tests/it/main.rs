//! The stages and the embedded runner, against a fake model and a fake search service.
#![cfg(test)]

mod claims;
mod documents;
mod evidence;
mod faults;
mod lifecycle;
mod patience;
mod prompts;
mod reuse;
mod reviews;
mod spending;
mod structure;
mod world;
