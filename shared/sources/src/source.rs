//! A service as the operator configured it.

use secrecy::SecretString;
use tribunal_core::refusal::Refusal;
use tribunal_core::settings::Settings;
use tribunal_text::scope::is_excluded;
use tribunal_text::scope::web_address;
use url::Url;

use crate::identity::Identity;
use crate::pace::{Limiter, Pace};
use crate::service::{Auth, Service};

pub(crate) struct Connection {
    pub service: &'static Service,
    /// The service's paths are appended to it.
    pub base: Url,
    pub key: Option<SecretString>,
    pub searches: Limiters,
    pub look_ups: Option<Limiters>,
}

/// Services count the two apart, and anonymous callers must not use up the key's turns.
pub(crate) struct Limiters {
    pub with_key: Limiter,
    pub without_key: Limiter,
}

impl Connection {
    pub fn needs_key(&self) -> bool {
        matches!(self.service.auth, Auth::Required(_))
    }

    pub fn new(
        service: &'static Service,
        settings: &Settings,
        identity: &Identity,
    ) -> Result<Self, Refusal> {
        let base = base_url(service, settings)?;
        let mut pace = (service.pace)(identity);
        let mut look_up_pace = service.look_up_pace.map(|pace| pace(identity));
        // An allowance is granted by the service's own hosts. A mirror or a proxy keeps its own.
        if !is_excluded(base.as_str(), &[service.domain.to_owned()]) {
            pace.per_minute = None;
            look_up_pace
                .iter_mut()
                .for_each(|own| own.per_minute = None);
        }
        let allowance = service.setting("PER_MINUTE");
        match settings.number(&allowance)? {
            None => {}
            Some(0) => {
                return Err(Refusal::invalid(format!(
                    "{allowance} must be 1 or more. To stop using the source, leave it out of TRIBUNAL_SOURCES."
                )));
            }
            granted => pace.per_minute = granted,
        }
        Ok(Self {
            service,
            base,
            key: key(service, settings)?,
            searches: Limiters::new(pace),
            look_ups: look_up_pace.map(Limiters::new),
        })
    }
}

impl Limiters {
    fn new(pace: Pace) -> Self {
        Self {
            with_key: Limiter::new(pace),
            without_key: Limiter::new(pace),
        }
    }
}

pub(crate) fn base_url(service: &Service, settings: &Settings) -> Result<Url, Refusal> {
    let name = service.setting("URL");
    let is_base = |url: &Url| url.query().is_none() && url.fragment().is_none();
    let text = settings.get(&name).or(service.origin);
    let url = text.and_then(web_address);
    url.filter(is_base).ok_or_else(|| {
        Refusal::invalid(format!(
            "{name} must be an http or https origin, such as https://search.example.org, without a password or a query. Correct it or unset it."
        ))
    })
}

fn key(service: &Service, settings: &Settings) -> Result<Option<SecretString>, Refusal> {
    let name = service.key_setting();
    match (service.auth, settings.get(&name)) {
        (Auth::None, _) | (_, None) => Ok(None),
        (_, Some(key)) if key.chars().all(|c| c.is_ascii_graphic()) => Ok(Some(key.into())),
        _ => Err(Refusal::invalid(format!(
            "{name} holds a space, a line break or a character outside ASCII. Copy the key again."
        ))),
    }
}
