//! The stages and the embedded runner, against a fake model and a fake search service.
#![cfg(test)]

mod answers;
mod claims;
mod documents;
mod evidence;
mod facts;
mod faults;
mod lifecycle;
mod patience;
mod prompts;
mod reuse;
mod reviews;
mod spending;
mod structure;
mod world;
