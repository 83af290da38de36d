//! The part that holds a Word file's comments, and those that an earlier check left in it.

use std::collections::{HashMap, HashSet};

use roxmltree::{Document as Tree, Node};
use tribunal_core::result::AUTHOR;
use tribunal_documents::ReadError;

use super::runs::Signature;
use super::splice::{Splice, binding, escaped, namespace, tag};
use crate::package::{Package, folder_of, linked, links_part};
use crate::word::parts::KIND;
use crate::xml::{self, Element};

const TYPES: &str = "[Content_Types].xml";
const TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml";
const LINKS: &str = "http://schemas.openxmlformats.org/package/2006/relationships";
const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
/// Opens a comment's last line, by which a later check knows what it is about.
const FINDING: &str = "Finding ";
/// Ends that line, in a comment that explains a tracked change.
const TRACKED: &str = ", tracked";

pub(super) struct Comments<'a> {
    package: &'a Package<'a>,
    main: &'a str,
    /// The body's, the two kinds of notes', and the comments'.
    trees: &'a [Tree<'a>],
    /// Tribunal's own that this check replaces, by their ids.
    stale: HashMap<&'a str, Node<'a, 'a>>,
    /// The findings whose comments stay.
    kept: HashSet<String>,
    added: String,
}

impl<'a> Comments<'a> {
    /// An earlier comment stays while it explains a change that is still open, or has an answer.
    pub fn new(
        package: &'a Package<'a>,
        main: &'a str,
        trees: &'a [Tree<'a>],
    ) -> Result<Self, ReadError> {
        let (answered, explaining) = (answered(package, main)?, explaining(trees));
        let (mut stale, mut kept) = (HashMap::new(), HashSet::new());
        for own in trees[3].root_element().parts().filter(|own| is_ours(*own)) {
            let last = own.parts().last();
            let words = last
                .iter()
                .flat_map(Node::descendants)
                .filter(Node::is_text);
            let words = String::from_iter(words.flat_map(|own| own.text()));
            let Some((id, finding)) = own.get("id").zip(words.trim().strip_prefix(FINDING)) else {
                continue;
            };
            let key = last.and_then(|own| own.get("paraId"));
            let explains = finding.ends_with(TRACKED) && explaining.contains(id);
            if explains || key.is_some_and(|own| answered.contains(own)) {
                kept.insert(finding.trim_end_matches(TRACKED).to_owned());
            } else {
                stale.insert(id, own);
            }
        }
        Ok(Self {
            package,
            main,
            trees,
            stale,
            kept,
            added: String::new(),
        })
    }

    pub fn has(&self, finding: &str) -> bool {
        self.kept.contains(finding)
    }

    /// Gives the new comment's id.
    pub fn add<'b>(
        &mut self,
        (finding, is_tracked): (&str, bool),
        lines: impl Iterator<Item = &'b str>,
        signature: &Signature,
    ) -> usize {
        let ((id, signed), root) = (signature.next(), self.trees[3].root_element());
        let binding = if root.name() == "comments" {
            binding(root)
        } else {
            String::new()
        };
        let paragraph = |line: &str| {
            let text = escaped(line);
            format!(
                r#"<w:p><w:r><w:rPr><w:sz w:val="18"/></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r></w:p>"#
            )
        };
        self.added += &format!(r#"<w:comment{binding} {signed} w:initials="T">"#);
        self.added.extend(lines.map(paragraph));
        let tracked = if is_tracked { TRACKED } else { "" };
        self.added += &paragraph(&format!("{FINDING}{finding}{tracked}"));
        self.added += "</w:comment>";
        id
    }

    /// Takes the stale ones' marks out of `splices`, and gives the other parts that have to change.
    pub fn finish(self, splices: &mut Vec<Splice<'_>>) -> Result<Vec<(String, String)>, ReadError> {
        for (tree, splice) in self.trees.iter().zip(&mut *splices) {
            let is_mark = |own: &Node| {
                own.name().starts_with("comment")
                    && own.get("id").is_some_and(|id| self.stale.contains_key(id))
            };
            for mark in tree.descendants().filter(is_mark) {
                let is_all_of = |run: &Node| {
                    run.name() == "r" && run.parts().all(|own| own == mark || own.name() == "rPr")
                };
                splice.replace(
                    mark.parent().filter(is_all_of).unwrap_or(mark).range(),
                    String::new(),
                );
            }
        }
        let links = self.package.links(self.main)?;
        let name = linked(&links, "comments");
        if let Some((name, mut own)) = name.filter(|own| self.package.has(own)).zip(splices.pop()) {
            if !self.added.is_empty() {
                own.append(self.trees[3].root_element(), &self.added);
            }
            return Ok(Vec::from_iter(
                own.finish().map(|xml| (name.to_owned(), xml)),
            ));
        }
        if self.added.is_empty() {
            return Ok(Vec::new());
        }
        self.new_part(name)
    }

    /// With its entries among the package's types and, unless it is `named`, the body's links.
    fn new_part(&self, named: Option<&str>) -> Result<Vec<(String, String)>, ReadError> {
        let Self {
            package,
            main,
            added,
            ..
        } = self;
        let dialect = namespace(self.trees[0].root_element());
        let folder = folder_of(main);
        let name = named.map_or_else(|| format!("{folder}comments.xml"), str::to_owned);
        let xml = format!(
            r#"{DECLARATION}<w:comments xmlns:w="{}">{added}</w:comments>"#,
            escaped(dialect)
        );
        let mut parts = vec![(name.clone(), xml)];
        let mut enter = |part: &str, text: String, element: &str, attributes: String| {
            let (tree, mut splice) = (xml::parse(&text, KIND)?, Splice::new(&text));
            let root = tree.root_element();
            let prefix = tag(root).strip_suffix(root.name()).unwrap_or_default();
            splice.append(root, &format!("<{prefix}{element} {attributes}/>"));
            parts.extend(splice.finish().map(|xml| (part.to_owned(), xml)));
            Ok::<_, ReadError>(())
        };
        let (types, path) = (package.text(TYPES)?, format!("\"/{}\"", escaped(&name)));
        if !types.contains(&path) {
            enter(
                TYPES,
                types,
                "Override",
                format!(r#"PartName={path} ContentType="{TYPE}""#),
            )?;
        }
        if named.is_none() {
            let kinds = match dialect.contains("purl.oclc.org") {
                true => "http://purl.oclc.org/ooxml/officeDocument/relationships",
                false => "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
            };
            let part = links_part(main);
            let text = match package.has(&part) {
                true => package.text(&part)?,
                false => format!(r#"{DECLARATION}<Relationships xmlns="{LINKS}"/>"#),
            };
            let link = format!(r#"Id="rIdTribunal" Type="{kinds}/comments" Target="comments.xml""#);
            enter(&part, text, "Relationship", link)?;
        }
        Ok(parts)
    }
}

fn is_ours(node: Node<'_, '_>) -> bool {
    node.get("author") == Some(AUTHOR)
}

/// The keys of the last paragraphs of the comments that somebody has answered.
fn answered(package: &Package<'_>, main: &str) -> Result<HashSet<String>, ReadError> {
    let links = package.links(main)?;
    let Some(part) = linked(&links, "commentsExtended").filter(|own| package.has(own)) else {
        return Ok(HashSet::new());
    };
    let text = package.text(part)?;
    let tree = xml::parse(&text, KIND)?;
    let parents = tree.descendants().filter_map(|own| own.get("paraIdParent"));
    Ok(parents.map(str::to_owned).collect())
}

/// The ids of the comments whose words, or whose note, hold a change of Tribunal's.
fn explaining<'a>(trees: &'a [Tree<'a>]) -> HashSet<&'a str> {
    let is_change = |own: Node| matches!(own.name(), "ins" | "del") && is_ours(own);
    let notes = trees[1..3]
        .iter()
        .flat_map(|tree| tree.root_element().parts());
    let changed = notes.filter(|note| note.descendants().any(is_change));
    let changed: HashSet<_> = changed
        .map(|note| (Some(note.name()), note.get("id")))
        .collect();
    let (mut open, mut found) = (HashSet::new(), HashSet::new());
    for own in trees[0].descendants() {
        match (own.name(), own.get("id")) {
            ("commentRangeStart", Some(id)) => drop(open.insert(id)),
            ("commentRangeEnd", Some(id)) => drop(open.remove(id)),
            (name, id)
                if is_change(own) || changed.contains(&(name.strip_suffix("Reference"), id)) =>
            {
                found.extend(open.drain());
            }
            _ => {}
        }
    }
    found
}
