//! Short messages that go away by themselves. Each is also written to the log, which so hears of every save, import,
//! export and reload.

use std::time::Duration;

use egui::{Align2, Color32, Context, Id, RichText};

use crate::theme::{self, icon};

/// These are the messages that are on the screen.
#[derive(Default)]
pub struct Notices(Vec<Notice>);

/// A notice is one message on the screen.
struct Notice {
    text: String,
    is_error: bool,
    /// On the window's clock, from when it is first drawn.
    until: Option<Duration>,
}

impl Notices {
    pub fn info(&mut self, text: String) {
        log::info!("{text}");
        // What has been seen gives way, since it may no longer hold.
        self.0.retain(|notice| notice.is_error && notice.until.is_none());
        self.0.push(Notice { text, is_error: false, until: None });
    }

    pub fn error(&mut self, text: String) {
        log::warn!("{text}");
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, is_error: true, until: None });
    }

    pub fn show(&mut self, context: &Context) {
        let now = Duration::from_secs_f64(context.input(|input| input.time));
        self.0.retain(|notice| notice.until.is_none_or(|until| now < until));
        if self.0.is_empty() {
            return;
        }
        egui::Area::new(Id::new("notices"))
            .order(egui::Order::Tooltip)
            // Over the palette's button, where they hide nothing that is being worked on.
            .anchor(Align2::CENTER_TOP, [0.0, 3.0])
            .interactable(false)
            .show(context, |ui| {
                ui.set_max_width(560.0);
                for notice in &mut self.0 {
                    let until =
                        *notice.until.get_or_insert(now + Duration::from_secs(if notice.is_error { 8 } else { 3 }));
                    context.request_repaint_after(until - now);
                    let (mark, color): (_, Color32) = if notice.is_error {
                        (icon::ALERT_FILL, theme::WARNING)
                    } else {
                        (icon::CHECK_LINE, theme::TEXT)
                    };
                    egui::Frame::popup(ui.style()).inner_margin(egui::vec2(theme::PADDING, 7.0)).show(ui, |ui| {
                        ui.set_min_width(340.0);
                        ui.label(RichText::new(format!("{mark}  {}", notice.text)).color(color))
                    });
                }
            });
    }
}
