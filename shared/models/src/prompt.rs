//! What a model is asked.

use std::sync::LazyLock;

use serde_json::{Value, json};
use tribunal_text::tokens;

#[derive(Clone)]
pub struct Prompt {
    /// The fixed part. It goes first, so that providers can cache it.
    pub system: String,
    pub user: String,
    pub schema_name: &'static str,
    /// Closed objects with every property required, and no `$ref`. Local servers enforce a schema
    /// without showing it to the model, so `system` has to explain the fields.
    pub schema: Value,
    /// The size of the visible answer. Room for reasoning is added to it.
    pub reply_tokens: u32,
    /// How many bytes at the start of `user` another call shares with this one, and so are worth
    /// caching. With none, nothing of the caller's is marked for the cache.
    pub shared_bytes: usize,
    /// Whether the task needs little reasoning.
    pub is_light: bool,
}

impl Prompt {
    /// The smallest question that still takes a schema.
    pub(crate) fn probe() -> &'static Self {
        static PROBE: LazyLock<Prompt> = LazyLock::new(|| Prompt {
            system: "This is a connection test. Reply with one JSON object.".to_owned(),
            user: r#"Reply with {"ok": true}."#.to_owned(),
            schema_name: "probe",
            schema: json!({
                "type": "object",
                "properties": {"ok": {"type": "boolean"}},
                "required": ["ok"],
                "additionalProperties": false,
            }),
            reply_tokens: 32,
            shared_bytes: 0,
            is_light: false,
        });
        &PROBE
    }

    /// The whole characters within `shared_bytes`.
    pub(crate) fn opening(&self) -> &str {
        let end = self.user.floor_char_boundary(self.shared_bytes);
        self.user.split_at(end).0
    }

    /// Shows the schema to a model. JSON mode at DashScope and Groq requires the word JSON.
    pub(crate) fn schema_in_words(&self) -> String {
        let schema = &self.schema;
        format!("Reply with only a JSON object that follows this schema:\n{schema}")
    }

    /// The estimate that is compared with [`Model::prompt_room`](crate::Model::prompt_room).
    pub fn tokens(&self) -> usize {
        let parts = [&self.system, &self.user, &self.schema.to_string()];
        parts.into_iter().map(|part| tokens::estimate(part)).sum()
    }
}
