//! What can be said of any run: its build, its failures, its cost and its waits.

pub mod build;
pub mod failure;
pub mod spending;
pub mod throttle;
