//! Notices a statement that reaches further than its grounds, which the model lets pass.

mod guesses;
mod limits;
mod lookalikes;
mod sections;

pub(crate) use self::guesses::{
    guesses_at_a_comparison, guesses_at_a_pronoun, guesses_at_a_subject, guesses_at_an_order,
};
pub(crate) use self::limits::{drops_a_limit, widens_a_word};
pub(crate) use self::lookalikes::takes_a_lookalike;
pub(crate) use self::sections::{is_of_another_section, is_of_one_section};
