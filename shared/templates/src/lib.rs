//! Prompt templates: the built-in ones, and the rules that a custom one must keep. No I/O.

mod catalogue;
mod custom;
mod export;
mod import;
mod slots;
mod submission;
mod template;

pub use self::catalogue::{Filter, Statistics, builtin, find_builtin, statistics};
pub use self::export::Format;
pub use self::import::import;
pub use self::submission::Submission;
pub use self::template::{Agent, Summary, Template, Variable};
