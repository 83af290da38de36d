//! The rules that decide what a result may say.
#![cfg(test)]

mod cases;
mod checks;
mod consistency;
mod corpus;
mod detail;
mod figures;
mod gate;
mod ledger;
mod problems;
mod reply;
mod slips;
mod support;
mod synthesis;
mod synthesis_properties;
mod task;
mod tie_corpus;
