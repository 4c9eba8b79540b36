//! The overlay that covers the window during live play.

use egui::{Align2, Context, Id, RichText, Sense};

use crate::state::{BindingTarget, Bindings, Control, Cx};
use crate::theme::{self, icon};
use crate::widgets::{dim, strong};

/// Keeps clicks from the panels during live play, and says which control does what.
pub fn show(context: &Context, cx: &mut Cx<'_>, bindings: &Bindings) {
    let screen = context.screen_rect();
    egui::Area::new(Id::new("live cover")).order(egui::Order::Middle).fixed_pos(screen.min).fade_in(false).show(
        context,
        |ui| {
            ui.allocate_rect(screen, Sense::click_and_drag());
            // The legend stands in for the menus, which cannot be used meanwhile.
            ui.painter().rect_filled(screen.with_max_y(screen.top() + theme::TOP_BAR - 1.0), 0.0, theme::PANEL);
            ui.painter().rect_stroke(screen.shrink(1.0), 0.0, (2.0, theme::ACTIVE));
        },
    );
    let bound = bindings.for_project(cx.project);
    let keys = |target: &BindingTarget| {
        bound
            .iter()
            .filter(|(control, bound)| bound == target && !matches!(control, Control::Pad(_)))
            .map(|(control, _)| control.to_string())
            .collect::<Vec<_>>()
            .join(", ")
    };
    egui::Area::new(Id::new("live legend"))
        .order(egui::Order::Foreground)
        .anchor(Align2::CENTER_TOP, [0.0, 2.0])
        .interactable(false)
        .show(context, |ui| {
            egui::Frame::popup(ui.style()).inner_margin(egui::vec2(theme::PADDING, 4.0)).show(ui, |ui| {
                ui.set_max_width(screen.width() - 80.0);
                ui.horizontal_wrapped(|ui| {
                    ui.label(RichText::new(icon::RECORD_CIRCLE_FILL).font(theme::regular(15.0)).color(theme::ACTIVE));
                    ui.label(strong("Live. Escape ends the take."));
                    for target in BindingTarget::all(cx.project) {
                        let is_held = cx.preview.is_held(&target);
                        ui.label(dim(format!("{}: {}", target.title(), keys(&target))).color(if is_held {
                            theme::ACCENT
                        } else {
                            theme::DIM
                        }));
                    }
                });
            });
        });
}
