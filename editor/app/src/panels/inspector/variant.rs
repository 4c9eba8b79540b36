//! The note above a form that says what its asset is a variant of, or which variants follow it.

use combowright_project::Edit;
use combowright_project::Key;
use combowright_project::editing::graph::Graph;
use combowright_project::wording::counted;
use combowright_runtime::NodeName;
use egui::{RichText, Ui};

use crate::state::{Command, Cx, Page};
use crate::theme::{self, OVERRIDE, SMALL};
use crate::widgets::{Named, dim, override_row};

/// The most variants or overrides that are listed.
const MOST_LISTED: usize = 40;

fn tinted(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::none().fill(OVERRIDE.gamma_multiply(0.08)).rounding(theme::CORNER).inner_margin(6.0).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

fn link(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    if ui.link(RichText::new(&*key.id).size(SMALL).color(OVERRIDE)).named(&format!("Go to {}", key.id)).clicked() {
        cx.send(Command::Open(Page::Asset(key.clone())));
    }
}

pub fn note(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    let project = cx.project;
    let base = project.ancestors(key).next();
    let variants: Vec<_> = project.variants_of(key).take(MOST_LISTED).collect();
    if base.is_none() && variants.is_empty() {
        return;
    }
    tinted(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        if let Some(base) = base {
            ui.horizontal_wrapped(|ui| {
                ui.label(dim("A variant of").size(SMALL));
                link(ui, cx, &base);
            });
            overrides(ui, cx, key);
        }
        if !variants.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.label(dim("The base of").size(SMALL));
                for variant in variants {
                    link(ui, cx, variant);
                }
            });
        }
    });
}

fn overrides(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    let places = cx.project.overrides_of(key);
    let heading = RichText::new(counted(places.len(), "override")).size(SMALL);
    egui::CollapsingHeader::new(heading).id_salt(("overrides", key)).show_unindented(ui, |ui| {
        for place in places.iter().take(MOST_LISTED) {
            ui.push_id(place, |ui| override_row(ui, cx.project, cx.commands, place));
        }
        let help = "Writes what it inherits into its own file. It then no longer follows its base.";
        if ui.button(RichText::new("Flatten").size(SMALL)).on_hover_text(help).clicked() {
            cx.edit(format!("Flatten {}", key.id), Edit::SetBase(key.clone(), None));
        }
    });
}

/// For a step that a variant has from its base, among steps that play variants: offers to make it like them.
pub fn step_note(ui: &mut Ui, cx: &mut Cx<'_>, graph: Graph<'_>, id: &NodeName) {
    let Some((ability, edit)) = graph.vary_like_siblings(id) else { return };
    tinted(ui, |ui| {
        ui.label(
            RichText::new("It plays the base's own ability, while other steps play variants.")
                .size(SMALL)
                .color(OVERRIDE),
        );
        let help = format!("Makes it play {}, with the speed and the damage of the others.", ability.id);
        if ui.button(RichText::new("Vary it like the others").size(SMALL)).on_hover_text(help).clicked() {
            cx.edit(format!("Make {}", ability.id), edit);
        }
    });
}
