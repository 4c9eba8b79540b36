//! Names that name nothing.

use std::cell::{LazyCell, OnceCell};
use std::collections::{BTreeMap, BTreeSet};

use combowright_runtime::builtin;

use super::{Checker, Code};
use crate::document::scan::Mention;
use crate::editing::starters;
use crate::schema::NameKind;
use crate::wording::{Spellings, is_under};
use crate::{AssetKind, Edit, Key, Place, Project, check_id, check_tag};

/// The fields through which an asset puts a tag on someone.
const GIVES_TAGS: [&str; 4] = ["owned", "tags", "tag", "add_target_tag"];

/// The most slips at which a declared tag is offered for an undeclared one. Sibling tags are alike by nature.
const MOST_TAG_SLIPS: usize = 2;

/// The names of one kind that a reference may use.
struct Catalog<'a> {
    names: BTreeSet<&'a str>,
    /// Only a project with a wrong name needs this.
    spellings: OnceCell<Spellings<'a>>,
}

impl<'a> Catalog<'a> {
    fn new(project: &'a Project, kind: NameKind, within: &Key) -> Self {
        Self { names: project.catalog(kind, within).into_iter().collect(), spellings: OnceCell::new() }
    }

    fn nearest(&self, name: &str) -> Option<&'a str> {
        let spellings = self.spellings.get_or_init(|| Spellings::new(self.names.iter().copied()));
        spellings.nearest(name).map(|found| found.name)
    }
}

impl Checker<'_> {
    pub(super) fn references(&mut self) {
        let project = self.project;
        let mut catalogs = BTreeMap::new();
        let tags = LazyCell::new(|| Spellings::new(project.declared_tags()));
        let unreadable: BTreeSet<&Key> = self.broken.iter().map(|broken| &broken.key).collect();
        // With the settings unreadable, every input, attribute and tag would be reported, and hide the cause.
        let has_settings = project.document(&Key::settings()).is_some();
        for (key, document) in project.documents() {
            for mention in document.scan().mentions.iter().filter(|mention| mention.matters) {
                let name = mention.name.as_str();
                let place = || Place { key: key.clone(), pointer: mention.pointer.clone() };
                match mention.kind {
                    _ if name.is_empty() => self.empty(place(), mention),
                    NameKind::Tag => {
                        if let Err(cause) = check_tag(name) {
                            let message = format!("\"{name}\" is not a well-formed tag. {cause}");
                            self.report(Code::MalformedTag, place(), message);
                        } else if has_settings && !project.tag_tree().has(name) {
                            self.undeclared_tag(place(), name, &tags);
                        }
                        self.misused_tag(&place, mention);
                    }
                    NameKind::Label => {}
                    NameKind::Input | NameKind::Attribute if !has_settings => {}
                    _ if mention.field.declares => {}
                    // The file's own problem says all that there is to say.
                    NameKind::Asset(kind) if !unreadable.is_empty() && unreadable.contains(&kind.key(name)) => {}
                    kind => {
                        let scope = (kind == NameKind::Node && key.kind == AssetKind::Combo).then_some(key);
                        let catalog = catalogs.entry((kind, scope)).or_insert_with(|| Catalog::new(project, kind, key));
                        if !catalog.names.contains(name) {
                            self.missing(place(), mention, catalog.nearest(name));
                        }
                    }
                }
            }
        }
    }

    fn empty(&mut self, place: Place, mention: &Mention) {
        let keys: Vec<_> = place.pointer.segments().iter().map(|segment| segment.key()).collect();
        match (place.key.kind, keys.as_slice()) {
            (AssetKind::Character | AssetKind::Weapon, [Some("abilities"), None, Some("ability")]) => {
                let entry = place.parent();
                let index = place.pointer.segments()[1].index().unwrap_or_default();
                let message = format!("Entry {} of the ability set (abilities[{index}]) names no ability.", index + 1);
                self.report(Code::EmptySetEntry, place, message).fix("Remove the entry", entry.map(Edit::Remove));
            }
            // A shared augment needs no slot.
            (AssetKind::Augment, [Some("category")]) if self.project.is_shared(&place.key.id) => {}
            (AssetKind::Augment, [Some("category")]) => {
                self.report(Code::NoCategory, place, "It has no category, so it fits no slot.");
            }
            (AssetKind::Augment, [Some("mutations"), None, Some("target")]) if mention.kind == NameKind::Attribute => {
                self.report(Code::AttributeMutation, place, "An attribute mutation needs an attribute as its target.");
            }
            _ => {
                let message = format!("\"{}\" is empty: choose the {}.", mention.field.title, mention.kind.word());
                self.report(Code::EmptyName, place, message);
            }
        }
    }

    fn undeclared_tag(&mut self, place: Place, name: &str, declared: &Spellings<'_>) {
        let near = declared.nearest(name).filter(|found| found.slips <= MOST_TAG_SLIPS);
        let message = format!("The tag \"{name}\" is not declared.{}", hint(near.map(|found| found.name)));
        let declare = self.project.declaration(NameKind::Tag, name);
        self.report(Code::UndeclaredTag, place, message).fix("Declare it", declare);
    }

    fn misused_tag(&mut self, place: &dyn Fn() -> Place, mention: &Mention) {
        let name = mention.name.as_str();
        let field = mention.field;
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

    /// `near` is the name that was probably meant.
    fn missing(&mut self, place: Place, mention: &Mention, near: Option<&str>) {
        let kind = mention.kind;
        let name = mention.name.as_str();
        let (code, message, add) = match kind {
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
