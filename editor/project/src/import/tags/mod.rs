//! Gameplay tags and their redirects, from an Unreal game's ini files and C++, or from a tag table.

mod code;
mod ini;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use combowright_runtime::assets::{Augment, TagRedirect};
use combowright_runtime::builtin;
use serde_json::{Value, json};

pub use self::source::holds_tags;
use self::source::{ListedTag, Source};
use super::{Effect, Plan};
use crate::document::scan::Mention;
use crate::schema::NameKind;
use crate::wording::{counted, same_tag};
use crate::{Edit, Key, Place, Project};

/// Plans to declare the tags that a file or a folder lists, and to follow its redirects.
pub fn tags(project: &Project, path: &Path) -> Result<Plan, String> {
    let source = Source::read(path)?;
    let mut plan = Plan::default();
    let counts = format!("{} and {}", counted(source.tags.len(), "tag"), counted(source.redirects.len(), "redirect"));
    plan.open_with([vec![counts], source.notes.clone()].concat());
    for cause in &source.skipped {
        plan.say(Effect::Skipped, cause);
    }
    let import = TagImport::new(project, &source);
    import.rename_uses(&mut plan);
    import.update_catalog(&mut plan);
    Ok(plan)
}

/// A source, and the renames made in the project, of which the source may not know yet.
struct TagImport<'a> {
    project: &'a Project,
    source: &'a Source,
    /// The new name of each tag that was renamed in the project, by its old name in lower case.
    renamed_here: BTreeMap<String, &'a str>,
    /// The old names, in lower case, that the project has since taken for other tags.
    reused: BTreeSet<String>,
}

impl<'a> TagImport<'a> {
    fn new(project: &'a Project, source: &'a Source) -> Self {
        let by_old_name = |redirect: &'a TagRedirect| (redirect.old.to_lowercase(), redirect.new.as_str());
        let renamed_here: BTreeMap<_, _> = project.tag_redirects().into_iter().map(by_old_name).collect();
        let old_names = project.settings().tag_redirects.iter().map(|redirect| redirect.old.to_lowercase());
        let reused = old_names.filter(|old| !renamed_here.contains_key(old)).collect();
        Self { project, source, renamed_here, reused }
    }

    /// The name that the source's redirects give a tag. As in Unreal, its children stay.
    fn redirected(&self, tag: &str) -> Option<&'a str> {
        let in_source = self.source.redirected(tag)?;
        let new = self.renamed_here.get(&in_source.to_lowercase()).copied().unwrap_or(in_source);
        let stays = is_builtin(tag) || same_tag(new, tag) || self.reused.contains(&tag.to_lowercase());
        (!stays).then_some(new)
    }

    fn rename_uses(&self, plan: &mut Plan) {
        for (key, document) in self.project.documents() {
            // Backwards, so that a map's key changes only after everything inside its entry has.
            for mention in document.scan().mentions.iter().rev().filter(|mention| mention.kind == NameKind::Tag) {
                self.rename_mention(key, mention, plan);
            }
            for (pointer, template) in &document.scan().templates {
                let renamed = self.renamed_tokens(template);
                if renamed != *template {
                    let place = Place { key: key.clone(), pointer: pointer.clone() };
                    plan.change(Effect::Changed, format!("a tooltip of {key}"), Edit::set(place, renamed));
                }
            }
        }
    }

    fn rename_mention(&self, key: &Key, mention: &Mention, plan: &mut Plan) {
        let Some(new) = self.redirected(&mention.name) else { return };
        let place = Place { key: key.clone(), pointer: mention.pointer.clone() };
        if place.is_within(&Key::settings().at("tags")) {
            return;
        }
        let words = format!("{} to {new}, in {key}", mention.name);
        match place.parent().filter(|_| mention.is_key) {
            Some(map) if self.project.value(&map.at(new)).is_some() => {
                plan.say(Effect::Skipped, format!("{words}, which has both"));
            }
            Some(_) => plan.change(Effect::Changed, words, Edit::Rekey(place, new.into())),
            None => plan.change(Effect::Changed, words, Edit::set(place, new)),
        }
    }

    fn renamed_tokens(&self, template: &str) -> String {
        let tokens: Vec<_> = Augment::tokens_in(template).collect();
        let mut text = template.to_owned();
        for range in tokens.into_iter().rev() {
            if let Some(new) = self.redirected(&template[range.clone()]) {
                text.replace_range(range, new);
            }
        }
        text
    }

    fn update_catalog(&self, plan: &mut Plan) {
        let mut declared = BTreeSet::new();
        let mut catalog = self.updated_declarations(&mut declared, plan);
        for (lower, listed) in &self.source.tags {
            let tag = &listed.tag;
            if declared.contains(lower) || self.needs_no_declaration(listed) {
                continue;
            }
            if let Some(new) = self.renamed_here.get(lower) {
                plan.say(Effect::Note, format!("{tag} was renamed to {new} in this project, so it is not added."));
            } else {
                plan.say(Effect::Added, tag);
                catalog.push(json!({ "tag": tag, "comment": listed.comment }));
            }
        }
        if plan.count(Effect::Added) + plan.count(Effect::Changed) > 0 {
            plan.edits.push(Edit::set(Key::settings().at("tags"), catalog));
        }
    }

    /// Returns the catalog with the source's names and comments, and adds each of its tags to `declared` in lower case.
    fn updated_declarations(&self, declared: &mut BTreeSet<String>, plan: &mut Plan) -> Vec<Value> {
        let mut catalog = Vec::new();
        for declaration in &self.project.settings().tags {
            let mut declaration = declaration.clone();
            let is_still_listed = self.source.tags.contains_key(&declaration.tag.to_lowercase());
            if !is_still_listed && let Some(new) = self.redirected(&declaration.tag) {
                plan.say(Effect::Changed, format!("{} to {new}", declaration.tag));
                declaration.tag = new.into();
            }
            let lower = declaration.tag.to_lowercase();
            if let Some(listed) = self.source.tags.get(&lower)
                && !listed.comment.is_empty()
                && listed.comment != declaration.comment
            {
                plan.say(Effect::Changed, format!("the comment on {}", listed.tag));
                declaration.comment.clone_from(&listed.comment);
            }
            if declared.insert(lower) {
                catalog.push(json!(declaration));
            }
        }
        catalog
    }

    /// An export lists the built-in tags and the inputs' for the engine's sake. The project has them already.
    fn needs_no_declaration(&self, listed: &ListedTag) -> bool {
        let is_of_an_input = || self.project.settings().inputs.iter().any(|input| same_tag(&input.tag, &listed.tag));
        listed.is_only_in_export && listed.comment.is_empty() && (is_builtin(&listed.tag) || is_of_an_input())
    }
}

fn is_builtin(tag: &str) -> bool {
    builtin::TAGS.iter().any(|builtin| same_tag(builtin, tag))
}
