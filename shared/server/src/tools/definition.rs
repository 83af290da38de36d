//! One tool: what is said of it, who may call it, and its handler.

use std::sync::{Arc, OnceLock};

use futures::future::{self, BoxFuture};
use futures::{FutureExt, TryFutureExt};
use rmcp::model::{CallToolResult, JsonObject, MetaObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tribunal_core::refusal::{Refusal, RefusalCode};

use super::{arguments, schema};
use crate::call::Call;
use crate::config::Config;
use crate::identity::CARD;

pub(crate) struct Tool {
    pub name: &'static str,
    pub title: &'static str,
    pub access: Access,
    description: &'static str,
    effect: Effect,
    input: OnceLock<Arc<JsonObject>>,
    output: OnceLock<Arc<JsonObject>>,
    make_input: fn() -> JsonObject,
    make_output: fn() -> JsonObject,
    handler: Handler,
}

/// What a tool's author says about it. The schemas come from its handler's types.
pub(crate) struct About {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub access: Access,
    pub effect: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Access {
    /// Needs no credential. An owner also reaches their own records through it.
    Anyone,
    /// Starts a run, so the anonymous policy and the limits decide.
    Policy,
    Owner,
    /// For owners, once the operator has turned coordination on.
    Coordination,
}

/// What a call does, from which all four hints follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Reads,
    /// Asks models and sources, and stores nothing that outlasts the run.
    Asks,
    /// Reaches outside the server, and may add a record.
    AsksAndAdds,
    Adds,
    Erases,
}

/// The arguments of a tool that takes none.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Nothing {}

type Answer = BoxFuture<'static, Result<CallToolResult, Refusal>>;
type Handler = Box<dyn Fn(Call, JsonObject) -> Answer + Send + Sync>;

impl Tool {
    pub fn new<A, O, F>(about: About, handle: impl Fn(Call, A) -> F + Send + Sync + 'static) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        O: Serialize + JsonSchema + 'static,
        F: Future<Output = Result<O, Refusal>> + Send + 'static,
    {
        let reply = |output| CallToolResult::structured(json!(output));
        Self::with_output(about, handle, reply, schema::output::<O>)
    }

    /// For a tool that gives a run, whose reply holds more than its output.
    pub fn replying<A, O, F>(
        about: About,
        handle: impl Fn(Call, A) -> F + Send + Sync + 'static,
        reply: fn(O) -> CallToolResult,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        O: JsonSchema + 'static,
        F: Future<Output = Result<O, Refusal>> + Send + 'static,
    {
        Self::with_output(about, handle, reply, || {
            schema::outline(schema::output::<O>())
        })
    }

    fn with_output<A, O, F>(
        about: About,
        handle: impl Fn(Call, A) -> F + Send + Sync + 'static,
        reply: fn(O) -> CallToolResult,
        make_output: fn() -> JsonObject,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        O: 'static,
        F: Future<Output = Result<O, Refusal>> + Send + 'static,
    {
        // An async block would hold the tool's future twice, for as long as its caller waits.
        let handler = move |call, checked| match arguments::typed(checked) {
            Ok(arguments) => handle(call, arguments).map_ok(reply).boxed(),
            Err(refusal) => future::err(refusal).boxed(),
        };
        Self {
            name: about.name,
            title: about.title,
            access: about.access,
            description: about.description,
            effect: about.effect,
            input: OnceLock::new(),
            output: OnceLock::new(),
            make_input: schema::input::<A>,
            make_output,
            handler: Box::new(handler),
        }
    }

    pub async fn call(&self, call: Call, given: JsonObject) -> Result<CallToolResult, Refusal> {
        if let Some(refusal) = self.refusal(&call.app.config) {
            return Err(refusal);
        }
        if matches!(self.access, Access::Owner | Access::Coordination) {
            call.owner(&format!("call {}", self.name))?;
        }
        let checked = arguments::conform(given, self.input())?;
        (self.handler)(call, checked).await
    }

    /// Why the tool is temporarily unavailable, when it is.
    pub fn refusal(&self, config: &Config) -> Option<Refusal> {
        let (code, cause) = if config.disabled_tools.contains(&self.name) {
            let cause = "is switched off for maintenance. Try again later, or ask the operator";
            (RefusalCode::ToolUnavailable, cause)
        } else if self.access == Access::Coordination && !config.coordination {
            let cause = "is not switched on here. The operator can set TRIBUNAL_COORDINATION=on";
            (RefusalCode::CoordinationTemporarilyDisabled, cause)
        } else {
            return None;
        };
        Some(Refusal::new(code, format!("{} {cause}.", self.name)))
    }

    pub fn listed(&self, config: &Config) -> rmcp::model::Tool {
        let description = match self.refusal(config) {
            Some(_) => format!("Temporarily unavailable. {}", self.description),
            None => self.description.to_owned(),
        };
        let effect = self.effect;
        let hints = ToolAnnotations::with_title(self.title)
            .read_only(matches!(effect, Effect::Reads | Effect::Asks))
            .destructive(effect == Effect::Erases)
            .idempotent(matches!(effect, Effect::Reads | Effect::Erases))
            .open_world(matches!(effect, Effect::Asks | Effect::AsksAndAdds));
        let mut listed = rmcp::model::Tool::new(
            self.name,
            description,
            schema::listed((**self.input()).clone()),
        )
        .with_title(self.title)
        .with_raw_output_schema(Arc::clone(self.output()))
        .with_annotations(hints);
        // The card follows a running result by itself, so get_result would only show it twice.
        if self.access == Access::Policy {
            let app = ("ui".to_owned(), json!({ "resourceUri": CARD }));
            listed.meta = Some(MetaObject(JsonObject::from_iter([app])));
        }
        listed
    }

    fn output(&self) -> &Arc<JsonObject> {
        self.output.get_or_init(|| Arc::new((self.make_output)()))
    }

    fn input(&self) -> &Arc<JsonObject> {
        self.input.get_or_init(|| Arc::new((self.make_input)()))
    }
}
