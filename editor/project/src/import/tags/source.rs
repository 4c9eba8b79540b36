//! The tags and redirects that a game's folder, an ini, a C++ file or a tag table lists.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use combowright_runtime::builtin;

use super::code;
use super::ini::{self, Entry};
use crate::check_tag;
use crate::engines::files_in;
use crate::export::TAG_INI_NAME;
use crate::import::table::{Cell, Table, normalised};
use crate::storage::text;

/// Everything that was read. The maps' keys are tags in lower case.
#[derive(Default)]
pub(super) struct Source {
    pub tags: BTreeMap<String, ListedTag>,
    pub redirects: BTreeMap<String, String>,
    /// The lines and rows that could not be read, each with its cause.
    pub skipped: Vec<String>,
    pub notes: Vec<String>,
}

/// A tag as the source lists it.
pub(super) struct ListedTag {
    pub tag: String,
    pub comment: String,
    /// Whether only an ini that Combowright exported lists it.
    pub is_only_in_export: bool,
}

/// Whether a file is for this import, and not a sheet of moves.
pub fn holds_tags(path: &Path) -> bool {
    const MOST_COLUMNS: usize = 4;
    path.is_dir()
        || is_ini(path)
        || code::is_source(path)
        || tag_table(path).is_ok_and(|(_, table)| table.header.len() <= MOST_COLUMNS)
}

fn is_ini(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ini"))
}

/// Reads a table, and finds its column of tags.
fn tag_table(path: &Path) -> Result<(usize, Table), String> {
    let table = Table::read(path, None, |title| ["tag", "devcomment"].contains(&normalised(title).as_str()))?;
    let column = table.header.iter().position(|title| normalised(title) == "tag");
    Ok((column.ok_or("it has no column named Tag")?, table))
}

/// Lists the files in which Unreal keeps tags, given its project's folder, Config or Tags.
fn config_files(folder: &Path) -> Vec<PathBuf> {
    let config = if folder.join("Config").is_dir() { folder.join("Config") } else { folder.into() };
    let tags_folder = if config.ends_with("Tags") { config.clone() } else { config.join("Tags") };
    let mut files = vec![config.join("DefaultGameplayTags.ini"), config.join("DefaultEngine.ini")];
    for entry in walkdir::WalkDir::new(tags_folder).sort_by_file_name().into_iter().flatten() {
        files.push(entry.into_path());
    }
    files.retain(|path| is_ini(path) && path.is_file());
    files
}

/// Lists the C++ files in a game's Source and Plugins folders. In a folder with neither, it lists them all.
fn source_files(folder: &Path) -> Vec<PathBuf> {
    let mut roots = vec![folder.join("Source"), folder.join("Plugins")];
    if !roots.iter().any(|root| root.is_dir()) {
        roots = vec![folder.into()];
    }
    let mut files: Vec<_> =
        roots.iter().flat_map(|root| files_in(root, &["Content", "ThirdParty"])).flatten().collect();
    files.retain(|file| code::is_source(file));
    files.sort();
    files
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, String> {
        let mut source = Self::default();
        if path.is_dir() {
            for file in config_files(path) {
                source.read_ini(&file)?;
            }
            for file in source_files(path) {
                source.read_code(&file);
            }
        } else if code::is_source(path) {
            source.read_code(path);
        } else if is_ini(path) {
            source.read_ini(path)?;
        } else {
            source.read_table(path)?;
        }
        if source.tags.is_empty() && source.redirects.is_empty() && source.skipped.is_empty() {
            return Err("it lists no gameplay tags".into());
        }
        Ok(source)
    }

    fn read_table(&mut self, path: &Path) -> Result<(), String> {
        let (tag_column, table) = tag_table(path)?;
        let comment_column =
            table.header.iter().position(|title| ["devcomment", "comment"].contains(&normalised(title).as_str()));
        for row in &table.rows {
            let comment = comment_column.map_or("", |column| row.text(column));
            let listed =
                ListedTag { tag: row.text(tag_column).into(), comment: comment.into(), is_only_in_export: false };
            let complaint = row.cells.get(tag_column).and_then(Cell::complaint);
            if let Some(cause) = complaint.or_else(|| self.add_tag(listed).err()) {
                self.skipped.push(format!("row {}: {cause}", row.number));
            }
        }
        self.notes = table.workbook_notes();
        Ok(())
    }

    fn read_ini(&mut self, path: &Path) -> Result<(), String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let bytes = text::read_bytes(path).map_err(|cause| format!("{name}: {cause}"))?;
        let text = text::decode(&bytes).map_err(|cause| format!("{name}: {cause}"))?;
        let entries: Vec<_> = text.lines().map(ini::entry).collect();
        let is_export =
            name.eq_ignore_ascii_case(TAG_INI_NAME) || lists_every_builtin(entries.iter().flatten().flatten());
        for (number, entry) in (1..).zip(entries) {
            let added = match entry {
                Ok(Some(Entry::Tag { tag, comment })) => {
                    self.add_tag(ListedTag { tag, comment, is_only_in_export: is_export })
                }
                Ok(Some(Entry::Redirect { old, new })) => self.add_redirect(&old, new),
                Ok(None) => Ok(()),
                Err(cause) => Err(cause),
            };
            if let Err(cause) = added {
                self.skipped.push(format!("{name}, line {number}: {cause}"));
            }
        }
        Ok(())
    }

    fn read_code(&mut self, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let bytes = match text::read_bytes(path) {
            Ok(bytes) => bytes,
            Err(cause) => return self.skipped.push(format!("{name}: {cause}")),
        };
        // Comments in a local code page are common in C++, and are no reason to refuse a file.
        let (source, ..) = encoding_rs::UTF_8.decode(&bytes);
        for code::Definition { line, tag, comment } in code::definitions(&source) {
            let comment = if comment.contains(char::REPLACEMENT_CHARACTER) { String::new() } else { comment };
            let added = match tag {
                Some(tag) if tag.contains(char::REPLACEMENT_CHARACTER) => Err("its tag is not UTF-8".into()),
                Some(tag) => self.add_tag(ListedTag { tag, comment, is_only_in_export: false }),
                None => Err("its tag is not written out as text".into()),
            };
            if let Err(cause) = added {
                self.skipped.push(format!("{name}, line {line}: {cause}"));
            }
        }
    }

    /// A tag that is listed again keeps its first spelling and its first comment.
    fn add_tag(&mut self, listed: ListedTag) -> Result<(), String> {
        check_tag(&listed.tag).map_err(|cause| format!("\"{}\" is not a tag. {cause}", listed.tag))?;
        let lower = listed.tag.to_lowercase();
        let Some(known) = self.tags.get_mut(&lower) else {
            self.tags.insert(lower, listed);
            return Ok(());
        };
        known.is_only_in_export &= listed.is_only_in_export;
        if known.comment.is_empty() {
            known.comment = listed.comment;
        }
        Ok(())
    }

    fn add_redirect(&mut self, old: &str, new: String) -> Result<(), String> {
        check_tag(&new).map_err(|cause| cause.0)?;
        self.redirects.insert(old.to_lowercase(), new);
        Ok(())
    }

    /// Follows a tag's redirects to their end. Those that go round in a circle lead nowhere.
    pub fn redirected(&self, tag: &str) -> Option<&str> {
        let mut target = self.redirects.get(&tag.to_lowercase())?;
        for _ in 0..self.redirects.len() {
            match self.redirects.get(&target.to_lowercase()) {
                Some(next) => target = next,
                None => return Some(target),
            }
        }
        None
    }
}

/// Tells an exported ini that has been given another name.
fn lists_every_builtin<'a>(entries: impl Iterator<Item = &'a Entry>) -> bool {
    let mut missing: BTreeSet<_> = builtin::TAGS.iter().copied().collect();
    for entry in entries {
        if let Entry::Tag { tag, .. } = entry {
            missing.remove(tag.as_str());
        }
    }
    missing.is_empty()
}
