//! The menus of an augment's canvas: adding a node, choosing where a wire leads, and what can be done to a node.

use combowright_project::editing::augment::{Reaction, Source, bind, hit_event};
use combowright_project::schema::{NameKind, Shape};
use combowright_project::wording::{is_under, leaf, same_tag};
use combowright_project::{AssetKind, Edit, Key, Place, Project};
use combowright_runtime::builtin;
use egui::{Align2, Context, Id, Pos2, Rect, Sense, Ui};
use serde_json::{Value, json};

use super::View;
use super::fields::events;
use super::layout::{Adder, Addition};
use super::nodes::Fed;
use super::paint::LEGIBLE;
use crate::actions;
use crate::state::{Command, Cx};
use crate::theme::{self, DIM, SMALL, TEXT, icon};
use crate::widgets::{Entry, Named, Picker, name_picker};

const PROPERTIES: &str = "Ability.Property";
/// The attributes that a blow reads.
const BLOW_ATTRIBUTES: [&str; 4] =
    [builtin::ATTACK_POWER, builtin::CRIT_CHANCE, builtin::CRIT_MULTIPLIER, builtin::ARMOR_PENETRATION];

/// What the open menu offers.
#[derive(Clone, Default)]
pub enum Offered {
    #[default]
    Anything,
    Numbers,
    Reactions,
    ToRow(Reaction),
    /// What a mutation could change.
    Targets(Place),
    /// What a number could be bound to.
    Sources(Place),
    NodeActions,
}

#[derive(Default)]
pub struct Menu {
    at: Pos2,
    offered: Offered,
}

fn picker() -> Picker {
    Picker::new("augment menu")
}

/// The commands that an entry stands for.
type Entries = Vec<Entry<Vec<Command>>>;

impl Menu {
    pub fn open(&mut self, context: &Context, at: Pos2, offered: Offered) {
        *self = Self { at, offered };
        picker().open(context);
    }

    /// Shows one of the canvas's buttons that add something.
    pub fn adder(&mut self, ui: &Ui, adder: &Adder, view: View) {
        if view.zoom() <= LEGIBLE {
            return;
        }
        let rect = view.rect(adder.rect);
        let response = ui.interact(rect, Id::new(("adder", &adder.name)), Sense::click()).named(&adder.name);
        let (text, offered, help) = match adder.adds {
            Addition::Number => {
                (format!("{} {}", icon::ADD_LINE, adder.name), Offered::Numbers, "Change a property or an attribute.")
            }
            Addition::Reaction => {
                (format!("{} {}", icon::ADD_LINE, adder.name), Offered::Reactions, "Do something when an event comes.")
            }
            Addition::ToRow(reaction) => {
                (icon::ADD_LINE.into(), Offered::ToRow(reaction), "Add an If or a Do to this row.")
            }
        };
        let (fill, color) = if response.hovered() { (theme::HOVER, TEXT) } else { (theme::RAISED, DIM) };
        ui.painter().rect_filled(rect, theme::CORNER * view.zoom(), fill);
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            text,
            theme::regular((SMALL + 0.5) * view.zoom()),
            color,
        );
        if response.on_hover_text(help).clicked() {
            self.open(ui.ctx(), rect.left_bottom(), offered);
        }
    }

    pub fn show(&self, ui: &Ui, cx: &mut Cx<'_>, key: &Key) {
        let project = cx.project;
        let entries = |search: &str| match &self.offered {
            Offered::Anything => {
                let labelled = |word: &'static str| {
                    move |entry: Entry<_>| Entry { title: format!("{word} {}", entry.title), ..entry }
                };
                let reactions = reactions(project, key, search).into_iter().map(labelled("When:"));
                reactions.chain(numbers(project, key, search).into_iter().map(labelled("Change:"))).collect()
            }
            Offered::Numbers => numbers(project, key, search),
            Offered::Reactions => reactions(project, key, search),
            Offered::ToRow(reaction) => steps(project, &reaction.place(key), search),
            Offered::Targets(mutation) => {
                let change =
                    |(fed, declare): (Fed, Vec<Edit>)| edits("Change the target", declare, retarget(mutation, &fed));
                targets(project, key, search).into_iter().map(|entry| entry.map(change)).collect()
            }
            Offered::Sources(number) => sources(project, number, search),
            Offered::NodeActions => {
                let offered = [actions::DUPLICATE, actions::COPY, actions::CUT, actions::DELETE];
                let entry = |action: crate::state::Action| Entry {
                    remark: action.shortcut(ui.ctx()),
                    ..Entry::new(action.title(), vec![Command::Act(action)])
                };
                offered.into_iter().map(entry).filter(|entry| entry.matches(search)).collect()
            }
        };
        cx.commands.extend(picker().at(ui.ctx(), Rect::from_pos(self.at), entries).into_iter().flatten());
    }
}

fn edits(label: &str, first: Vec<Edit>, then: Edit) -> Vec<Command> {
    vec![Command::Edit(label.into(), first.into_iter().chain([then]).collect())]
}

/// The commands that make an edit which adds to the end of a list, and select what it adds.
fn adding(project: &Project, label: &str, list: &Place, edit: Edit) -> Vec<Command> {
    let length = project.value(list).and_then(Value::as_array).map_or(0, Vec::len);
    vec![Command::Edit(label.into(), edit), Command::Inspect(list.at(length))]
}

/// The edit that makes a mutation change something else.
pub fn retarget(mutation: &Place, fed: &Fed) -> Edit {
    let (kind, target) = match fed {
        Fed::Property(tag) => ("property", tag),
        Fed::Attribute(name) => ("attribute", name),
    };
    Edit::Many(vec![Edit::set(mutation.at("kind"), kind), Edit::set(mutation.at("target"), target)])
}

/// Each property that fits a search, with the edits that declare it on this augment if nothing has.
fn properties(project: &Project, key: &Key, search: &str) -> Vec<Entry<(String, Vec<Edit>)>> {
    let of_abilities = project.abilities().flat_map(|(_, ability)| ability.properties.keys());
    let of_augments = project.augments().flat_map(|(_, augment)| augment.properties.keys());
    let declared: Vec<_> =
        of_abilities.chain(of_augments).map(|tag| tag.as_str()).chain(builtin::TAGS.iter().copied()).collect();
    let mut entries = Vec::new();
    for entry in name_picker(project, NameKind::Tag, key, Some(PROPERTIES), search) {
        let tag = entry.value.name;
        if !is_under(&tag, PROPERTIES) || same_tag(&tag, PROPERTIES) {
            continue;
        }
        let is_new = declared.iter().all(|known| !same_tag(known, &tag));
        let base = is_new.then(|| Edit::Set(key.at("properties").at(tag.as_str()), json!({ "base": 1 })));
        let remark = if is_new { "new property" } else { "property" }.into();
        let edits = entry.value.declare.into_iter().chain(base).collect();
        entries.push(Entry { remark, ..Entry::new(leaf(&tag).to_owned(), (tag, edits)) });
    }
    entries
}

/// What a mutation can change, each with the edits that declare it. A new property comes last.
fn targets(project: &Project, key: &Key, search: &str) -> Vec<Entry<(Fed, Vec<Edit>)>> {
    let properties = properties(project, key, search).into_iter();
    let mut entries: Vec<_> = properties.map(|entry| entry.map(|(tag, edits)| (Fed::Property(tag), edits))).collect();
    for name in BLOW_ATTRIBUTES {
        let is_declared = project.settings().attributes.iter().any(|known| **known == *name);
        let declare = Vec::from_iter(project.declaration(NameKind::Attribute, name).filter(|_| !is_declared));
        let entry = Entry { remark: "attribute".into(), ..Entry::new(name, (Fed::Attribute(name.into()), declare)) };
        entries.extend(Some(entry).filter(|entry| entry.matches(search)));
    }
    entries.sort_by_key(|entry| (entry.remark.starts_with("new"), entry.title != leaf(builtin::DAMAGE_SCALE)));
    entries
}

fn numbers(project: &Project, key: &Key, search: &str) -> Entries {
    let list = key.at("mutations");
    let add = |(fed, declare): (Fed, Vec<Edit>)| {
        let (kind, target) = match &fed {
            Fed::Property(tag) => ("property", tag.as_str()),
            Fed::Attribute(name) => ("attribute", name.as_str()),
        };
        // A share of nothing is nothing, and a chance or a count is most often added to.
        let (op, magnitude) = match target {
            builtin::CRIT_CHANCE | builtin::CRIT_MULTIPLIER => ("additive", 0.1),
            builtin::ATTACK_POWER => ("multiplicative", 0.1),
            _ if builtin::TAGS.contains(&target) => ("multiplicative", 0.1),
            _ => ("additive", 1.0),
        };
        let push =
            Edit::Push(list.clone(), json!({ "kind": kind, "target": target, "op": op, "magnitude": magnitude }));
        adding(project, "Add a number", &list, declare.into_iter().chain([push]).collect())
    };
    targets(project, key, search).into_iter().map(|entry| entry.map(add)).collect()
}

fn reactions(project: &Project, key: &Key, search: &str) -> Entries {
    let groups = key.at("events");
    let on_events = events(project, &groups, search, |tag| Edit::Push(groups.clone(), json!({ "on": tag })));
    let on_events =
        on_events.into_iter().map(|entry| entry.map(|edit| adding(project, "Add a reaction", &groups, edit)));
    let listeners = key.at("listeners");
    let counting =
        [("Every Nth hit", "every_nth", 3), ("Damage adds up", "accumulate", 100)].map(|(title, kind, threshold)| {
            let push = Edit::Push(
                listeners.clone(),
                json!({ "on": hit_event(project), "kind": kind, "threshold": threshold }),
            );
            Entry { remark: "counts".into(), ..Entry::new(title, adding(project, "Add a reaction", &listeners, push)) }
        });
    let mut entries: Vec<_> = on_events.chain(counting.into_iter().filter(|entry| entry.matches(search))).collect();
    entries.sort_by_key(|entry| entry.remark.starts_with("new"));
    entries
}

/// Every kind of gate and action that a reaction can have, from the schema.
fn steps(project: &Project, reaction: &Place, search: &str) -> Entries {
    let Some((document, value)) = project.document(&reaction.key).zip(project.value(reaction)) else {
        return Vec::new();
    };
    let record = Shape::of(AssetKind::Augment)
        .trace(document.json(), &reaction.pointer)
        .and_then(|(_, shape)| shape.record(value));
    let mut entries = Vec::new();
    for (field, word) in [("actions", "Do"), ("gates", "If")] {
        let Some(Shape::List(item)) = record.and_then(|record| record.field(field)).map(|field| &field.shape) else {
            continue;
        };
        let Shape::Record(definition) = **item else { continue };
        let list = reaction.at(field);
        for kind in definition.records() {
            let mut fresh = kind.fresh();
            // A tag or an effect is most often the target's.
            for recipient in
                ["of", "on"].into_iter().filter(|&key| kind.field(key).is_some() && kind.field("attribute").is_none())
            {
                fresh[recipient] = json!("target");
            }
            let commands = adding(project, &format!("Add {}", kind.title), &list, Edit::Push(list.clone(), fresh));
            entries.push(Entry::new(format!("{word}: {}", kind.title), commands).help(&kind.help));
        }
    }
    entries.retain(|entry| entry.matches(search));
    entries
}

fn sources(project: &Project, number: &Place, search: &str) -> Entries {
    let bound = |entry: Entry<(String, Vec<Edit>)>| {
        let edit = bind(project, number, &Source::Property(entry.value.0.clone())).ok()?;
        Some(entry.map(|(tag, declare)| edits(&format!("Bind to {}", leaf(&tag)), declare, edit)))
    };
    properties(project, &number.key, search).into_iter().filter_map(bound).collect()
}
