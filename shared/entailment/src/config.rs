//! A model's `config.json`, held to the one architecture that is written here.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::ModelError;
use crate::files::CONFIG;
use crate::vector::LANES;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub max_position_embeddings: usize,
    pub position_buckets: usize,
    pub layer_norm_eps: f32,
    model_type: String,
    hidden_act: String,
    pooler_hidden_act: Option<String>,
    norm_rel_ebd: String,
    /// A list, or names between bars.
    pos_att_type: Value,
    max_relative_positions: i64,
    relative_attention: bool,
    share_att_key: bool,
    position_biased_input: bool,
    type_vocab_size: usize,
    conv_kernel_size: usize,
    id2label: BTreeMap<usize, String>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self, ModelError> {
        let bytes = std::fs::read(path).map_err(|e| ModelError::unreadable(CONFIG, e))?;
        let config: Self =
            serde_json::from_slice(&bytes).map_err(|e| ModelError::unreadable(CONFIG, e))?;
        match config.requirements().into_iter().find(|(holds, _)| !holds) {
            Some((_, lack)) => Err(ModelError::Unsupported(lack)),
            None => Ok(config),
        }
    }

    pub fn labels(&self) -> usize {
        self.id2label.len()
    }

    /// How far apart two tokens may be before all distances are alike.
    pub fn farthest(&self) -> usize {
        let own = usize::try_from(self.max_relative_positions).ok();
        own.filter(|&own| own > 0)
            .unwrap_or(self.max_position_embeddings)
    }

    /// Its probability. Models differ in what other labels they have.
    pub fn entailment(&self, logits: &[f32]) -> Result<f64, ModelError> {
        if !logits.iter().all(|logit| logit.is_finite()) {
            return Err(ModelError::computing("its scores are not numbers"));
        }
        let highest = logits.iter().copied().fold(f32::MIN, f32::max);
        let weight = |logit: &f32| f64::from(logit - highest).exp();
        let total: f64 = logits.iter().map(weight).sum();
        Ok(self
            .label("entailment")
            .map_or(0.0, |at| weight(&logits[at]) / total))
    }

    /// Models order their labels differently.
    fn label(&self, name: &str) -> Option<usize> {
        let mut labels = self.id2label.values();
        labels.position(|label| label.eq_ignore_ascii_case(name))
    }

    fn requirements(&self) -> [(bool, &'static str); 5] {
        let kinds = self.pos_att_type.to_string().to_lowercase();
        let is_v3 = self.relative_attention
            && self.share_att_key
            && !self.position_biased_input
            && (self.type_vocab_size, self.conv_kernel_size) == (0, 0)
            && self.norm_rel_ebd == "layer_norm"
            && kinds.contains("p2c")
            && kinds.contains("c2p");
        let pooler = self.pooler_hidden_act.as_deref().unwrap_or("gelu");
        let is_whole = |size: usize, parts: usize| size > 0 && size.is_multiple_of(parts);
        let has_sizes = is_whole(self.hidden_size, LANES)
            && is_whole(self.hidden_size, self.num_attention_heads)
            && is_whole(self.intermediate_size, LANES)
            && (1..=100).contains(&self.num_hidden_layers)
            && (256..=8_192).contains(&self.max_position_embeddings)
            && (2..=self.farthest()).contains(&self.position_buckets);
        [
            (self.model_type == "deberta-v2", "its model_type is another"),
            (is_v3, "it places tokens in another way"),
            (
                self.hidden_act == "gelu" && pooler == "gelu",
                "its activation is not GELU",
            ),
            (has_sizes, "its sizes do not fit together"),
            (
                self.label("entailment").is_some(),
                "none of its labels is entailment",
            ),
        ]
    }
}
