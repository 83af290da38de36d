//! Tribunal's types and rules. Nothing here does I/O, reads a clock or awaits.
//!
//! A request is a [`task`] with its [`files`]. Each sentence of a [`draft`] is a [`claim`], which is
//! weighed against [`evidence`]. A concept gets a [`review`]. Either ends in a [`result`].

pub mod claim;
pub mod draft;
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
