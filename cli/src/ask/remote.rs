//! Asks a hosted server.

use std::pin::pin;
use std::time::Duration;

use chrono::Utc;
use futures::FutureExt;
use tokio::time::{sleep, timeout};
use tribunal_client::{Client, ClientError, Credentials, Endpoint, ModelKey};
use tribunal_core::refusal::RefusalCode;
use tribunal_core::result::RunResult;
use tribunal_core::settings::Settings;
use tribunal_models::{CallerKey, WORKSPACE};

use super::order::Order;
use super::request::Request;
use crate::args::Route;
use crate::error::CliError;
use crate::signals::told_to_stop;
use crate::terminal::Progress;
use crate::variables::ACCESS_KEY;

/// How long Ctrl-C waits for the server.
const GRACE: Duration = Duration::from_secs(15);

pub async fn run(
    url: &str,
    order: Order,
    route: &Route,
    settings: &Settings,
) -> Result<RunResult, CliError> {
    let endpoint = Endpoint::parse(url)?;
    let credentials = Credentials {
        access_key: settings.get(ACCESS_KEY).map(Into::into),
        model_key: model_key(route, settings)?,
    };
    let progress = Progress::start(settings, order.doing());
    let (unread, request) = (order.files.doubts(), Request::new(order)?);
    let client = Client::connect(&endpoint, &credentials).await?;

    // A run that may have started can be cancelled only once the server has named it.
    let stop = told_to_stop().shared();
    let started = tokio::select! {
        biased;
        () = stop.clone().then(|()| sleep(GRACE)) => return Err(uncancelled("It did not answer.")),
        started = start(&client, request, &progress) => started?,
    };
    let id = started.run_id.clone();
    let tell = |line: &str| progress.tell(line);
    let following = pin!(client.follow(started, &tell));
    let mut result = tokio::select! {
        biased;
        () = stop => match timeout(GRACE, client.cancel(&id)).await {
            Ok(cancelled) => cancelled.map_err(uncancelled),
            Err(_) => Err(uncancelled("It did not answer.")),
        },
        ended = following => ended.map_err(|error| {
            CliError::failed(format!("{error} The run may go on: get_result can collect {id}."))
        }),
    }?;
    // The server knows nothing of the files that could not be read here.
    let unread = unread.into_iter().map(|doubt| doubt.caveat(None));
    let unknown: Vec<_> = unread
        .filter(|caveat| !result.caveats.contains(caveat))
        .collect();
    unknown
        .into_iter()
        .for_each(|caveat| result.add_caveat(caveat));
    Ok(result)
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

async fn start(
    client: &Client,
    Request {
        tool,
        plain,
        located,
    }: Request,
    progress: &Progress,
) -> Result<RunResult, ClientError> {
    if let Some(arguments) = located {
        match client.start(tool, arguments).await {
            // The server is of a release that takes no files.
            Err(ClientError::Refused(refusal))
                if refusal.message.contains("is not an argument") => {}
            started => return started,
        }
    }
    progress.warn(
        "The server is sent the files' text alone, so locators will count lines of that text.",
    );
    client.start(tool, plain).await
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
