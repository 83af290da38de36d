#![cfg(test)]

mod arguments;
mod boundary;
mod byok;
mod catalogue;
mod coordination;
mod history;
mod isolation;
mod limits;
mod logs;
mod oauth;
mod pages;
mod runs;
mod stdio;
mod support;
mod templates;
mod transport;
mod uploads;
