//! An MCP client for a Tribunal server, and the smoke suite.

mod client;
mod endpoint;
mod error;
pub mod smoke;
mod transport;

pub use client::{Client, Credentials, ModelKey};
pub use endpoint::Endpoint;
pub use error::ClientError;
pub use transport::fits;
