//! Beside the lanes: what happened to each press, each hit or the open augment, or the state at the playhead.

use combowright_project::Place;
use combowright_project::analysis::preview::{Replay, Verdict};
use combowright_project::wording::number;
use combowright_runtime::{Playback, Time};
use egui::{Align2, Rect, RichText, Sense, Ui, vec2};

use super::augment_lane;
use super::hits::HitList;
use crate::state::{Command, Cx, Transport};
use crate::theme::{self, BODY, DIM, GAP, SMALL, TEXT, icon};
use crate::widgets::{Named, dim, empty_hint, tab};

/// This lists what each press or each hit did, or the state at the playhead.
#[derive(Default)]
pub struct VerdictsPanel {
    tab: Tab,
    hits: HitList,
    /// The press that was last brought into view, and how far down the list its row ended.
    revealed: Option<(Time, f32)>,
}

#[derive(Clone, Copy, Default, PartialEq, Hash)]
enum Tab {
    /// The open augment's verdicts. With no augment open, those of the presses stand in.
    #[default]
    Augment,
    Presses,
    Hits,
    State,
}

impl VerdictsPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, replay: &Replay) {
        let has_augment = cx.selection.augment().is_some();
        let shown = if self.tab == Tab::Augment && !has_augment { Tab::Presses } else { self.tab };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if has_augment && tab(ui, "What it did", shown == Tab::Augment).clicked() {
                self.tab = Tab::Augment;
            }
            if tab(ui, if has_augment { "Presses" } else { "What each press did" }, shown == Tab::Presses).clicked() {
                self.tab = if has_augment { Tab::Presses } else { Tab::Augment };
            }
            for (title, other) in [("Hits", Tab::Hits), ("State", Tab::State)] {
                if tab(ui, title, shown == other).named(&format!("{title} list")).clicked() {
                    self.tab = other;
                }
            }
            let failed = replay.verdicts.iter().filter(|verdict| !verdict.worked).count();
            if failed > 0 {
                ui.label(RichText::new(format!("{failed} failed")).size(SMALL).color(theme::BAD));
            }
        });
        ui.add_space(4.0);
        if shown == Tab::Hits {
            return self.hits.show(ui, cx, replay);
        }
        // The list follows the playhead while that runs, and otherwise goes to the first failure.
        let noted = match cx.preview.is_playing {
            true => replay.verdicts.iter().rfind(|verdict| verdict.pressed_at <= cx.preview.playhead),
            false => replay.verdicts.iter().find(|verdict| !verdict.worked),
        };
        let noted = noted.map(|verdict| verdict.pressed_at).filter(|_| !cx.preview.is_live());
        self.revealed.take_if(|_| noted.is_none());
        egui::ScrollArea::vertical().id_salt(shown).auto_shrink(false).stick_to_bottom(cx.preview.is_live()).show(
            ui,
            |ui| match cx.preview.playback() {
                Some(playback) if shown == Tab::State => state(ui, playback),
                _ if shown == Tab::Augment => augment_lane::list(ui, cx),
                _ if replay.verdicts.is_empty() => empty_hint(ui, "Add a press on the lanes, or press R to play."),
                _ => {
                    let rows: Vec<_> = replay
                        .verdicts
                        .iter()
                        .map(|verdict| (verdict.pressed_at, row(ui, cx, &verdict.into())))
                        .collect();
                    if let Some(&(time, rect)) = rows.iter().find(|&&(time, _)| Some(time) == noted) {
                        let now = (time, (rect.bottom() - ui.min_rect().top()).round());
                        if self.revealed.replace(now) != Some(now) {
                            ui.scroll_to_rect(rect, None);
                        }
                    }
                }
            },
        );
    }
}

/// A verdict of any kind, as a row shows it.
pub struct VerdictRow<'a> {
    pub at: Time,
    /// Where a click takes the playhead.
    pub settled_at: Time,
    pub worked: bool,
    pub headline: &'a str,
    pub detail: &'a str,
    pub place: Option<&'a Place>,
}

impl<'a> From<&'a Verdict> for VerdictRow<'a> {
    fn from(verdict: &'a Verdict) -> Self {
        Self {
            at: verdict.pressed_at,
            settled_at: verdict.settled_at,
            worked: verdict.worked,
            headline: &verdict.headline,
            detail: &verdict.detail,
            place: verdict.place.as_ref(),
        }
    }
}

pub fn row(ui: &mut Ui, cx: &mut Cx<'_>, verdict: &VerdictRow<'_>) -> Rect {
    const INDENT: f32 = 24.0;
    const NARROWEST_CLOCK: f32 = 44.0;
    let width = ui.available_width();
    let clock = ui.painter().layout_no_wrap(cx.timebase().words(verdict.at), theme::regular(SMALL), DIM);
    let headline_left = INDENT + NARROWEST_CLOCK.max(clock.size().x + GAP);
    let headline =
        ui.painter().layout(verdict.headline.into(), theme::regular(BODY), TEXT, width - headline_left - GAP);
    let detail = ui.painter().layout(verdict.detail.into(), theme::regular(SMALL), DIM, width - INDENT - GAP);
    let height = headline.size().y + if verdict.detail.is_empty() { 0.0 } else { detail.size().y + 1.0 } + GAP;
    let (rect, response): (Rect, _) = ui.allocate_exact_size(vec2(width, height), Sense::click());
    let (color, mark) = if verdict.worked { (theme::GOOD, icon::CHECK_LINE) } else { (theme::BAD, icon::CLOSE_LINE) };
    if !verdict.worked || response.hovered() {
        ui.painter().rect_filled(
            rect,
            theme::CORNER,
            color.gamma_multiply(if response.hovered() { 0.16 } else { 0.1 }),
        );
    }
    let painter = ui.painter();
    let top = rect.min + vec2(0.0, GAP / 2.0);
    painter.text(top + vec2(12.0, 8.0), Align2::CENTER_CENTER, mark, theme::regular(BODY), color);
    painter.galley(top + vec2(INDENT, 8.5 - clock.size().y / 2.0), clock, DIM);
    painter.galley(top + vec2(INDENT, headline.size().y + 1.0), detail, DIM);
    painter.galley(top + vec2(headline_left, 0.0), headline, TEXT);
    if response
        .named(&format!("Verdict: {}", verdict.headline))
        .on_hover_text("Click for the field that would change it.")
        .clicked()
    {
        cx.transport(Transport::Seek(verdict.settled_at));
        cx.commands.extend(verdict.place.cloned().map(Command::Reveal));
    }
    rect
}

/// One heading of the state, and its lines.
struct StateGroup {
    title: String,
    lines: Vec<String>,
}

fn group(title: &str, lines: impl IntoIterator<Item = impl Into<String>>) -> StateGroup {
    StateGroup { title: title.into(), lines: lines.into_iter().map(Into::into).collect() }
}

/// The character and the targets at the playhead, in words.
fn state_groups(playback: &Playback) -> Vec<StateGroup> {
    let actor = playback.actor();
    let stage = playback.host();
    let library = actor.library();
    let timebase = combowright_project::Timebase::of(&library.bundle().settings);
    let valued = |(attribute, value)| {
        format!("{} {}", library.name::<combowright_runtime::kind::Attribute>(attribute), number(value))
    };
    let playing = actor
        .playing()
        .map(|playing| format!("{}, {} in", library.name(playing.ability), timebase.words(playing.position)));
    let step = actor.step().map(|(combo, step)| format!("{} of {}", library.name(step), library.name(combo)));
    let charge = actor.charging().map(|charge| {
        format!("level {}, held {} of {}", charge.level, timebase.words(charge.held), timebase.words(charge.ceiling))
    });
    let buffer =
        actor.buffer().map(|press| format!("{}, until {}", library.name(press.input), timebase.words(press.expires)));
    let augments = actor.augments().map(|equipped| {
        format!("{} ×{} on {}", library.name(equipped.augment), equipped.stacks, library.name(equipped.ability))
    });
    let (weapon, hand) = actor.weapon();
    let weapon = weapon.map(|weapon| library.name(weapon)).into_iter().chain(hand.map(|hand| library.name(hand)));
    let mut groups = vec![
        group("Playing", playing),
        group("Step", step),
        group("Charge", charge),
        group("Buffer", buffer),
        group("Tags", actor.tags()),
        group("Augments", augments),
        group("Effects", actor.effects().map(|effect| library.name(effect))),
        group("Weapon", weapon),
        group("Attributes", actor.attributes().map(valued)),
    ];
    if let Some(fight) = playback.fight() {
        for (id, name) in fight.cast().iter().skip(1) {
            let Some(other) = fight.actor(id) else { continue };
            groups.push(group(name, other.attributes().map(valued).chain(other.tags().into_iter().map(String::from))));
        }
        return groups;
    }
    for target in stage.targets().filter(|_| !playback.follows_capture()) {
        let tags = stage.tags(library, target).into_iter().map(String::from);
        groups.push(group(&format!("Target {}", target.0 + 1), stage.attributes(target).map(valued).chain(tags)));
    }
    groups
}

fn state(ui: &mut Ui, playback: &Playback) {
    ui.indent("state", |ui| {
        egui::Grid::new("state").min_row_height(16.0).num_columns(2).show(ui, |ui| {
            for StateGroup { title, lines } in state_groups(playback) {
                for (index, text) in lines.into_iter().enumerate() {
                    ui.label(dim(if index == 0 { &title } else { "" }));
                    ui.add(egui::Label::new(text).wrap());
                    ui.end_row();
                }
            }
        });
    });
}
