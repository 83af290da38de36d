//! The commands that a file defines, and their words where they are used.

use std::ops::Range;
use std::rc::Rc;

use super::names::{among, is_structure, silent_arguments};
use super::{Stretch, Writer};

const LATEX_DEFINERS: &str = "newcommand renewcommand providecommand DeclareRobustCommand \
    newrobustcmd renewrobustcmd DeclareMathOperator newenvironment renewenvironment";
const XPARSE_DEFINERS: &str = "NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand \
    DeclareDocumentCommand NewExpandableDocumentCommand";
const TEX_DEFINERS: &str = "def gdef edef xdef";
/// How many macros may stand within one another.
const LONGEST_CHAIN: usize = 32;
/// Of a key, an address or a file's name that is put together from arguments.
const LONGEST_SPELLING: usize = 2_000;

#[derive(Clone)]
pub(super) struct Macro<'a> {
    meaning: Meaning<'a>,
    /// False once it has been given other words in a branch or a group, which may not hold here.
    is_sure: bool,
    /// Whether it was given other words in the course of the text.
    has_changed: bool,
}

#[derive(Clone)]
enum Meaning<'a> {
    Text {
        body: Stretch,
        count: usize,
        /// What the first argument is when it is left out.
        default: Option<Stretch>,
    },
    /// Another name for a command that the file did not define.
    Alias(&'a str),
    /// Its arguments are marked off in a way of its own.
    Opaque,
}

/// A use of a macro, whose text is being read.
pub(super) struct Call {
    name: String,
    /// Each with its spelling.
    arguments: Rc<[(Stretch, String)]>,
    caller: Option<Rc<Call>>,
}

pub(super) fn is_definer(name: &str) -> bool {
    let lists = [LATEX_DEFINERS, XPARSE_DEFINERS, TEX_DEFINERS, "let newif"];
    lists.iter().any(|own| among(own, name))
}

impl<'a> Writer<'a, '_> {
    /// `definer` has been passed.
    pub(super) fn define(&mut self, definer: &str) {
        let Some(name) = self.defined_name() else {
            return;
        };
        let meaning = match definer {
            "newif" => None,
            "let" => self.borrowed_meaning(),
            _ if among(TEX_DEFINERS, definer) => {
                let pattern = self.cursor.until(|c| matches!(c, '{' | '%' | '\n'));
                let pattern = self.source[pattern].trim_start();
                let is_plain = "#1#2#3#4#5#6#7#8#9".starts_with(pattern);
                let start = self.cursor.at;
                let meaning = self.text_meaning(is_plain.then_some(pattern.len() / 2), None);
                // These two keep what other commands meant at the time.
                let is_frozen = matches!(definer, "edef" | "xdef")
                    && self.source[start..self.cursor.at].contains('\\');
                meaning.map(|own| if is_frozen { Meaning::Opaque } else { own })
            }
            _ if among(XPARSE_DEFINERS, definer) => {
                let kinds = self.cursor.group().map_or("", |own| &self.source[own]);
                let is_plain = kinds.chars().all(|c| matches!(c, 'm' | '+' | ' '));
                self.text_meaning(is_plain.then(|| kinds.matches('m').count()), None)
            }
            _ => {
                let mut option = || self.cursor.reach(&['[']).then(|| self.cursor.option())?;
                let (count, default) = (option(), option());
                let count = count.map_or(Some(0), |own| self.source[own].trim().parse().ok());
                self.text_meaning(count, default)
            }
        };
        if definer.ends_with("environment")
            && let Some(closing) = self.text_meaning(Some(0), None)
        {
            self.record(definer, format!("end{name}"), closing);
        }
        if let Some(meaning) = meaning {
            self.record(definer, name, meaning);
        }
    }

    /// Writes what `name` stands for. It has been passed, from the byte `start`.
    pub(super) fn expand(&mut self, name: &str, start: usize) {
        let Some(Macro {
            meaning, is_sure, ..
        }) = self.macros.get(name).cloned()
        else {
            return;
        };
        let callers = || std::iter::successors(self.call.as_deref(), |own| own.caller.as_deref());
        let is_endless = callers().any(|own| own.name == name) || callers().count() > LONGEST_CHAIN;
        if !is_sure {
            self.give_up(name);
        }
        let (body, count, default) = match meaning {
            Meaning::Alias(other) => return self.built_in(other, start),
            Meaning::Text {
                body,
                count,
                default,
            } if !is_endless => (body, count, default),
            _ => {
                self.give_up(name);
                return self.put(&format!("\\{name}"), start..self.cursor.at);
            }
        };
        if self.call.is_none() {
            self.site = start..self.cursor.at;
        }
        let arguments = match &body.call {
            // It was defined by another macro, whose arguments it keeps.
            Some(definer) if count == 0 => definer.arguments.clone(),
            _ => self.arguments(count, default),
        };
        let call = Call {
            name: name.to_owned(),
            arguments,
            caller: self.call.clone(),
        };
        self.enter(&Stretch {
            call: Some(Rc::new(call)),
            ..body
        });
    }

    /// Notes are read last, when it is no longer known what a macro meant where each was written.
    pub(super) fn doubt_changed_macros(&mut self) {
        for own in self.macros.values_mut() {
            own.is_sure &= !own.has_changed;
        }
    }

    /// Writes the argument that a `#` stands for. False when it stands for none.
    pub(super) fn parameter(&mut self) -> bool {
        let call = self.call.clone();
        let rest = self.cursor.rest();
        let Some((argument, _)) = call.as_deref().and_then(|call| call.named_by(rest)) else {
            return false;
        };
        self.cursor.at += "#1".len();
        self.enter(argument);
        // The macro's later words stand after the argument, so that a sentence's range holds it.
        if argument.call.is_none() && argument.bytes.end > self.site.end {
            let end = argument.bytes.end;
            let end = end + usize::from(self.source[end..].starts_with(['}', ']']));
            self.site = self.source.floor_char_boundary(end - 1)..end;
        }
        true
    }

    /// These bytes as they are written, with each argument in its place.
    pub(super) fn spelling(&self, bytes: Range<usize>) -> String {
        let mut rest = &self.source[bytes];
        let Some(call) = &self.call else {
            return rest.to_owned();
        };
        let mut spelt = String::new();
        while let Some(first) = rest.chars().next()
            && spelt.len() < LONGEST_SPELLING
        {
            let (length, own) = match call.named_by(rest) {
                Some((_, argument)) => ("#1".len(), argument.as_str()),
                None => (first.len_utf8(), &rest[..first.len_utf8()]),
            };
            spelt += own;
            rest = &rest[length..];
        }
        spelt
    }

    /// Passes a name that is put together, whose `\csname` has been passed.
    pub(super) fn made_name(&mut self) -> String {
        let name = self.cursor.until(|c| c == '\\');
        self.cursor.eat("\\endcsname");
        self.spelling(name).trim().to_owned()
    }

    fn arguments(&mut self, count: usize, mut default: Option<Stretch>) -> Rc<[(Stretch, String)]> {
        let mut next = || {
            let default = default.take();
            let given = match default {
                Some(_) => self.cursor.option(),
                None => self.cursor.token(),
            };
            let own = match (given, default) {
                (None, Some(default)) => default,
                (given, _) => self.stretch(given.unwrap_or_default()),
            };
            let (start, end) = (own.bytes.start, own.bytes.end);
            let end = end.min(self.source.floor_char_boundary(start + LONGEST_SPELLING));
            let spelling = self.spelling(start..end);
            self.room = self.room.saturating_sub(spelling.len());
            (own, spelling)
        };
        (0..count).map(|_| next()).collect()
    }

    fn defined_name(&mut self) -> Option<String> {
        let token = self.cursor.token()?;
        let token = self.spelling(token);
        Some(match token.trim().trim_start_matches('\\') {
            "csname" => self.made_name(),
            name => name.to_owned(),
        })
    }

    /// Passes what follows `\let` and its name.
    fn borrowed_meaning(&mut self) -> Option<Meaning<'a>> {
        self.cursor.skip_blanks();
        self.cursor.eat("=");
        let token = self.cursor.token()?;
        let Some(other) = self.source[token.clone()].strip_prefix('\\') else {
            return Some(Meaning::Text {
                body: self.stretch(token),
                count: 0,
                default: None,
            });
        };
        let known = self.macros.get(other);
        Some(known.map_or(Meaning::Alias(other), |own| own.meaning.clone()))
    }

    /// Passes a macro's text. Without a `count`, its arguments cannot be told apart.
    fn text_meaning(
        &mut self,
        count: Option<usize>,
        default: Option<Range<usize>>,
    ) -> Option<Meaning<'a>> {
        let body = self.cursor.token()?;
        // Within another macro, its parameters and the outer one's are mixed.
        let most = if self.call.is_some() { 0 } else { 9 };
        Some(match count.filter(|&count| count <= most) {
            Some(count) => Meaning::Text {
                body: self.stretch(body),
                count,
                default: default.map(|own| Stretch {
                    // Its words stand where the macro is used, which is not known yet.
                    call: Some(Rc::new(Call::without_arguments())),
                    ..self.stretch(own)
                }),
            },
            None => Meaning::Opaque,
        })
    }

    fn record(&mut self, definer: &str, name: String, meaning: Meaning<'a>) {
        let definer = definer.to_ascii_lowercase();
        let earlier = self.macros.get(&name).cloned();
        let is_kept = earlier.is_some() || silent_arguments(&name) > 0;
        // A bibliography's own commands only set its type.
        if self.is_in_bibliography || definer.starts_with("provide") && is_kept {
            return;
        }
        // LaTeX itself prints these, where the file does not name them.
        let is_latexs = definer.starts_with("renew") || name.starts_with('@');
        if let Meaning::Text { body, .. } = &meaning
            && (is_structure(&name) || is_latexs && earlier.is_none())
        {
            self.keep_if_prose(body.clone());
        }
        if is_structure(&name) {
            return;
        }
        let is_local = self.branches > 0 || self.environments > 0 || !self.groups.is_empty();
        let is_certain = !is_local && !self.is_listening && !definer.starts_with("new");
        let is_same = |own: &Macro<'a>| match (&own.meaning, &meaning) {
            (Meaning::Text { body, .. }, Meaning::Text { body: other, .. }) => {
                self.source[body.bytes.clone()] == self.source[other.bytes.clone()]
                    && (body.call.is_none() || !self.source[body.bytes.clone()].contains('#'))
            }
            (Meaning::Alias(one), Meaning::Alias(other)) => one == other,
            _ => false,
        };
        let has_changed = earlier
            .as_ref()
            .is_some_and(|own| own.has_changed || self.heard.is_none() && !is_same(own));
        let is_sure = is_certain || earlier.is_none_or(|own| own.is_sure && is_same(&own));
        let own = Macro {
            meaning,
            is_sure,
            has_changed,
        };
        self.macros.insert(name, own);
    }
}

impl Call {
    pub fn name(&self) -> &str {
        &self.name
    }

    fn without_arguments() -> Self {
        Self {
            name: String::new(),
            arguments: Rc::new([]),
            caller: None,
        }
    }

    /// The argument for the parameter that `text` begins with.
    fn named_by(&self, text: &str) -> Option<&(Stretch, String)> {
        let number = text.strip_prefix('#')?.chars().next()?.to_digit(10)?;
        self.arguments.get((number as usize).checked_sub(1)?)
    }
}
