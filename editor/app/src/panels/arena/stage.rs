//! The picture of a fight, and the drags on it.

use combowright_project::model::{Figure, Scene};
use combowright_project::wording::metres;
use combowright_runtime::{Cast, Time};
use egui::{
    Align, Align2, Color32, CursorIcon, Layout, Painter, Rect, Response, Sense, Ui, UiBuilder, Vec2, pos2, vec2,
};

use super::camera::ArenaCamera;
use super::ground::{Ground, point};
use super::handles::Handle;
use super::moment::{Fighter, Moment};
use super::{bodies, swings};
use crate::panels::HiddenParts;
use crate::panels::viewport::{ScenePainter, figure_of, picture_size};
use crate::state::{Command, Cx, Transport};
use crate::theme::{self, DIM, GAP, SMALL, icon};
use crate::widgets::{Named, icon_button, paint_line};

const GRIP: Sense = Sense { click: true, drag: true, focusable: false };
/// For this long after a hit, its move is the one that has handles.
const FOCUS_LASTS: Time = Time::from_millis(150);
/// A lower picture has no room for words and handles.
const LEAST_ROOMY: f32 = 240.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Viewpoint {
    Above,
    /// In 3D, with the characters' models.
    Side,
}

/// This shows the fight at the playhead.
pub struct Stage {
    /// What its controls' names begin with.
    name: &'static str,
    camera: ArenaCamera,
    painter: ScenePainter,
    /// The handle that is being dragged, as it was when the drag began. The replay may not show it meanwhile.
    dragged: Option<Handle>,
    /// The place among the recording's others of the one that was last clicked.
    clicked: Option<usize>,
}

impl Stage {
    pub fn named(name: &'static str) -> Self {
        Self { name, camera: ArenaCamera::default(), painter: ScenePainter::default(), dragged: None, clicked: None }
    }

    /// Returns the place among the recording's others of one that has just been taken hold of.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, viewpoint: Viewpoint, hidden: &HiddenParts) -> Option<usize> {
        let (rect, floor) = ui.allocate_exact_size(ui.available_size(), Sense { click: false, ..GRIP });
        let floor = floor.named(&format!("{}: the floor", self.name));
        let mut moment = Moment::of(cx)?;
        let is_roomy = rect.height() >= LEAST_ROOMY;
        let is_still = is_roomy && !cx.preview.is_playing && !cx.preview.is_live();
        let editable: Vec<_> =
            (0..moment.fighters.len()).filter(|&it| is_still && self.is_editable(&moment, it)).collect();
        for &index in &editable {
            moment.find_beginning(index);
        }
        self.dragged.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
        self.camera.follow(ui, &floor, &moment, cx.is_dragging || self.dragged.is_some());
        let (ground, picture) = match viewpoint {
            Viewpoint::Above => (self.camera.above(&floor), None),
            Viewpoint::Side => self.picture(ui, cx, &floor, &moment, hidden),
        };

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 6.0, theme::CANVAS);
        let spacing = ground.grid(&painter, rect, theme::RAISED);
        paint_floor(&painter, ground, cx, &moment);
        if let Some(picture) = picture {
            painter.image(picture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
        paint_marks(&painter, ground, &moment);
        if is_roomy {
            paint_words(&painter, ground, &moment, &editable);
        }

        let mut inside = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(self.name));
        inside.set_clip_rect(painter.clip_rect());
        let taken = is_still.then(|| self.drag_places(&inside, cx, ground, &moment)).flatten();
        for fighter in editable.iter().map(|&index| &moment.fighters[index]) {
            self.drag_swing(&inside, cx, ground, fighter);
        }
        self.continue_drag(ui, cx, ground);
        self.foot(ui, cx, rect, spacing);
        self.clicked = taken.or(self.clicked);
        taken
    }

    /// Whether a character's move has handles. That of the one last clicked always has.
    fn is_editable(&self, moment: &Moment<'_>, index: usize) -> bool {
        let lanes = moment.fighters[index].lanes;
        let has_focus = match moment.hits_within(FOCUS_LASTS) {
            [] => !moment.is_crowd() || lanes.actor == Cast::PLAYER,
            hits => hits.iter().any(|hit| hit.attacker == lanes.actor),
        };
        has_focus || (lanes.other.is_some() && lanes.other == self.clicked)
    }

    /// Asks for a picture of everyone. Returns the latest that is ready, and the ground as that has it.
    fn picture(
        &mut self,
        ui: &Ui,
        cx: &Cx<'_>,
        floor: &Response,
        moment: &Moment<'_>,
        hidden: &HiddenParts,
    ) -> (Ground, Option<egui::TextureId>) {
        let camera = self.camera.side(floor);
        let placed = |fighter: &Fighter<'_>| {
            let figure = figure_of(cx, &fighter.lanes.character, fighter.actor, hidden)?;
            // The fight moves the body, so a clip's own root motion is taken out.
            let [forward, right] = figure.model.ground_offset(&figure.pose);
            let position = fighter.footing.ahead(-forward, -right).into();
            Some(Figure { position, facing: fighter.footing.facing.angle(), ..figure })
        };
        let figures = moment.fighters.iter().filter_map(placed).collect();
        let drawn = self.painter.picture(ui.ctx(), Scene { figures, camera, size: picture_size(ui, floor.rect) });
        (Ground::seen_by(drawn.map_or(camera, |drawn| drawn.camera), floor.rect), drawn.map(|drawn| drawn.texture.id()))
    }

    /// An opponent's starting place is dragged by its ring, or by its body wherever that stands.
    fn drag_places(&mut self, ui: &Ui, cx: &mut Cx<'_>, ground: Ground, moment: &Moment<'_>) -> Option<usize> {
        let (key, recording) = cx.preview.key().zip(cx.preview.recording.as_ref())?;
        let mut taken = None;
        for is_body in [false, true] {
            for fighter in &moment.fighters {
                let Some((index, other)) = fighter.lanes.other.and_then(|it| Some((it, recording.others.get(it)?)))
                else {
                    continue;
                };
                let handle = Handle::starting_place(key, index, fighter.name, point(other.position));
                let (name, centre) =
                    if is_body { (fighter.name, fighter.footing.centre) } else { (&*handle.name, handle.at) };
                let area = bodies::extent(ground, centre, fighter.radius).expand(2.0);
                let response = ui.interact(area, ui.id().with((index, is_body)), GRIP);
                if self.take_hold(cx, response.named(&format!("{}: {name}", self.name)), handle) {
                    taken = Some(index);
                }
            }
        }
        taken
    }

    fn drag_swing(&mut self, ui: &Ui, cx: &mut Cx<'_>, ground: Ground, fighter: &Fighter<'_>) {
        for handle in fighter.swing.iter().flat_map(|swing| Handle::of_swing(fighter, swing)) {
            let at = ground.at(handle.at);
            let id = ui.id().with((fighter.lanes.actor.0, &handle.place));
            let response = ui.interact(Rect::from_center_size(at, Vec2::splat(14.0)), id, GRIP);
            let is_lit = response.hovered() || self.dragged.as_ref().is_some_and(|it| it.place == handle.place);
            ui.painter().circle(at, if is_lit { 6.5 } else { 5.0 }, handle.color(), (1.5, theme::INK));
            self.take_hold(cx, response.named(&format!("{}: {}", self.name, handle.name)), handle);
        }
    }

    /// Shows a handle's field when it is clicked or a drag of it begins, and says whether either happened.
    fn take_hold(&mut self, cx: &mut Cx<'_>, response: Response, handle: Handle) -> bool {
        let response = response.on_hover_cursor(CursorIcon::Grab);
        let begins = response.drag_started_by(egui::PointerButton::Primary);
        let is_taken = begins || response.clicked();
        if !response.is_pointer_button_down_on() {
            response.on_hover_text(format!("{}. {}", handle.name, handle.help()));
        }
        if is_taken {
            cx.send(Command::Inspect(handle.place.clone()));
            // The picture stays with the playhead, and does not turn to what is inspected.
            cx.transport(Transport::Seek(cx.preview.playhead()));
        }
        if begins {
            self.dragged = Some(handle);
        }
        is_taken
    }

    fn continue_drag(&self, ui: &Ui, cx: &mut Cx<'_>, ground: Ground) {
        let moved = ui.input(|input| Some(input.pointer.latest_pos()? - input.pointer.press_origin()?));
        let Some((handle, moved)) = self.dragged.as_ref().zip(moved).filter(|&(_, moved)| moved != Vec2::ZERO) else {
            return;
        };
        let snaps = cx.snaps && !ui.input(|input| input.modifiers.command);
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        cx.send(Command::Drag(handle.label().into(), handle.moved_to(handle.at + ground.step(moved), snaps)));
    }

    /// The scale or what live play waits for, and the button that resets the view.
    fn foot(&mut self, ui: &mut Ui, cx: &Cx<'_>, rect: Rect, spacing: f32) {
        let words = match cx.preview.cues() {
            Some([]) if cx.preview.is_live() => "The fight starts with your first input.".into(),
            _ if rect.height() < LEAST_ROOMY => String::new(),
            _ => format!("Grid: {}", metres(spacing.into())),
        };
        let at = rect.left_bottom() + vec2(GAP, -GAP);
        paint_line(ui.painter(), at, Align2::LEFT_BOTTOM, &words, theme::regular(SMALL), DIM, rect.width() - 48.0);
        let mut corner =
            ui.new_child(UiBuilder::new().max_rect(rect.shrink(2.0)).layout(Layout::right_to_left(Align::Max)));
        let reset = icon_button(&mut corner, icon::FOCUS_3_LINE, "Frame the fight");
        if reset.on_hover_text("Drag the floor to move the view, and scroll to zoom.").clicked() {
            self.camera = ArenaCamera::default();
        }
    }
}

/// What lies on the ground, under the models.
fn paint_floor(painter: &Painter, ground: Ground, cx: &Cx<'_>, moment: &Moment<'_>) {
    for fighter in moment.fighters.iter().filter(|_| !cx.preview.is_live()) {
        let other = fighter.lanes.other.and_then(|index| cx.preview.recording.as_ref()?.others.get(index));
        bodies::starting_place(painter, ground, other.map_or(Vec2::ZERO, |it| point(it.position)), fighter.radius);
    }
    for fighter in &moment.fighters {
        if let Some(swing) = &fighter.swing {
            swings::reach(painter, ground, fighter, swing);
        }
    }
    for fighter in &moment.fighters {
        bodies::body(painter, ground, moment, fighter);
    }
}

/// What lies over the models.
fn paint_marks(painter: &Painter, ground: Ground, moment: &Moment<'_>) {
    bodies::projectiles(painter, ground, moment);
    for fighter in &moment.fighters {
        bodies::bars(painter, ground, moment, fighter);
    }
    bodies::blows(painter, ground, moment);
}

/// Names and measures. `editable` has the places of those whose moves have handles.
fn paint_words(painter: &Painter, ground: Ground, moment: &Moment<'_>, editable: &[usize]) {
    for fighter in &moment.fighters {
        bodies::label(painter, ground, moment, fighter);
    }
    for fighter in editable.iter().map(|&index| &moment.fighters[index]) {
        if let Some(swing) = &fighter.swing {
            swings::travel(painter, ground, swing);
            swings::figures(painter, ground, fighter);
        }
    }
    swings::misses(painter, ground, moment);
}
