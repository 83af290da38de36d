//! The `tribunal` command, run as a user would run it.
#![cfg(test)]

mod asking;
mod chapters;
mod evaluating;
mod hosted;
mod keeping;
mod keyless;
mod large;
mod roots;
mod shell;
mod smoking;
#[expect(dead_code, reason = "the pipeline's own tests use the rest")]
#[path = "../../../shared/pipeline/tests/it/world.rs"]
mod world;
