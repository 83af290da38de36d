//! Tribunal's types and rules. Nothing here does I/O, reads a clock or awaits.
//!
//! A request is a [`task`] with its [`files`]. A [`claim`] is weighed against [`evidence`], a
//! concept gets a [`review`], and either ends in a [`result`].

pub mod claim;
pub mod evidence;
pub mod files;
pub mod limits;
pub mod refusal;
pub mod reply;
pub mod result;
pub mod review;
pub mod run;
pub mod settings;
pub mod stage;
pub mod task;
