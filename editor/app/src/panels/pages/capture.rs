//! The part of a recording's page that tells of its capture.

use combowright_project::analysis::preview::capture::{length_in_words, past_capture_in_words};
use combowright_project::wording::counted;
use combowright_project::{Edit, Key};
use combowright_runtime::Time;
use combowright_runtime::assets::Capture;
use egui::{RichText, Ui};

use crate::state::{Cx, Transport};
use crate::theme;
use crate::widgets::{caption, dim};

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key, capture: &Capture) {
    ui.label(caption("Captured in a game"));
    let began = match capture.began() {
        Time::ZERO => "as the game did".into(),
        began => format!("{} into the game", length_in_words(began)),
    };
    ui.label(dim(format!("It begins {began}, and holds {} from it.", counted(capture.answer_count(), "answer"))));
    let replay = cx.preview.replay().filter(|_| cx.preview.key() == Some(key));
    let past = replay.map(|replay| replay.past_capture);
    match past {
        Some(Some(at)) => {
            _ = ui.label(RichText::new(past_capture_in_words(&cx.timebase().words(at))).color(theme::ACCENT))
        }
        Some(None) => _ = ui.label(RichText::new("The game's own answers cover the whole run.").color(theme::GOOD)),
        None => {}
    }
    ui.horizontal(|ui| {
        if let Some(at) = past.flatten()
            && ui.button("Go there").on_hover_text("Move the playhead to where the stand-ins take over.").clicked()
        {
            cx.transport(Transport::Seek(at));
        }
        let help = "Drop the game's answers, its blows and the state at the start. The inputs stay.";
        if ui.button("Keep only the inputs").on_hover_text(help).clicked() {
            cx.edit("Keep only the inputs", Edit::Remove(key.at("capture")));
        }
    });
}
