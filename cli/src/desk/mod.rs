//! Where orders are run: in this process, or on a hosted server.

mod call;
mod here;
mod order;
mod remote;

use tribunal_core::result::RunResult;
use tribunal_core::settings::Settings;
use tribunal_pipeline::Request;

pub use self::here::Here;
pub use self::order::{Order, Watch};
use self::remote::Remote;
use crate::args::Route;
use crate::error::CliError;

pub enum Desk {
    Here(Box<Here>),
    Remote(Box<Remote>),
}

impl Desk {
    pub async fn open(
        endpoint: Option<&str>,
        route: &Route,
        needs_a_model: bool,
        settings: &Settings,
    ) -> Result<Self, CliError> {
        Ok(match endpoint {
            Some(url) => Self::Remote(Box::new(Remote::connect(url, route, settings).await?)),
            None => Self::Here(Box::new(Here::new(route, needs_a_model, settings).await?)),
        })
    }

    /// Fetches the built-in judge, if `strategy` is routed to it.
    pub async fn prepare(&self, strategy: &str) {
        if let Self::Here(here) = self {
            here.prepare(strategy).await;
        }
    }

    /// Changes whenever the same order might be answered by another model, or asked in other words.
    pub fn setup(&self) -> String {
        match self {
            Self::Here(here) => here.setup(),
            Self::Remote(remote) => remote.setup.clone(),
        }
    }

    /// Who will be sent words of `request`, if anybody, besides a model.
    pub fn notice(&self, request: &Request) -> Option<String> {
        match self {
            Self::Here(here) => request.notice(&here.destinations),
            Self::Remote(remote) => remote.notice(request),
        }
    }

    /// When told to stop, it gives what was finished.
    pub async fn run(&self, order: Order, watch: Watch<'_>) -> Result<RunResult, CliError> {
        match self {
            Self::Here(here) => here.run(order, watch).await,
            Self::Remote(remote) => remote.run(order, watch).await,
        }
    }
}
