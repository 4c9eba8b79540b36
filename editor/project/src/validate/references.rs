//! Names that name nothing.

use std::collections::{BTreeMap, BTreeSet};

use combowright_runtime::builtin;

use super::{Checker, Code};
use crate::document::survey::Mention;
use crate::editing::starters;
use crate::schema::NameKind;
use crate::wording::{is_under, leaf, nearest, same_tag};
use crate::{AssetKind, Edit, Key, Place, check_id, check_tag};

/// The fields through which an asset puts a tag on someone.
const GIVES_TAGS: [&str; 4] = ["owned", "tags", "tag", "add_target_tag"];

impl Checker<'_> {
    pub(super) fn references(&mut self) {
        let project = self.project;
        let mut catalogs = BTreeMap::new();
        // With the settings unreadable, every input, attribute and tag would be reported, and hide the cause.
        let has_catalogs = project.document(&Key::settings()).is_some();
        for (key, document) in project.documents() {
            for mention in document.survey().mentions.iter().filter(|mention| mention.matters) {
                let (kind, name) = (mention.kind, mention.name.as_str());
                let place = || Place { key: key.clone(), pointer: mention.pointer.clone() };
                if name.is_empty() {
                    self.empty(place(), mention);
                } else if kind == NameKind::Tag {
                    self.tag(&place, mention, !has_catalogs || project.tag_tree().has(name));
                } else if !mention.field.declares
                    && kind != NameKind::Label
                    && (has_catalogs || !matches!(kind, NameKind::Input | NameKind::Attribute))
                {
                    let scope = (kind == NameKind::Node && key.kind == AssetKind::Combo).then_some(key);
                    let catalog: &BTreeSet<_> = catalogs
                        .entry((kind, scope))
                        .or_insert_with(|| project.catalog(kind, key).into_iter().collect());
                    if !catalog.contains(name) {
                        self.missing(place(), mention, catalog);
                    }
                }
            }
        }
    }

    fn empty(&mut self, place: Place, mention: &Mention) {
        let keys: Vec<_> = place.pointer.segments().iter().map(|segment| segment.key()).collect();
        match (place.key.kind, keys.as_slice()) {
            (AssetKind::Character | AssetKind::Weapon, [Some("abilities"), None, Some("ability")]) => {
                let (entry, index) = (place.parent(), place.pointer.segments()[1].index().unwrap_or_default());
                let message = format!("Entry {} of the ability set (abilities[{index}]) names no ability.", index + 1);
                self.report(Code::EmptySetEntry, place, message).fix("Remove the entry", entry.map(Edit::Remove));
            }
            (AssetKind::Augment, [Some("category")]) => {
                self.report(Code::NoCategory, place, "It has no category, so it fits no slot.");
            }
            (AssetKind::Augment, [Some("mutations"), None, Some("target")]) if mention.kind == NameKind::Attribute => {
                self.report(Code::AttributeMutation, place, "An attribute mutation needs an attribute as its target.");
            }
            _ => {
                _ = self.report(
                    Code::EmptyName,
                    place,
                    format!("\"{}\" is empty: choose the {}.", mention.field.title, mention.kind.word()),
                )
            }
        }
    }

    fn tag(&mut self, place: &dyn Fn() -> Place, mention: &Mention, is_declared: bool) {
        let (name, field) = (mention.name.as_str(), mention.field);
        if let Err(cause) = check_tag(name) {
            self.report(Code::MalformedTag, place(), format!("\"{name}\" is not a well-formed tag. {cause}"));
        } else if !is_declared {
            let alike = self.project.declared_tags().filter(|tag| {
                tag.len().abs_diff(name.len()) <= 2
                    && (tag.get(..3) == name.get(..3) || same_tag(leaf(tag), leaf(name)))
            });
            let hint = hint(nearest(name, alike).filter(|near| strsim::damerau_levenshtein(near, name) <= 2));
            let declare = self.project.declaration(NameKind::Tag, name);
            self.report(Code::UndeclaredTag, place(), format!("The tag \"{name}\" is not declared.{hint}"))
                .fix("Declare it", declare);
        }
        if field.under.as_deref() == Some(builtin::EVENT)
            && !is_under(name, builtin::EVENT)
            && place().key.kind != AssetKind::Recording
        {
            self.report(
                Code::NotAnEvent,
                place(),
                format!("\"{name}\" is not under {}, so it is never broadcast.", builtin::EVENT),
            );
        }
        if is_under(name, builtin::PHASE)
            && GIVES_TAGS.contains(&field.key.as_str())
            && !matches!(place().key.kind, AssetKind::Settings | AssetKind::Recording)
        {
            self.report(
                Code::ReservedTag,
                place(),
                format!("\"{name}\" is a phase tag, which only the runtime may set."),
            );
        }
    }

    fn missing(&mut self, place: Place, mention: &Mention, catalog: &BTreeSet<&str>) {
        let (kind, name) = (mention.kind, mention.name.as_str());
        let near = nearest(name, catalog.iter().copied());
        let (code, message, add) = match kind {
            // The file's own problem says all that there is to say.
            NameKind::Asset(kind) if self.broken.iter().any(|broken| broken.key == kind.key(name)) => return,
            NameKind::Asset(kind) => {
                let create =
                    check_id(name).ok().map(|()| Edit::Create(kind.key(name), starters::asset(self.project, kind)));
                (Code::MissingAsset, format!("There is no {} \"{name}\".", kind.word()), create)
            }
            NameKind::Node => (Code::MissingNode, format!("There is no step or end \"{name}\"."), None),
            NameKind::Input => (
                Code::UnknownInput,
                format!("\"{name}\" is not one of the project's inputs."),
                self.project.declaration(kind, name),
            ),
            _ => (
                Code::MissingAttribute,
                format!("\"{name}\" is not one of the project's attributes."),
                self.project.declaration(kind, name),
            ),
        };
        let sibling = near.zip(place.parent()).filter(|_| mention.is_key).map(|(near, map)| map.at(near));
        let is_taken = sibling.is_some_and(|sibling| self.project.value(&sibling).is_some());
        let problem = self.report(code, place.clone(), message + &hint(near));
        match near.filter(|_| !is_taken) {
            Some(near) if mention.is_key => problem.fix(format!("Use {near}"), Edit::Rekey(place, near.into())),
            Some(near) => problem.fix(format!("Use {near}"), Edit::set(place, near)),
            None => problem.fix(format!("Add the {}", kind.word()), add),
        }
    }
}

fn hint(near: Option<&str>) -> String {
    near.map(|near| format!(" Did you mean \"{near}\"?")).unwrap_or_default()
}
