//! Gives a caller's template an id that no built-in one has.

use tribunal_core::refusal::Refusal;

use crate::catalogue::find_builtin;
use crate::submission::{Submission, checked_id};
use crate::template::Template;

impl Template {
    /// Checks a caller's template, and gives it `id`, which no built-in template may have.
    pub fn custom(id: &str, draft: Submission) -> Result<Self, Refusal> {
        draft.checked(id)?.with_id(id)
    }

    /// The same template under an id of the server's choosing, as an imported one needs before
    /// it is stored.
    pub fn with_id(self, id: &str) -> Result<Self, Refusal> {
        let template_id = checked_id(id)?;
        if find_builtin(&template_id).is_some() {
            return Err(Refusal::invalid(format!(
                "{template_id} is the id of a built-in template. Choose another."
            )));
        }
        Ok(Self {
            template_id,
            ..self
        })
    }
}
