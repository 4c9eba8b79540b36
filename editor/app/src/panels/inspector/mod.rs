//! The inspector: a form for whatever is selected, built from its shape.

mod adding;
mod arranging;
mod augment;
mod bindings;
mod character;
mod clip;
mod collections;
mod form;
mod inherited;
mod nodes;
mod scalars;
mod search;
mod sticky_header;
mod texts;
mod variant;
mod worth;

use combowright_project::editing::graph::{Graph, Node, TransitionKey};
use combowright_project::wording::capitalised;
use combowright_project::{AssetKind, Key, Place, Symbol};

use egui::{Frame, RichText, Ui};
pub use form::Form;
pub use search::find_field;

use self::augment::AugmentInspector;
use super::advantage_cache::AdvantageCache;
use crate::actions;
use crate::state::{Action, Catalog, Command, Cx, Page, holds_form};
use crate::theme::{self, GAP, PADDING, TITLE, icon};
use crate::widgets::{caption, dim, empty_hint, icon_button, place_list};

/// This is the Inspector panel.
#[derive(Default)]
pub struct Inspector {
    augment: AugmentInspector,
    advantages: AdvantageCache,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        // What scrolls stays clear of the panel's grip.
        ui.add_space(GAP);
        let shown = egui::ScrollArea::vertical()
            .id_salt(&cx.selection.subject)
            .auto_shrink(false)
            .drag_to_scroll(false)
            .show(ui, |ui| {
                Frame::none()
                    .inner_margin(egui::Margin { top: 2.0, ..egui::vec2(PADDING, GAP).into() })
                    .show(ui, |ui| self.contents(ui, cx));
            });
        if let Some(subject) = cx.selection.subject.as_ref().filter(|_| shown.state.offset.y > theme::ROW) {
            let top = shown.inner_rect.top() - GAP / 2.0;
            sticky_header::show(ui, cx, subject, shown.inner_rect.with_min_y(top).with_max_y(top + theme::ROW));
        }
    }

    fn contents(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let selection = cx.selection;
        let (subject, is_page) = match (&selection.page, &selection.subject) {
            (Some(page @ (Page::Moves | Page::Catalog(_))), Some(subject))
                if subject.key.kind == AssetKind::Settings =>
            {
                return explain(ui, page);
            }
            (Some(page @ (Page::Moves | Page::Arena | Page::AugmentMap)), None) => return explain(ui, page),
            (_, Some(subject)) if cx.project.has(subject) => (subject, selection.asset() == Some(&subject.key)),
            _ => return empty_hint(ui, "Select an asset, a step or a transition."),
        };
        if selection.nodes.len() > 1 {
            return nodes::several(ui, cx, &subject.key);
        }
        match (Graph::new(cx.project, &subject.key), Node::of(subject), TransitionKey::of(subject)) {
            _ if selection.comment().is_some() => {
                heading(ui, cx, "Comment", &[actions::DELETE]);
                Form::show(ui, cx, subject);
                if selection.is_revealing
                    && let Some(text) = &selection.field
                {
                    ui.memory_mut(|memory| memory.request_focus(egui::Id::new(text)));
                }
            }
            (Some(graph), _, Some(transition_key)) => {
                nodes::transition(ui, cx, graph, &transition_key, &mut self.advantages)
            }
            (Some(graph), Some(node), _) => nodes::node(ui, cx, graph, &node),
            _ if is_page && subject.key.kind == AssetKind::Augment => self.augment.show(ui, cx, &subject.key),
            _ if is_page && holds_form(subject.key.kind) => uses(ui, cx, &subject.key),
            _ => asset(ui, cx, subject),
        }
    }
}

/// An asset's heading and its whole form.
pub fn asset(ui: &mut Ui, cx: &mut Cx<'_>, place: &Place) {
    match place.key.kind {
        AssetKind::Settings => heading(ui, cx, "Project settings", &[]),
        kind => {
            let offered = [actions::RENAME, actions::MAKE_VARIANT];
            let offered =
                &offered[..if kind.can_be_variant() && cx.selection.asset() == Some(&place.key) { 2 } else { 1 }];
            heading(ui, cx, &format!("{}: {}", capitalised(kind.word()), place.key.id), offered);
        }
    }
    variant::note(ui, cx, &place.key);
    if place.key.kind == AssetKind::Character {
        character::show(ui, cx, &place.key);
    }
    // An ability that was reached through a step's timeline.
    if let Some(step) = &cx.selection.step
        && cx.project.value(&step.at("ability")).is_some_and(|ability| *ability == *place.key.id)
        && let (Some(graph), Some(Node::Step(id))) = (Graph::new(cx.project, &step.key), Node::of(step))
        && place.key.kind == AssetKind::Ability
    {
        nodes::shared_ability_note(ui, cx, graph, &id);
    }
    Form::show(ui, cx, place);
}

/// A title, with buttons for some actions at its right.
fn heading(ui: &mut Ui, cx: &mut Cx<'_>, title: &str, actions: &[Action]) {
    crate::widgets::split_row(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for &action in actions {
                let mark = if action == actions::RENAME {
                    icon::PENCIL_LINE
                } else if action == actions::MAKE_VARIANT {
                    icon::GIT_BRANCH_LINE
                } else if action == actions::PREVIEW_FROM_HERE {
                    icon::PLAY_FILL
                } else {
                    icon::DELETE_BIN_LINE
                };
                if icon_button(ui, mark, action.title()).clicked() {
                    // The button means what the heading names, whichever of its parts is selected.
                    cx.send(Command::SelectPart(None));
                    cx.send(Command::Act(action));
                }
            }
        },
        |ui| ui.add(egui::Label::new(RichText::new(title).font(theme::strong(TITLE))).truncate()),
    );
}

pub fn uses(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    if key.kind == AssetKind::Settings {
        return explain(ui, &Page::Asset(key.clone()));
    }
    let places = crate::widgets::uses_of(ui.ctx(), "used by", cx.workspace, &Symbol::Asset(key.clone()));
    ui.add_space(4.0);
    ui.label(caption("Used by"));
    if places.is_empty() {
        ui.label(dim("Nothing yet."));
    }
    cx.commands.extend(ui.scope(|ui| place_list(ui, cx.project, &places, 10)).inner.cloned().map(Command::Reveal));
}

fn explain(ui: &mut Ui, page: &Page) {
    ui.label(RichText::new(page.title()).font(theme::strong(TITLE)));
    let paragraphs: &[_] = match page {
        Page::Moves => &[
            "Click a heading to sort, and a cell to change it. Enter, Tab and the arrows go from cell to cell, and Ctrl+V pastes a block from a spreadsheet.",
            "Type 12 to set it, +4 or -4 to shift it, +10% or *1.1 to scale it, and =-3 for a value below zero. A time is in the unit that the table shows, unless you give another.",
            "Choose an opponent above the table, to see which of its attacks punish each move.",
            "Tick several moves, and what you type in one goes to them all.",
            "Later hits, phases and windows follow a change of time. A move that fits its clip keeps its length when you set Startup or Active, and grows with +4.",
        ],
        Page::Arena => &[
            "The fight that the preview plays, at the playhead. Space plays it, and R lets you fight by hand.",
            "Click a hit to go to it, and to see the field that would change it.",
            "Drag the white dots for a hit's reach and arc, the green ones for a move's travel, and an opponent for where it starts. The fight replays as you drag.",
            "The bars above a body are its health, in green, and its poise.",
        ],
        Page::AugmentMap => &[
            "Where each augment is equipped, shared or granted.",
            "Who declares, changes and reads each property, and who broadcasts and hears each event.",
            "Click a row to go there.",
        ],
        Page::Catalog(Catalog::Inputs) => &[
            "The actions that a player can press. Transitions and recordings name them.",
            "A character binds an ability to an input's tag.",
            "The game handles a native input itself. It is never buffered, but can be held in a chord.",
        ],
        Page::Catalog(Catalog::Tags) => &[
            "Names with dots, such as State.Airborne. A test for a tag also accepts its children.",
            "A tag under Augment.Event is an event that augments can hear.",
            "Renaming a tag renames its children and every use.",
        ],
        Page::Catalog(Catalog::Attributes) => &[
            "Numbers on a character or a target, such as Stamina. One named MaxX is the upper limit of X.",
            "The preview's damage reads AttackPower, CritChance, CritMultiplier, ArmorPenetration and the target's Armor, and takes from Health.",
        ],
        Page::Asset(_) => {
            &["What holds for the whole project.", "Inputs, tags and attributes each have a page of their own."]
        }
    };
    ui.spacing_mut().item_spacing.y = GAP;
    for text in paragraphs.iter() {
        ui.label(dim(crate::wording::with_key_names(ui.ctx(), text)));
    }
}
