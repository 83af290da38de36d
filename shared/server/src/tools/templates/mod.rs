//! The tools that read, register and import prompt templates.

mod import;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tribunal_core::refusal::Refusal;
use tribunal_templates::{
    Agent, Filter, Format, Statistics, Submission, Summary, Template, Variable,
};

use super::definition::{About, Access, Effect, Nothing, Tool};
use crate::call::Call;
use crate::library;

pub(super) fn tools() -> Vec<Tool> {
    let reads = |name, title, description| About {
        name,
        title,
        description,
        access: Access::Anyone,
        effect: Effect::Reads,
    };
    vec![
        Tool::new(
            reads(
                "list_prompt_templates",
                "List templates",
                "Lists built-in templates and yours. A template_id guides a review or a consult.",
            ),
            list,
        ),
        Tool::new(
            reads(
                "get_prompt_template",
                "Read a template",
                "Gives one template with its variables and content.",
            ),
            get,
        ),
        Tool::new(
            reads(
                "export_prompt_template",
                "Export a template",
                "Gives a template as a file for import_template_from_url.",
            ),
            export,
        ),
        Tool::new(
            reads(
                "get_template_statistics",
                "Count templates",
                "Counts the built-in templates and your own.",
            ),
            statistics,
        ),
        Tool::new(
            About {
                name: "register_custom_template",
                title: "Save a template",
                description: "Saves a template that only you can see. It can guide a seat, but \
                              not replace its rubric or veto.",
                access: Access::Owner,
                effect: Effect::Adds,
            },
            register,
        ),
        Tool::new(
            About {
                name: "import_template_from_url",
                title: "Import a template",
                description: "Saves an exported template as yours, from an allowed HTTPS host \
                              (by default GitHub raw files and Gists).",
                access: Access::Owner,
                effect: Effect::AsksAndAdds,
            },
            import::import,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct List {
    agent_id: Option<Agent>,
    /// startup, market, ethics, security, technical, synthesis, or your own.
    category: Option<String>,
    /// Each must match.
    #[serde(default)]
    tags: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    count: usize,
    templates: Vec<Summary>,
}

async fn list(call: Call, given: List) -> Result<Listed, Refusal> {
    let agent = given.agent_id.map(|agent| agent.to_string());
    let filter = Filter::new(agent.as_deref(), given.category.as_deref(), &given.tags)?;
    let custom = library::custom(&call).await?;
    let all = tribunal_templates::builtin().iter().chain(&custom);
    let matching = all.filter(|template| filter.matches(template));
    let templates: Vec<_> = matching.map(Template::summary).collect();
    Ok(Listed {
        count: templates.len(),
        templates,
    })
}

#[derive(Deserialize, JsonSchema)]
struct Get {
    template_id: String,
    #[serde(default = "super::arguments::yes")]
    include_content: bool,
}

#[derive(Serialize, JsonSchema)]
struct Got {
    #[serde(flatten)]
    summary: Summary,
    variables: Vec<Variable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<String>,
}

async fn get(call: Call, given: Get) -> Result<Got, Refusal> {
    let template = library::find(&call, &given.template_id).await?.into_owned();
    Ok(Got {
        summary: template.summary(),
        variables: template.variables,
        content: given.include_content.then_some(template.content),
    })
}

#[derive(Deserialize, JsonSchema)]
struct Export {
    template_id: String,
    #[schemars(extend("enum" = ["markdown", "md", "json"], "default" = "markdown"))]
    format: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Exported {
    template_id: String,
    format: &'static str,
    content_type: &'static str,
    exported_content: String,
}

async fn export(call: Call, given: Export) -> Result<Exported, Refusal> {
    let format = given.format.as_deref().map(Format::named).transpose()?;
    let format = format.unwrap_or_default();
    let template = library::find(&call, &given.template_id).await?;
    Ok(Exported {
        template_id: template.template_id.clone(),
        format: format.as_str(),
        content_type: format.content_type(),
        exported_content: template.export(format),
    })
}

async fn statistics(call: Call, _: Nothing) -> Result<Statistics, Refusal> {
    let custom = library::custom(&call).await?;
    Ok(tribunal_templates::statistics(&custom))
}

#[derive(Deserialize, JsonSchema)]
struct Register {
    name: String,
    agent_id: Agent,
    /// The guidance. It may hold {variable} slots.
    content: String,
    category: Option<String>,
    description: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
}

async fn register(call: Call, given: Register) -> Result<Summary, Refusal> {
    let owner = call.owner("save a template")?;
    let draft = Submission {
        name: given.name,
        agent_id: given.agent_id.to_string(),
        content: given.content,
        category: given.category,
        description: given.description,
        tags: given.tags,
        ..Submission::default()
    };
    let template = Template::custom(&library::new_id()?, draft)?;
    library::keep(&call, owner, &template).await?;
    Ok(template.summary())
}
