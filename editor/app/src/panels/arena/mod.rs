//! The arena: the fight that the preview plays, from above or in 3D, beside what each hit did.

mod bodies;
mod camera;
mod ground;
mod handles;
mod moment;
mod stage;
mod swings;
mod toolbar;

use egui::{CentralPanel, Frame, SidePanel, TopBottomPanel, Ui, vec2};

pub use self::stage::{Stage, Viewpoint};
pub use self::toolbar::add_opponent;
use super::HiddenParts;
use super::preview::HitList;
use crate::state::Cx;
use crate::theme::{self, GAP, INSPECTOR_WIDTH, PADDING};
use crate::widgets::{caption, empty_hint, tab};

/// This is the Arena page.
pub struct Arena {
    view: View,
    stage: Stage,
    hits: HitList,
    /// The place among the recording's others of the one that the toolbar shows.
    chosen: usize,
}

/// What stands beside the hits.
#[derive(Clone, Copy, PartialEq)]
enum View {
    Stage(Viewpoint),
    /// The recording's own page.
    Recording,
}

impl Default for Arena {
    fn default() -> Self {
        Self { view: View::Stage(Viewpoint::Above), stage: Stage::named("Arena"), hits: HitList::default(), chosen: 0 }
    }
}

impl Arena {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, hidden_parts: &HiddenParts) {
        let preview = cx.preview;
        TopBottomPanel::top("arena toolbar")
            .show_separator_line(false)
            .frame(Frame::none().inner_margin(vec2(PADDING, GAP)))
            .show_inside(ui, |ui| ui.horizontal_wrapped(|ui| toolbar::show(ui, cx, &mut self.chosen)));
        let replay = match &preview.replay {
            Ok(replay) if replay.fight.is_some() => replay,
            Ok(_) => return empty_hint(ui, "This recording has no opponent. Add one above, and it becomes a fight."),
            Err(cause) => return empty_hint(ui, cause),
        };
        SidePanel::right("arena hits")
            .default_width((0.36 * ui.available_width()).min(INSPECTOR_WIDTH + 60.0))
            .width_range(180.0..=560.0)
            .frame(theme::panel().inner_margin(vec2(GAP, 4.0)))
            .show_inside(ui, |ui| {
                ui.horizontal(|ui| ui.label(caption("What each hit did")));
                self.hits.show(ui, cx, replay);
            });
        CentralPanel::default().frame(Frame::none()).show_inside(ui, |ui| {
            self.tabs(ui, cx);
            match (self.view, preview.key()) {
                (View::Stage(viewpoint), _) => {
                    self.chosen = self.stage.show(ui, cx, viewpoint, hidden_parts).unwrap_or(self.chosen);
                }
                (View::Recording, Some(key)) => {
                    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                        Frame::none().inner_margin(PADDING).show(ui, |ui| super::pages::recording::show(ui, cx, key));
                    });
                }
                (View::Recording, None) => {}
            }
        });
    }

    fn tabs(&mut self, ui: &mut Ui, cx: &Cx<'_>) {
        let views = [
            ("From above", View::Stage(Viewpoint::Above), true),
            ("In 3D", View::Stage(Viewpoint::Side), super::viewport::has_models(ui, cx)),
            ("Presses and test", View::Recording, cx.preview.key().is_some()),
        ];
        if !views.iter().any(|&(_, view, is_there)| view == self.view && is_there) {
            self.view = View::Stage(Viewpoint::Above);
        }
        ui.horizontal(|ui| {
            ui.add_space(6.0);
            for (title, view, is_there) in views {
                if is_there && tab(ui, title, self.view == view).clicked() {
                    self.view = view;
                }
            }
        });
    }
}
