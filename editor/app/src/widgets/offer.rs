//! The card beside a picker, which shows what the augment under the pointer would change.

use std::sync::Arc;

use combowright_project::analysis::augments::Offer;
use combowright_project::wording::number;
use egui::{Align2, Context, Id, Rect, RichText, Ui, vec2};

use super::{dim, strong};
use crate::state::Cx;
use crate::theme::{self, GAP, SMALL};

const WIDTH: f32 = 250.0;

/// An augment in a picker's list.
#[derive(Clone, PartialEq)]
pub struct AugmentOffer {
    pub augment: String,
    /// The ability that would get it, where that is known.
    pub ability: Option<String>,
}

/// The last offer that was worked out, with the project's revision then.
#[derive(Clone)]
struct Cached(AugmentOffer, u64, Option<Arc<Offer>>);

impl AugmentOffer {
    /// Asks for its card beside a row. A picker knows no project, so [`show_offer`] draws it later in the frame.
    pub(super) fn point_at(&self, context: &Context, row: Rect) {
        context.data_mut(|data| data.insert_temp(Id::NULL, Some((self.clone(), row))));
    }
}

/// Shows the card that a picker has asked for in this frame, if any.
pub fn show_offer(context: &Context, cx: &Cx<'_>) {
    let asked = context.data_mut(|data| data.remove_temp::<Option<(AugmentOffer, Rect)>>(Id::NULL));
    let Some((wanted, row)) = asked.flatten() else { return };
    let revision = cx.workspace.revision();
    let offer = match context.data(|data| data.get_temp::<Cached>(Id::NULL)) {
        Some(Cached(known, at, offer)) if known == wanted && at == revision => offer,
        _ => {
            let recording = cx.preview.recording.as_deref();
            let offer =
                Offer::new(cx.project, cx.workspace.library(), &wanted.augment, wanted.ability.as_deref(), recording);
            let offer = offer.map(Arc::new);
            context.data_mut(|data| data.insert_temp(Id::NULL, Cached(wanted, revision, offer.clone())));
            offer
        }
    };
    let Some(offer) = offer else { return };
    let (pivot, corner) = if row.right() + WIDTH + 5.0 * GAP < context.screen_rect().right() {
        (Align2::LEFT_TOP, row.right_top() + vec2(1.5 * GAP, 0.0))
    } else {
        (Align2::RIGHT_TOP, row.left_top() - vec2(1.5 * GAP, 0.0))
    };
    let area = egui::Area::new(Id::new("offer")).order(egui::Order::Tooltip).interactable(false).fade_in(false);
    area.pivot(pivot).fixed_pos(corner).show(context, |ui| {
        egui::Frame::menu(ui.style()).inner_margin(theme::PADDING).show(ui, |ui| contents(ui, &offer));
    });
}

fn contents(ui: &mut Ui, offer: &Offer) {
    ui.set_width(WIDTH);
    ui.label(strong(&offer.name).color(theme::NUMBER));
    ui.label(if offer.tooltip.is_empty() { dim("It does nothing yet.") } else { offer.tooltip.as_str().into() });
    ui.separator();
    ui.label(dim(format!("On {}", offer.ability)).size(SMALL));
    for change in &offer.changes {
        ui.label(change);
    }
    match offer.damage {
        Some([before, after]) if before == after => _ = ui.label("The damage stays as it is."),
        Some([before, after]) => {
            let share =
                if before > 0.0 { format!(" ({:+.0}%)", (after / before - 1.0) * 100.0) } else { String::new() };
            ui.label(format!("Damage {} → {}{share}", number(before.round()), number(after.round())));
        }
        None => {}
    }
    if let Some(warning) = &offer.warning {
        ui.label(RichText::new(warning).color(theme::WARNING));
    }
}
