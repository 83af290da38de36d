//! The zip archive that holds a modern Office or OpenDocument file.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use tribunal_core::evidence::own_output::MARK;
use tribunal_documents::{ReadError, decode_text};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::xml::{self, Element};

const KIND: &str = "Office file";
/// For one part. The sheet behind 100 MB of text takes several times that.
const MOST_MEGABYTES: usize = 500;
/// Even a sheet of equal rows packs less tightly than this.
const MOST_PACKING: u64 = 400;

pub(crate) struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

/// A relationship from one part to another, or to an address.
pub(crate) struct Link {
    /// The last word of its type.
    pub kind: String,
    pub target: String,
}

pub(crate) type Links = BTreeMap<String, Link>;

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let mut archive =
            ZipArchive::new(Cursor::new(bytes)).map_err(|_| ReadError::damaged(KIND))?;
        for index in 0..archive.len() {
            let entry = archive
                .by_index_raw(index)
                .map_err(|_| ReadError::damaged(KIND))?;
            let most = (entry.compressed_size().saturating_mul(MOST_PACKING) >> 20) as usize;
            let megabytes = most.clamp(20, MOST_MEGABYTES);
            if entry.size() > (megabytes as u64) << 20 {
                return Err(ReadError::Inflates { megabytes });
            }
        }
        Ok(Self(archive))
    }

    pub fn has(&self, part: &str) -> bool {
        self.0.index_for_name(part).is_some()
    }

    /// Hands over the part's bytes, and never more of them than the archive declared.
    pub fn with_part<T>(
        &self,
        part: &str,
        read: impl FnOnce(&mut dyn Read) -> Option<T>,
    ) -> Result<T, ReadError> {
        let mut archive = self.0.clone();
        let entry = archive
            .by_name(part)
            .map_err(|_| ReadError::damaged(KIND))?;
        let size = entry.size();
        read(&mut entry.take(size + 1)).ok_or_else(|| ReadError::damaged(KIND))
    }

    pub fn text(&self, part: &str) -> Result<String, ReadError> {
        let mut bytes = Vec::new();
        self.with_part(part, |entry| entry.read_to_end(&mut bytes).ok())?;
        String::from_utf8(bytes).or_else(|other| decode_text(other.as_bytes()))
    }

    /// The part that holds an Office file's document.
    pub fn main(&self) -> Result<Option<String>, ReadError> {
        Ok(linked(&self.links("")?, "officeDocument").map(str::to_owned))
    }

    /// The archive with these parts in place of its own, or added. No other is even unpacked.
    pub fn with_changed(&self, mut parts: BTreeMap<String, String>) -> Result<Vec<u8>, ReadError> {
        let (mut archive, mut written) = (self.0.clone(), ZipWriter::new(Cursor::new(Vec::new())));
        let write = || {
            let add = |to: &mut ZipWriter<_>, (name, xml): (String, String)| {
                to.start_file(
                    name,
                    SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated),
                )?;
                ZipResult::Ok(to.write_all(xml.as_bytes())?)
            };
            for index in 0..archive.len() {
                let entry = archive.by_index_raw(index)?;
                match parts.remove_entry(&*entry.name()?) {
                    Some(part) => add(&mut written, part)?,
                    None => written.raw_copy_file(entry)?,
                }
            }
            (parts.into_iter()).try_for_each(|part| add(&mut written, part))?;
            written.set_comment(MARK)?;
            written.finish()
        };
        write()
            .map(Cursor::into_inner)
            .map_err(|_| ReadError::damaged(KIND))
    }

    /// By id. The empty name stands for the package itself.
    pub fn links(&self, part: &str) -> Result<Links, ReadError> {
        let (folder, name) = (folder_of(part), links_part(part));
        if !self.has(&name) {
            return Ok(Links::new());
        }
        let text = self.text(&name)?;
        let tree = xml::parse(&text, KIND)?;
        let link = |node: roxmltree::Node<'_, '_>| {
            let (kind, target) = (
                node.get("Type")?.rsplit('/').next()?.to_owned(),
                node.get("Target")?,
            );
            let target = match node.get("TargetMode") {
                Some("External") => target.to_owned(),
                _ => resolved(folder, target),
            };
            Some((node.get("Id")?.to_owned(), Link { kind, target }))
        };
        Ok(tree.root_element().parts().filter_map(link).collect())
    }
}

pub(crate) fn linked<'a>(links: &'a Links, kind: &str) -> Option<&'a str> {
    Some(&links.values().find(|link| link.kind == kind)?.target)
}

/// With its final slash.
pub(crate) fn folder_of(part: &str) -> &str {
    &part[..part.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The part that holds this one's links.
pub(crate) fn links_part(part: &str) -> String {
    let (folder, file) = part.split_at(folder_of(part).len());
    format!("{folder}_rels/{file}.rels")
}

fn resolved(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in start.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            step => path.push(step),
        }
    }
    path.join("/")
}
