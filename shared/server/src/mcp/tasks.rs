//! MCP's tasks extension. A task is a run, which `get_result` reads and `cancel_run` ends.

use std::fmt;

use chrono::{DateTime, Utc};
use rmcp::model::{
    CallToolResponse, CallToolResult, CreateTaskResult, DetailedTask, GetTaskResult, JsonObject,
    Task, TaskPayload, TaskStatus, object,
};
use serde_json::json;
use tribunal_core::limits::RESULT_LIFETIME;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::result::{Detail, Status};
use tribunal_text::date::timestamp;

use crate::call::Call;
use crate::tools;

const POLL_MS: u64 = 1000;

/// All that a task has beyond its run stands in its id, so any instance can answer for it.
pub(super) struct TaskId {
    run: String,
    detail: Detail,
    created: DateTime<Utc>,
}

/// Makes a call start its run and not wait, and gives the detail that it asks for.
pub(super) fn without_waiting(arguments: &mut JsonObject) -> Detail {
    arguments.insert("wait_seconds".to_owned(), 0.into());
    detail(arguments.get("detail").and_then(|own| own.as_str()))
}

/// A task for a run that goes on, and any other reply as it is.
pub(super) fn offered(reply: CallToolResult, detail: Detail) -> CallToolResponse {
    let Some(run) = text(&reply, "run_id").filter(|_| status(&reply) == Some(Status::Running))
    else {
        return reply.into();
    };
    let id = TaskId {
        run: run.to_owned(),
        detail,
        created: Utc::now(),
    };
    CallToolResponse::Task(CreateTaskResult::new(id.task(true)))
}

impl TaskId {
    /// A run's own id serves too. Whether there is such a run is for the tools to say.
    pub fn read(text: &str) -> Self {
        let mut parts = text.split('-');
        Self {
            run: parts.next().unwrap_or_default().to_owned(),
            detail: detail(parts.next()),
            created: (parts.next())
                .and_then(|seconds| DateTime::from_timestamp(seconds.parse().ok()?, 0))
                .unwrap_or_else(Utc::now),
        }
    }

    pub async fn get(&self, call: Call) -> Result<GetTaskResult, Refusal> {
        let arguments = json!({"run_id": self.run, "detail": self.detail, "wait_seconds": 0});
        let reply = match tools::call("get_result", call, object(arguments)).await {
            // The run was refused once its text had been read, which is the outcome of the call.
            Err(refusal) if is_of_the_request(&refusal) => tools::refused(&refusal),
            other => other?,
        };
        let payload = match status(&reply) {
            Some(Status::Running) => TaskPayload::Working,
            Some(Status::Cancelled) => TaskPayload::Cancelled,
            _ => TaskPayload::Completed {
                result: object(json!(reply)),
            },
        };
        let task = self.task(payload == TaskPayload::Working);
        Ok(GetTaskResult::new(DetailedTask::new(task, payload)))
    }

    pub async fn cancel(&self, call: Call) -> Result<(), Refusal> {
        let arguments = json!({"run_id": self.run, "detail": Detail::Summary});
        match tools::call("cancel_run", call, object(arguments)).await {
            Err(refusal) if !is_of_the_request(&refusal) => Err(refusal),
            _ => Ok(()),
        }
    }

    fn task(&self, is_working: bool) -> Task {
        // A result is kept for its lifetime after its run ends, whenever that is.
        let age = (Utc::now() - self.created)
            .to_std()
            .ok()
            .filter(|_| is_working);
        let ttl = RESULT_LIFETIME + age.unwrap_or_default();
        let [created, now] = [self.created, Utc::now()].map(timestamp);
        Task::new(self.to_string(), TaskStatus::Working, created, now)
            .with_ttl_ms(ttl.as_millis() as u64)
            .with_poll_interval_ms(POLL_MS)
    }
}

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let detail = json!(self.detail);
        let detail = detail.as_str().unwrap_or_default();
        write!(f, "{}-{detail}-{}", self.run, self.created.timestamp())
    }
}

fn is_of_the_request(refusal: &Refusal) -> bool {
    matches!(
        refusal.code,
        RefusalCode::CostCapExceeded | RefusalCode::InputTooLarge
    )
}

fn detail(name: Option<&str>) -> Detail {
    let name = name.map(|own| own.trim().to_ascii_lowercase());
    serde_json::from_value(json!(name)).unwrap_or_default()
}

fn status(reply: &CallToolResult) -> Option<Status> {
    serde_json::from_value(json!(text(reply, "status"))).ok()
}

fn text<'a>(reply: &'a CallToolResult, field: &str) -> Option<&'a str> {
    reply.structured_content.as_ref()?[field].as_str()
}
