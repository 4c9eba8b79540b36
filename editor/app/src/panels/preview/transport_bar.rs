//! The transport: the recording's picker, the buttons, the clock and the replay's totals.

use combowright_project::wording::number;
use combowright_project::{AssetKind, Key};
use combowright_runtime::assets::Recording;
use egui::{Align, Layout, Ui};

use crate::actions;
use crate::state::{Command, Cx, DialogRequest, TemporaryRecording, Transport};
use crate::theme::{self, BODY, DIM, GAP, icon};
use crate::widgets::{Entry, Named, Picker, action_button, dim, flat_button};

pub fn transport_bar(ui: &mut Ui, cx: &mut Cx<'_>) {
    let preview = cx.preview;
    ui.add_space(((ui.available_width() - 900.0) / 2.0).clamp(0.0, 200.0));
    picker(ui, cx);
    ui.spacing_mut().item_spacing.x = 2.0;
    action_button(ui, cx, actions::REWIND, Some(icon::SKIP_BACK_FILL), false);
    action_button(ui, cx, actions::PREVIOUS_FRAME, Some(icon::ARROW_LEFT_S_LINE), false);
    action_button(
        ui,
        cx,
        actions::PLAY,
        Some(if preview.is_playing { icon::PAUSE_FILL } else { icon::PLAY_FILL }),
        false,
    );
    action_button(ui, cx, actions::NEXT_FRAME, Some(icon::ARROW_RIGHT_S_LINE), false);
    let live = flat_button(ui, icon::RECORD_CIRCLE_FILL, theme::regular(16.0), theme::ACTIVE)
        .named(actions::PLAY_LIVE.title());
    if live.on_hover_text(actions::PLAY_LIVE.tooltip(ui.ctx())).clicked() {
        cx.send(Command::Act(actions::PLAY_LIVE));
    }
    let timebase = cx.timebase();
    let frame = timebase.time((timebase.frames(preview.playhead) + 1e-3).floor());
    let clock = timebase.words(if timebase.shows_frames() { frame } else { preview.playhead });
    ui.add_sized([64.0, theme::ROW], egui::Label::new(dim(clock)));
    let speed = flat_button(
        ui,
        &format!("{}×", number(preview.speed)),
        theme::regular(BODY),
        if preview.speed == 1.0 { DIM } else { theme::ACCENT },
    )
    .named("Speed");
    let speeds =
        [1.0, 0.5, 0.25, 0.1].map(|speed| Entry::new(format!("{speed}×"), Command::Transport(Transport::Speed(speed))));
    cx.commands.extend(Picker::new("speed").choose(&speed.on_hover_text("Slow motion, for live play too."), speeds));
    action_button(ui, cx, actions::LOOP, None, preview.loops);
    action_button(ui, cx, actions::PIN, Some(icon::PUSHPIN_FILL), preview.pinned.is_some());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| totals(ui, cx));
}

fn picker(ui: &mut Ui, cx: &mut Cx<'_>) {
    let preview = cx.preview;
    let title = |temporary: &TemporaryRecording| format!("{}, not kept", temporary.name());
    let name = preview.temporary.as_ref().map(title).or(preview.key().map(|key| key.id.to_string()));
    let button = Picker::button(ui, "Recording to preview", &name.unwrap_or_default(), "No recording", 170.0)
        .on_hover_text("The recording that the preview plays.");
    let chosen = Picker::new("recording").under(&button, |search| {
        let choose = |key: &Key| Entry::new(&*key.id, Command::Transport(Transport::Choose(key.clone())));
        let new = Entry::new("New recording…", Command::OpenDialog(DialogRequest::Create(AssetKind::Recording)));
        let is_kept = |take: &Recording| {
            cx.project.recordings().any(|(_, kept)| (&kept.character, &kept.inputs) == (&take.character, &take.inputs))
        };
        let takes = preview.takes.iter().enumerate().rev().filter(|(_, take)| !is_kept(take));
        let takes = takes.map(|(index, _)| {
            Entry::new(title(&TemporaryRecording::Take(index)), Command::Transport(Transport::Retake(index)))
        });
        takes
            .chain(cx.project.recordings().map(|(key, _)| choose(key)))
            .chain([new])
            .filter(|entry| entry.matches(search))
            .collect()
    });
    cx.commands.extend(chosen);
    if preview.has_take() && ui.button("Keep…").on_hover_text(actions::KEEP_TAKE.tooltip(ui.ctx())).clicked() {
        cx.send(Command::Act(actions::KEEP_TAKE));
    }
}

/// Shows as many of the replay's totals as there is room for.
fn totals(ui: &mut Ui, cx: &Cx<'_>) {
    let Some(replay) = cx.preview.replay() else { return };
    let spent = replay
        .lanes
        .attributes
        .iter()
        .filter_map(|(attribute, values)| Some((attribute.as_str(), values.get(1..)?.last()?.1)));
    // In a fight the character's own Poise may stand beside it.
    let poise = if replay.fight.is_some() { "Poise damage" } else { "Poise" };
    let totals = [("Damage", replay.damage()), (poise, replay.poise())]
        .into_iter()
        .chain(spent)
        .map(|(name, total)| format!("{name} {}", number((total * 10.0).round() / 10.0)));
    let room = ui.available_width() - GAP;
    let mut texts: Vec<_> = totals.collect();
    while ui.fonts(|fonts| fonts.layout_no_wrap(texts.join("    "), theme::regular(BODY), DIM).size().x) > room
        && texts.pop().is_some()
    {}
    ui.add_space(4.0);
    ui.label(dim(texts.join("    ")))
        .on_hover_text("The run's totals, and the attributes that changed as it leaves them.");
}
