//! Puts a fault into words: which stage and provider, what happened, and what to do about it.

use tribunal_core::limits::grouped;
use tribunal_core::run::failure::Failure;

use crate::cause::Cause;
use crate::fault::Fault;
use crate::provider::Hosting;
use crate::route::{Credential, Route, WORKSPACE};

/// Up to this size, the context and not the output cap is what cuts a local reply short.
const CRAMPED_CONTEXT: usize = 8_192;
const RAISE_LOCAL_CONTEXT: &str = "Restart the local server with a larger context (for Ollama, \
    raise OLLAMA_CONTEXT_LENGTH) and set TRIBUNAL_LOCAL_CONTEXT to the same number, or shorten \
    the input.";

/// `variable` is where the route was named.
pub(crate) fn explain(subject: &str, variable: &str, route: &Route, fault: &Fault) -> Failure {
    let status = fault.status.map(|status| format!(" (HTTP {status})"));
    let happened = what_happened(route, fault.cause);
    let message = match fault.cause {
        Cause::Shortage => format!("{subject} could not send its request: {happened}."),
        _ => format!(
            "{subject} failed on {}: {happened}{}.",
            route.target,
            status.unwrap_or_default()
        ),
    };
    let hint = match route.target.provider.hosting {
        Hosting::Local => local_remedy(variable, route, fault.cause),
        Hosting::Aws => bedrock_remedy(variable, route, fault.cause),
        Hosting::Service | Hosting::InProcess => None,
    };
    let hint = hint.unwrap_or_else(|| remedy(variable, route, fault));
    Failure::new(fault.cause.code(route.is_byok()), message, hint)
}

fn what_happened(route: &Route, cause: Cause) -> String {
    let credential = match route.credential {
        Credential::Caller(_) => "the key that you sent",
        Credential::Operator(_) => "the server's key",
        Credential::Role(_) => "the server's AWS role",
        Credential::None => "a request without a key",
    };
    let fixed = match cause {
        Cause::BadKey => return format!("the provider rejected {credential}"),
        Cause::Forbidden => return format!("the provider denied access to {credential}"),
        Cause::QuotaGone => return format!("the quota or credit of {credential} is used up"),
        Cause::DoesNotFit { tokens, room } => {
            return format!(
                "the prompt needs about {tokens} tokens and a context of {} has room for {room}, \
                 so it was not sent",
                route.context
            );
        }
        Cause::PromptCut { read } => {
            return format!(
                "the server read only {read} tokens of the prompt, so its context is smaller than \
                 the {} that Tribunal was told",
                route.context
            );
        }
        Cause::RateLimited(Some(limit)) => {
            return format!("the provider's rate limit of {limit} was reached");
        }
        Cause::RefusedThroughout { seconds } => {
            return format!(
                "the provider has throttled every request for {seconds} seconds, although each \
                 wait was kept"
            );
        }
        Cause::NoAllowance => {
            return format!("the plan of {credential} allows no requests to this model");
        }
        Cause::DoesNotFitMinute { tokens, limit } => {
            return format!(
                "the prompt needs about {} tokens, which leaves no room for a reply in the {} a \
                 minute that {credential} is allowed",
                grouped(tokens),
                grouped(limit)
            );
        }
        Cause::NeedsWorkspace => {
            return format!("{credential} needs the id of a workspace that it may use");
        }
        Cause::NeedsUseCaseForm => "the account has not submitted Anthropic's use-case form",
        Cause::NotSubscribed => "the account could not be subscribed to the model",
        Cause::RegionDenied => "a policy of the account's organisation denies the request",
        Cause::Shortage => {
            "the machine that Tribunal runs on has no open files or sockets to spare"
        }
        Cause::Unsigned => "there were no AWS credentials to sign the request with",
        Cause::RateLimited(None) => "the provider's rate limit was reached",
        Cause::Overloaded => "the provider is overloaded or failing",
        Cause::Unreachable => "no connection could be made",
        Cause::Disconnected => "the connection broke before the reply ended",
        Cause::Timeout => "no reply came in time",
        Cause::UnknownModel => "the provider does not offer that model",
        Cause::ContextExceeded => "the prompt is too long for the model",
        Cause::OverMinuteLimit => "this one request exceeds the account's tokens a minute",
        Cause::Refused => "the provider refused or blocked the content",
        Cause::Truncated => "the reply was cut off at the output limit",
        Cause::Invalid => "the reply was not the JSON that was asked for",
        Cause::Garbled => "the answer was not a finished model reply",
        Cause::SchemaUnsupported
        | Cause::CacheOptionUnsupported
        | Cause::SharingUnsupported
        | Cause::EffortUnsupported
        | Cause::ParameterUnsupported => "the model does not accept the request's parameters",
        Cause::Redirected => "the answer was a redirect, which is never followed",
        Cause::Rejected => "the provider rejected the request",
        Cause::ClientSetup => "the HTTP client could not be set up",
    };
    fixed.to_owned()
}

fn remedy(variable: &str, route: &Route, fault: &Fault) -> String {
    let provider = route.target.provider;
    let (name, url) = (provider.name, provider.url_variable());
    let key = if route.is_byok() {
        format!("your {name} key")
    } else {
        provider.key_variable.to_owned()
    };
    let otherwise = if route.is_byok() {
        "use another provider's key".to_owned()
    } else {
        format!("add a fallback route to {variable}")
    };
    let later = match fault.retry_after {
        Some(wait) => format!("in {} seconds", wait.as_secs_f64().ceil().max(1.0)),
        None => "in a minute".to_owned(),
    };
    match fault.cause {
        Cause::BadKey => format!("Check that {key} is complete and still active, or replace it."),
        Cause::Forbidden | Cause::NeedsUseCaseForm | Cause::NotSubscribed | Cause::RegionDenied => {
            format!(
                "Check that {key} is active and may use this model, or name another model in {variable}."
            )
        }
        Cause::Unsigned => "Give the process AWS credentials, such as its function's role.".into(),
        Cause::NeedsWorkspace => {
            let id = if route.is_byok() {
                "Send the header X-Provider-Workspace with".to_owned()
            } else {
                format!("Set {WORKSPACE} to")
            };
            format!(
                "{id} the id from Settings, Workspaces in the Claude Console, or make a key inside \
                 one workspace."
            )
        }
        Cause::NoAllowance => {
            let free = provider
                .free_model
                .filter(|model| *model != route.target.model);
            let model = free.map_or("a model that the plan includes".to_owned(), |model| {
                format!("{name}/{model}, which free keys may call,")
            });
            format!("Waiting cannot help. Name {model} in {variable}, or move to a paid plan.")
        }
        Cause::RefusedThroughout { .. } => format!(
            "Check the limits and credit of the {name} account, and what else is using {key}, or \
             {otherwise}."
        ),
        Cause::Shortage => "Raise the limit on open files (`ulimit -n`, or LimitNOFILE under \
            systemd), or run fewer calls at once. The provider is not at fault."
            .into(),
        Cause::RateLimited(_) | Cause::Overloaded | Cause::Disconnected => {
            format!("Try again {later}, or {otherwise}.")
        }
        Cause::QuotaGone => format!(
            "Add credit or raise the limit in the {name} account, or {otherwise}. Retrying will not \
             help until the quota is renewed."
        ),
        Cause::Unreachable => {
            format!(
                "Try again. If it persists, check the server's network access and {url}, if set."
            )
        }
        Cause::Timeout => format!("Try again, or name a faster model in {variable}."),
        Cause::UnknownModel if route.default_model == route.target.to_string() => {
            format!(
                "Name a model that the {name} account offers in {variable}, and check {url}, if set."
            )
        }
        Cause::UnknownModel => format!(
            "Name a current model in {variable}, such as {}.",
            route.default_model
        ),
        Cause::DoesNotFit { .. } | Cause::ContextExceeded | Cause::PromptCut { .. } => {
            format!("Shorten the input, or name a model with a larger context in {variable}.")
        }
        Cause::OverMinuteLimit | Cause::DoesNotFitMinute { .. } => {
            format!("Shorten the input, move the {name} account to a higher tier, or {otherwise}.")
        }
        Cause::Refused => {
            "Have a person look at the input. No other model is asked after a refusal.".into()
        }
        Cause::Truncated => {
            format!("Try again, or name a model that reasons more briefly in {variable}.")
        }
        Cause::Invalid => format!("Try again, or name a more capable model in {variable}."),
        Cause::Garbled => {
            format!("Try again. If it persists, check that {url}, if set, is the API's base URL.")
        }
        Cause::Redirected => format!("Set {url} to the API's final address."),
        Cause::SchemaUnsupported
        | Cause::CacheOptionUnsupported
        | Cause::SharingUnsupported
        | Cause::EffortUnsupported
        | Cause::ParameterUnsupported
        | Cause::Rejected => {
            format!("Check that {variable} names a chat model that the {name} account may use.")
        }
        Cause::ClientSetup => "Check that the server's system has root certificates.".into(),
    }
}

fn local_remedy(variable: &str, route: &Route, cause: Cause) -> Option<String> {
    let model = &route.target.model;
    Some(match cause {
        Cause::Unreachable => format!(
            "Start Ollama with `ollama serve` and fetch the model with `ollama pull {model}`, or set \
             TRIBUNAL_LOCAL_URL to your server (the default is {}). To use a hosted model instead, \
             set its key, such as ANTHROPIC_API_KEY or OPENAI_API_KEY.",
            route.target.provider.base_url
        ),
        Cause::UnknownModel => format!(
            "Run `ollama pull {model}`, or set {variable} to local/NAME with a name from `ollama \
             list`. For another server, check that TRIBUNAL_LOCAL_URL ends in /v1."
        ),
        Cause::DoesNotFit { .. } | Cause::ContextExceeded | Cause::PromptCut { .. } => RAISE_LOCAL_CONTEXT.to_owned(),
        Cause::Truncated if route.context <= CRAMPED_CONTEXT => RAISE_LOCAL_CONTEXT.to_owned(),
        Cause::Overloaded | Cause::Disconnected => {
            "Try again. If it persists, read the local server's log: the model may not fit in memory.".into()
        }
        Cause::BadKey | Cause::Forbidden => {
            "Set TRIBUNAL_LOCAL_API_KEY to the key that the local server was started with.".into()
        }
        _ => return None,
    })
}

fn bedrock_remedy(variable: &str, route: &Route, cause: Cause) -> Option<String> {
    let by_role = matches!(route.credential, Credential::Role(_));
    Some(match cause {
        Cause::BadKey | Cause::Forbidden if by_role => "Check that the role may call \
            bedrock:InvokeModel on this model and its inference profile, and that the account has \
            access to the model in the Bedrock console."
            .into(),
        Cause::NeedsUseCaseForm => "Open the model in the Bedrock console's catalogue and submit \
            the form, once for the account. Allow 15 minutes for it to take effect."
            .into(),
        Cause::NotSubscribed => {
            "The first call subscribes the account through AWS Marketplace, and \
            calls can succeed for 15 minutes before that fails. Give the account a payment method \
            that Marketplace accepts, check that the caller may use aws-marketplace:Subscribe, and \
            try again in two minutes."
                .into()
        }
        Cause::RegionDenied => format!(
            "A global. profile can send a request to any region. Name one for your own geography in \
             {variable}, such as {}, or have the policy allow Bedrock's other regions.",
            route.default_model.replace("global.", "eu.")
        ),
        Cause::UnknownModel => format!(
            "Name a model that this region offers in {variable}, and check the account's access to \
             it. Most need an inference profile's id, as in {}.",
            route.default_model
        ),
        Cause::QuotaGone | Cause::RefusedThroughout { .. } => format!(
            "Request a higher Bedrock quota in Service Quotas, or add a fallback route to {variable}."
        ),
        _ => return None,
    })
}
