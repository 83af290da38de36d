//! Asks a hosted server.

use std::pin::pin;
use std::time::Duration;

use chrono::Utc;
use futures::FutureExt;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout};
use tribunal_client::{Client, ClientError, Credentials, Endpoint, ModelKey};
use tribunal_core::refusal::RefusalCode;
use tribunal_core::result::RunResult;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::run::spending::{self, Cap};
use tribunal_core::settings::Settings;
use tribunal_models::{CallerKey, WORKSPACE};
use tribunal_pipeline::Request;

use super::call::Call;
use super::order::{Order, Watch};
use crate::args::Route;
use crate::error::CliError;
use crate::variables::ACCESS_KEY;

/// How long Ctrl-C waits for the server.
const GRACE: Duration = Duration::from_secs(15);
/// A server counts a caller's runs by the minute.
const PAUSE: Duration = Duration::from_secs(5);
const LONGEST_REFUSAL: Duration = Duration::from_secs(600);

pub struct Remote {
    client: Client,
    endpoint: Endpoint,
    pub setup: String,
    max_cost: Option<Cap>,
    /// Held after a refusal, so that one order at a time knocks on a server that is refusing.
    door: Mutex<()>,
}

impl Remote {
    pub async fn connect(url: &str, route: &Route, settings: &Settings) -> Result<Self, CliError> {
        let endpoint = Endpoint::parse(url)?;
        let credentials = Credentials {
            access_key: settings.get(ACCESS_KEY).map(Into::into),
            model_key: model_key(route, settings)?,
        };
        let model = credentials
            .model_key
            .as_ref()
            .map_or("", |own| &own.provider);
        Ok(Self {
            setup: format!("{endpoint} {model}"),
            client: Client::connect(&endpoint, &credentials).await?,
            endpoint,
            door: Mutex::default(),
            max_cost: route.max_cost.or(settings
                .get(spending::VARIABLE)
                .map(|_| Cap::of(settings))
                .transpose()?),
        })
    }

    pub fn notice(&self, request: &Request) -> Option<String> {
        let sent = match request.task().searches() {
            true => "words of your text to search services, and any references to indexes",
            false => "any references to indexes",
        };
        (request.reaches_out() && !request.is_dry_run()).then(|| {
            format!(
                "The server at {} sends {sent}, and visits their links. Its page /privacy names them.",
                self.endpoint
            )
        })
    }

    pub async fn run(&self, mut order: Order, watch: Watch<'_>) -> Result<RunResult, CliError> {
        order.request.max_cost = self.max_cost.filter(|_| order.request.needs_a_model());
        let doubts = order.request.files.doubts();
        let (call, client) = (Call::new(order)?, &self.client);
        if call.is_plain {
            (watch.warn)(
                "The server is sent the files' text alone, so locators will count lines of that text.",
            );
        }
        let (mut turn, first_try) = (None, Instant::now());
        let started = loop {
            // A run that may have started can be cancelled only once the server has named it.
            let started = tokio::select! {
                biased;
                () = watch.stop.clone().then(|()| sleep(GRACE)) => return Err(uncancelled("It did not answer.")),
                started = client.start(call.tool, call.arguments.clone()) => started,
            };
            // Only a batch has reason to sit a limit out.
            let is_patient = watch.keep.is_some() && first_try.elapsed() < LONGEST_REFUSAL;
            match started {
                Err(ClientError::Refused(refusal))
                    if refusal.code == RefusalCode::RateLimited && is_patient =>
                {
                    (watch.warn)(
                        "The server's limit on runs a minute is reached, so the next rows wait.",
                    );
                    let pause = async {
                        turn = Some(match turn.take() {
                            Some(held) => held,
                            None => self.door.lock().await,
                        });
                        sleep(PAUSE).await;
                    };
                    tokio::select! {
                        () = watch.stop.clone() => return Err(refusal.into()),
                        () = pause => {}
                    }
                }
                started => break started?,
            }
        };
        drop(turn);
        let id = started.run_id.clone();
        let following = pin!(client.follow(started, watch.tell));
        let mut result = tokio::select! {
            biased;
            () = watch.stop.clone() => match timeout(GRACE, client.cancel(&id)).await {
                Ok(cancelled) => cancelled.map_err(uncancelled),
                Err(_) => Err(uncancelled("It did not answer.")),
            },
            ended = following => ended.map_err(|error| {
                CliError::failed(format!("{error} The run may go on: get_result can collect {id}."))
            }),
        }?;
        // Bare text does not tell the server of pictures and the like, which stop no pass.
        let left_out = |doubt: &&Doubt| call.is_plain && matches!(doubt, Doubt::ContentLeftOut(..));
        for caveat in doubts.iter().filter(left_out).map(|own| own.caveat(None)) {
            if !result.caveats.contains(&caveat) {
                result.add_caveat(caveat);
            }
        }
        Ok(result)
    }
}

/// Only the flags choose a key, so none leaves the machine merely by being in the environment.
fn model_key(route: &Route, settings: &Settings) -> Result<Option<ModelKey>, CliError> {
    let Some(named) = route.provider.as_ref().or(route.model.as_ref()) else {
        return Ok(None);
    };
    let provider = named.split('/').next().unwrap_or_default();
    let variable = tribunal_models::key_variable(provider).ok_or_else(|| {
        CliError::invalid(
            "With --endpoint, --provider and --model send the server your own key, so they must \
             name a hosted provider, as in --provider openai or --model openai/MODEL. Leave them \
             out to use the server's models.",
        )
    })?;
    let key = settings.get(variable).ok_or_else(|| {
        CliError::invalid(format!(
            "{variable} is not set. Set it to run on your own key, or leave out --provider and \
             --model to use the server's models."
        ))
    })?;
    let mut chosen = Settings::default();
    route.apply(&mut chosen)?;
    let provider = chosen.get("TRIBUNAL_MODEL").unwrap_or(provider).to_owned();
    // The server would refuse the same, but only after it had been sent the key.
    let parsed = CallerKey::parse(Some(&provider), Some(key), Utc::now().date_naive())?;
    let is_anthropic = parsed.is_some_and(|key| key.provider() == "anthropic");
    let workspace = settings
        .get(WORKSPACE)
        .filter(|_| is_anthropic)
        .map(str::to_owned);
    let key = key.into();
    Ok(Some(ModelKey {
        provider,
        key,
        workspace,
    }))
}

fn uncancelled(cause: impl std::fmt::Display) -> CliError {
    CliError::failed(format!(
        "The server did not confirm the cancellation, so the run may go on. {cause}"
    ))
}

impl From<ClientError> for CliError {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::Refused(mut refusal) => {
                if refusal.code == RefusalCode::AuthRequired {
                    refusal.message += &format!(
                        " With this command, set {ACCESS_KEY}, or give --provider to run on your \
                         own model key."
                    );
                }
                refusal.into()
            }
            other => Self::failed(other),
        }
    }
}
