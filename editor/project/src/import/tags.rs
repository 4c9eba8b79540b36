//! Gameplay tags and their redirects, from Unreal's Config folder, one of its ini files, or a tag table.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use combowright_runtime::assets::Augment;
use combowright_runtime::builtin;
use serde_json::json;

use super::table::{Table, plain};
use super::{Effect, Plan};
use crate::schema::NameKind;
use crate::storage::text;
use crate::wording::{counted, same_tag};
use crate::{Edit, Key, Place, Project, check_tag};

/// By the tag in lower case.
#[derive(Default)]
struct Source {
    tags: BTreeMap<String, (String, String)>,
    redirects: BTreeMap<String, String>,
    skipped: Vec<String>,
}

fn is_ini(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ini"))
}

fn tag_table(path: &Path) -> Result<(usize, Table), String> {
    let table = Table::read(path, |title| ["tag", "devcomment"].contains(&plain(title).as_str()))?;
    Ok((table.header.iter().position(|title| plain(title) == "tag").ok_or("it has no column named Tag")?, table))
}

/// Whether a file is for this import, and not a sheet of moves.
pub fn holds_tags(path: &Path) -> bool {
    path.is_dir() || is_ini(path) || tag_table(path).is_ok_and(|(_, table)| table.header.len() <= 4)
}

/// The files in which Unreal keeps tags, given its project's folder, Config or Tags.
fn config_files(folder: &Path) -> Vec<PathBuf> {
    let config = Some(folder.join("Config")).filter(|config| config.is_dir()).unwrap_or(folder.into());
    let lists = walkdir::WalkDir::new(if config.ends_with("Tags") { config.clone() } else { config.join("Tags") })
        .sort_by_file_name();
    let defaults = ["DefaultGameplayTags.ini", "DefaultEngine.ini"].map(|name| config.join(name));
    defaults
        .into_iter()
        .chain(lists.into_iter().flatten().map(walkdir::DirEntry::into_path))
        .filter(|path| is_ini(path) && path.is_file())
        .collect()
}

/// The fields of `(Tag="A.B",DevComment="Says \"hi\", twice")`, by their names in lower case.
fn fields(text: &str) -> Option<BTreeMap<String, String>> {
    let (mut letters, mut fields) = (text.trim().strip_prefix('(')?.chars(), BTreeMap::new());
    let (mut name, mut value, mut is_quoted) = (String::new(), String::new(), false);
    loop {
        match letters.next()? {
            '"' => is_quoted = !is_quoted,
            '\\' if is_quoted => value.push(match letters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                letter => letter,
            }),
            letter if is_quoted => value.push(letter),
            '=' => name = std::mem::take(&mut value).to_lowercase(),
            ',' => _ = fields.insert(std::mem::take(&mut name), std::mem::take(&mut value)),
            ')' => break,
            letter => value.extend((!letter.is_whitespace()).then_some(letter)),
        }
    }
    fields.insert(name, value);
    Some(fields)
}

impl Source {
    fn add(&mut self, tag: &str, comment: &str) -> Result<(), String> {
        check_tag(tag).map_err(|cause| format!("\"{tag}\" is not a tag. {cause}"))?;
        let (_, known) = self.tags.entry(tag.to_lowercase()).or_insert_with(|| (tag.into(), String::new()));
        if known.is_empty() {
            *known = comment.into();
        }
        Ok(())
    }

    fn line(&mut self, line: &str) -> Result<(), String> {
        let Some((key, value)) = line.trim().trim_start_matches(['+', '.']).split_once('=') else { return Ok(()) };
        let field = |name: &str| {
            fields(value)
                .ok_or("a quote or a bracket is missing")?
                .remove(&name.to_lowercase())
                .ok_or(format!("it has no {name}"))
        };
        match key.trim().to_lowercase().as_str() {
            "gameplaytaglist" | "restrictedgameplaytaglist" => {
                self.add(&field("Tag")?, &field("DevComment").unwrap_or_default())
            }
            "gameplaytagredirects" => {
                let new = field("NewTagName")?;
                check_tag(&new).map_err(|cause| cause.0)?;
                self.redirects.insert(field("OldTagName")?.to_lowercase(), new);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn read(path: &Path) -> Result<Self, String> {
        let mut source = Self::default();
        if !(path.is_dir() || is_ini(path)) {
            let (column, table) = tag_table(path)?;
            let comments =
                table.header.iter().position(|title| ["devcomment", "comment"].contains(&plain(title).as_str()));
            for (number, cells) in &table.rows {
                let cell =
                    |column: Option<usize>| column.and_then(|column| cells.get(column)).map_or("", String::as_str);
                let added = source.add(cell(Some(column)), cell(comments));
                source.skipped.extend(added.err().map(|cause| format!("row {number}: {cause}")));
            }
        }
        for file in
            if path.is_dir() { config_files(path) } else { is_ini(path).then(|| path.into()).into_iter().collect() }
        {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let text = text::read_bytes(&file)
                .and_then(|bytes| Ok(text::decode(&bytes)?.into_owned()))
                .map_err(|cause| format!("{name}: {cause}"))?;
            for (number, line) in (1..).zip(text.lines()) {
                let read = source.line(line);
                source.skipped.extend(read.err().map(|cause| format!("{name}, line {number}: {cause}")));
            }
        }
        let is_empty = source.tags.is_empty() && source.redirects.is_empty() && source.skipped.is_empty();
        if is_empty { Err("it lists no gameplay tags".into()) } else { Ok(source) }
    }

    /// Where a tag ends up. As in Unreal, its children stay. Redirects that go round in a circle lead nowhere.
    fn redirected(&self, tag: &str) -> Option<&str> {
        let chain = std::iter::successors(self.redirects.get(&tag.to_lowercase()), |tag| {
            self.redirects.get(&tag.to_lowercase())
        });
        let last = chain
            .take(self.redirects.len())
            .last()
            .filter(|last| !self.redirects.contains_key(&last.to_lowercase()))?;
        builtin::TAGS.iter().all(|own| !same_tag(own, tag)).then_some(last)
    }

    fn rename_uses(&self, project: &Project, plan: &mut Plan) {
        for (key, document) in project.documents() {
            let place = |pointer: &crate::Pointer| Place { key: key.clone(), pointer: pointer.clone() };
            // Backwards, so that a map's key changes only after everything inside its entry has.
            let tags = document.survey().mentions.iter().rev().filter(|mention| mention.kind == NameKind::Tag);
            for (mention, new) in tags.filter_map(|mention| Some((mention, self.redirected(&mention.name)?))) {
                let (at, words) = (place(&mention.pointer), format!("{} to {new}, in {key}", mention.name));
                match at.parent().filter(|_| mention.is_key) {
                    _ if at.is_within(&Key::settings().at("tags")) => {}
                    Some(map) if project.value(&map.at(new)).is_some() => {
                        plan.say(Effect::Skipped, format!("{words}, which has both"))
                    }
                    Some(_) => plan.change(Effect::Changed, words, Edit::Rekey(at, new.into())),
                    None => plan.change(Effect::Changed, words, Edit::set(at, new)),
                }
            }
            for (pointer, template) in &document.survey().templates {
                let (tokens, mut text): (Vec<_>, _) = (Augment::tokens_in(template).collect(), template.clone());
                tokens.into_iter().rev().for_each(|range| {
                    self.redirected(&template[range.clone()])
                        .into_iter()
                        .for_each(|new| text.replace_range(range.clone(), new))
                });
                if text != *template {
                    plan.change(Effect::Changed, format!("a tooltip of {key}"), Edit::set(place(pointer), text));
                }
            }
        }
    }
}

pub fn tags(project: &Project, path: &Path) -> Result<Plan, String> {
    let (source, mut plan) = (Source::read(path)?, Plan::default());
    plan.say(
        Effect::Note,
        format!("{} and {}", counted(source.tags.len(), "tag"), counted(source.redirects.len(), "redirect")),
    );
    source.skipped.iter().for_each(|cause| plan.say(Effect::Skipped, cause));
    source.rename_uses(project, &mut plan);
    let (mut list, mut known) = (Vec::new(), BTreeSet::new());
    for declaration in &project.settings().tags {
        let mut declaration = declaration.clone();
        if let Some(new) =
            source.redirected(&declaration.tag).filter(|_| !source.tags.contains_key(&declaration.tag.to_lowercase()))
        {
            plan.say(Effect::Changed, format!("{} to {new}", declaration.tag));
            declaration.tag = new.into();
        }
        let lower = declaration.tag.to_lowercase();
        if let Some((tag, comment)) =
            source.tags.get(&lower).filter(|(_, comment)| !comment.is_empty() && *comment != declaration.comment)
        {
            plan.say(Effect::Changed, format!("the comment on {tag}"));
            declaration.comment.clone_from(comment);
        }
        list.extend(known.insert(lower).then(|| json!(declaration)));
    }
    for (_, (tag, comment)) in source.tags.iter().filter(|(lower, _)| !known.contains(*lower)) {
        plan.say(Effect::Added, tag);
        list.push(json!({ "tag": tag, "comment": comment }));
    }
    if plan.count(Effect::Added) + plan.count(Effect::Changed) > 0 {
        plan.edits.push(Edit::set(Key::settings().at("tags"), list));
    }
    Ok(plan)
}
