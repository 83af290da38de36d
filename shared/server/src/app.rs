//! What every request shares.

use std::sync::Arc;

use tribunal_core::limits::{FILE_BYTES, UPLOAD_BYTES};
use tribunal_core::refusal::Refusal;
use tribunal_core::run::spending::Cap;
use tribunal_core::settings::Settings;
use tribunal_documents::{Reader, Uploads};
use tribunal_models::RoutesReport;
use tribunal_pipeline::Runs;
use tribunal_sources::Destinations;
use tribunal_store::Stores;

use crate::config::Config;
use crate::disk::Disk;
use crate::held::Held;
use crate::placement::Placement;

/// What a binary wires together for the server.
pub struct Parts {
    pub settings: Settings,
    pub runs: Runs,
    pub stores: Stores,
    pub routes: RoutesReport,
    pub reader: Arc<dyn Reader>,
    /// Without one, a server that listens holds uploads itself.
    pub uploads: Option<Arc<dyn Uploads>>,
    /// Used over standard input and output alone.
    pub disk: Option<Arc<dyn Disk>>,
}

pub(crate) struct App {
    pub settings: Settings,
    pub config: Config,
    pub runs: Runs,
    pub stores: Stores,
    pub routes: RoutesReport,
    pub destinations: Destinations,
    pub reader: Arc<dyn Reader>,
    pub uploads: Option<Arc<dyn Uploads>>,
    /// The same, where they come through this process.
    pub held: Option<Arc<Held>>,
    pub disk: Option<Arc<dyn Disk>>,
}

impl App {
    /// `placement` is `None` on standard input and output.
    pub fn new(
        parts: Parts,
        placement: Option<Placement>,
        tools: &[&'static str],
    ) -> Result<Self, Refusal> {
        Cap::of(&parts.settings)?;
        let config = Config::read(&parts.settings, placement, tools)?;
        let most_bytes = if config.is_private {
            FILE_BYTES
        } else {
            UPLOAD_BYTES
        };
        let holds = matches!(placement, Some(Placement::Listening(_))) && parts.uploads.is_none();
        let held = holds.then(|| Arc::new(Held::new(Arc::clone(&parts.reader), most_bytes)));
        Ok(Self {
            config,
            uploads: parts.uploads.or_else(|| Some(held.clone()?)),
            held,
            destinations: match placement {
                Some(Placement::Lambda) => Destinations::without_keys(&parts.settings),
                _ => Destinations::public(&parts.settings),
            },
            settings: parts.settings,
            runs: parts.runs,
            stores: parts.stores,
            routes: parts.routes,
            reader: parts.reader,
            disk: parts.disk.filter(|_| placement.is_none()),
        })
    }
}
