//! The large timeline: a name for each row, a ruler to scrub, and a zoom.

use combowright_project::editing::moveset::holder_of;
use combowright_project::editing::starters;
use combowright_project::editing::timeline::{Mark, Part, Timeline};
use combowright_project::{Edit, Key};
use combowright_runtime::Time;
use egui::{Align2, Id, Rangef, Rect, Sense, Ui, UiBuilder, pos2, vec2};

use super::zoom::Zoom;
use super::{Axis, HEADROOM, Rows, TimelineWidget};
use crate::state::{Command, Cx, SelectedMark, SoloTransport};
use crate::theme::{self, GAP, PADDING, SMALL, icon};
use crate::widgets::{Choice, Choices, Named};

/// The width of the rows' names.
const NAMES: f32 = 132.0;
/// How much a zoom button zooms.
const ZOOM_STEP: f32 = 1.5;

/// The character for whom a move's cancels were last worked out. Finding one may mean asking every character.
#[derive(Clone)]
struct KnownHolder {
    ability: Key,
    previewed: Option<String>,
    revision: u64,
    holder: Option<Key>,
}

/// A timeline with a row for all that can cancel it, and the character for whom those were worked out.
pub fn with_cancels(ui: &Ui, cx: &Cx<'_>, timeline: &Timeline) -> (Timeline, Option<Key>) {
    let library = cx.workspace.library();
    let previewed = cx.preview.character();
    let revision = cx.workspace.revision();
    let still_holds = |known: &KnownHolder| {
        known.ability == timeline.key
            && known.previewed.as_deref() == previewed
            && (known.revision == revision || cx.is_dragging)
    };
    let known = ui.data(|data| data.get_temp::<KnownHolder>(Id::NULL)).filter(still_holds).unwrap_or_else(|| {
        let holder = holder_of(cx.project, library, &timeline.key.id, previewed);
        KnownHolder { ability: timeline.key.clone(), previewed: previewed.map(String::from), revision, holder }
    });
    let holder = known.holder.clone();
    ui.data_mut(|data| data.insert_temp(Id::NULL, known));
    let mut timeline = timeline.clone();
    if let Some(holder) = &holder {
        timeline.resolve_cancels(library, &holder.id);
    }
    (timeline, holder)
}

/// Shows the large timeline, as wide as there is room.
pub fn large(ui: &mut Ui, cx: &mut Cx<'_>, timeline: &Timeline) {
    let area = ui.available_rect_before_wrap();
    let lane = Rangef::new(area.left() + NAMES, area.right() - PADDING);
    let mut rows = Rows::large(timeline, lane, area.top());
    let (_, area) = ui.allocate_space(vec2(area.width(), rows.bottom() - area.top() + GAP / 2.0));
    let playhead = cx.playhead_in(timeline);

    let zoom_id = Id::new(("timeline zoom", &timeline.key));
    let mut zoom = Zoom::load(ui, zoom_id);
    zoom.follow_playhead(ui, (playhead.seconds() / timeline.extent().scaled(HEADROOM).seconds()) as f32);
    zoom_buttons(ui, &mut zoom, pos2(area.left(), rows.ruler.center()));
    zoom.follow_pointer(ui, Rect::from_x_y_ranges(lane, area.y_range()));
    zoom.store(ui, zoom_id);
    rows.x = zoom.spread(lane);

    let widget = TimelineWidget {
        id: Id::new("large timeline"),
        name: "Timeline",
        timeline,
        rows,
        playhead: Some(playhead),
        project: cx.project,
        old: cx.comparison.map(|comparison| &*comparison.old),
        selected: cx.selection.selected_field(),
        snaps: cx.snaps,
    };
    widget.paint_names(ui.painter(), area.left(), NAMES - 2.0 * GAP);
    let mut lanes = ui.new_child(UiBuilder::new().max_rect(area));
    lanes.set_clip_rect(ui.clip_rect().intersect(Rect::from_x_y_ranges(lane.expand(GAP), ui.clip_rect().y_range())));
    widget.scrub(&lanes, cx, lane);
    widget.hits_lane(&lanes, cx, lane);
    widget.show(&lanes, cx.commands);
    widget.light_selected_end(&lanes, cx.selection.selected_mark());
}

/// Three small buttons, from a point at their left.
fn zoom_buttons(ui: &Ui, zoom: &mut Zoom, left: egui::Pos2) {
    const SIDE: f32 = 18.0;
    let buttons = [
        (icon::ZOOM_OUT_LINE, "Zoom the timeline out", 1.0 / ZOOM_STEP),
        (icon::ZOOM_IN_LINE, "Zoom the timeline in", ZOOM_STEP),
        (icon::FULLSCREEN_LINE, "Show the whole move", 0.0),
    ];
    for (index, (mark, name, by)) in buttons.into_iter().enumerate() {
        let rect = Align2::LEFT_CENTER.anchor_size(left + vec2(index as f32 * (SIDE + 2.0), 0.0), vec2(SIDE, SIDE));
        let button = ui.interact(rect, Id::new(name), Sense { click: true, drag: false, focusable: false }).named(name);
        let color = if button.hovered() { theme::TEXT } else { theme::DIM };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, mark, theme::regular(theme::BODY), color);
        if button.on_hover_text(format!("{name}. Ctrl+wheel zooms, and a right-drag pans.")).clicked() {
            zoom.scale_about_playhead(by);
        }
    }
}

impl TimelineWidget<'_> {
    /// The time at a point of the screen, within the montage.
    fn time_at(&self, ui: &Ui, axis: Axis, x: f32) -> Time {
        let time = Time::from_seconds(f64::from(x - axis.x.min) * axis.seconds_per_point());
        let snaps = self.snaps != ui.input(|input| input.modifiers.command);
        let time = if snaps { self.project.timebase().snap(time) } else { time };
        time.min(self.timeline.ability.montage.length).max(Time::ZERO)
    }

    /// Lets the ruler be pressed and dragged, to put the playhead there.
    fn scrub(&self, ui: &Ui, cx: &mut Cx<'_>, lane: Rangef) {
        let rect = Rect::from_x_y_ranges(lane.expand(GAP), self.rows.ruler);
        let ruler = ui.interact(rect, self.id.with("ruler"), Sense { click: true, drag: true, focusable: false });
        let ruler = ruler.named("Timeline: Ruler");
        let is_held = ruler.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        match ruler.interact_pointer_pos().filter(|_| is_held || ruler.clicked()) {
            Some(pointer) => {
                cx.send(Command::SetActiveStep(self.step()));
                cx.solo(self.timeline, SoloTransport::Seek(self.time_at(ui, self.resting_axis(), pointer.x)));
            }
            None => _ = ruler.on_hover_cursor(egui::CursorIcon::ResizeHorizontal),
        }
    }

    /// The row of the hits, where a double click or the menu adds one.
    fn hits_lane(&self, ui: &Ui, cx: &mut Cx<'_>, lane: Rangef) {
        let timeline = self.timeline;
        let rect = Rect::from_x_y_ranges(lane, self.rows.hits);
        let empty = ui.interact(rect, self.id.with("hits"), Sense { click: true, drag: false, focusable: false });
        let empty = empty.named("Timeline: Hits");
        let font = theme::regular(SMALL);
        if let Some(misfit) = timeline.clip_misfit(cx.timebase()) {
            ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, misfit, font.clone(), theme::DIM);
        }
        if timeline.ability.hits.is_empty() {
            let hint = "None yet: double-click to add one.";
            ui.painter().text(rect.left_center() + vec2(GAP, 0.0), Align2::LEFT_CENTER, hint, font, theme::WARNING);
        }
        let Some(pointer) = empty.interact_pointer_pos() else { return };
        let at = self.time_at(ui, self.resting_axis(), pointer.x);
        let add = Edit::Push(timeline.key.at("hits"), starters::hit(at));
        if empty.double_clicked() {
            let mark = Mark::Hit(timeline.ability.hits.len());
            cx.send(Command::SetActiveStep(self.step()));
            cx.edit("Add a hit", add);
            cx.commands.extend(timeline.field_of(mark).map(|place| Command::SelectMark(SelectedMark { mark, place })));
        } else if empty.secondary_clicked() {
            cx.send(Command::SetActiveStep(self.step()));
            let mut menu = Choices::new(ui.ctx(), cx.timebase().words(at));
            menu.add("Add a hit here", Choice::Edit("Add a hit".into(), add));
            menu.open(ui.ctx());
        }
    }

    /// Shows which end of a window the arrow keys would move, since the outline goes round all of it.
    fn light_selected_end(&self, ui: &Ui, selected: Option<Mark>) {
        let Some(mark @ Mark::Bar(_, Part::Start | Part::End)) = selected else { return };
        let is_here = self.timeline.field_of(mark).as_ref() == self.selected;
        let is_at_rest = !ui.input(|input| input.pointer.primary_down());
        if let Some(grip) = self.grip(self.resting_axis(), mark).filter(|_| is_here && is_at_rest) {
            ui.painter().vline(grip.center().x, grip.y_range(), (3.0, theme::ACCENT));
        }
    }
}
