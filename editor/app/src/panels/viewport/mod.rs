//! The character, posed at the playhead or at the mark that is being dragged.

mod painter;
mod posing;

use std::collections::{BTreeMap, BTreeSet};

use combowright_project::model::{Body, Camera, Figure, Model, Scene, clips_named};
use egui::{Align, Align2, Layout, Rect, Sense, Ui, UiBuilder, pos2, vec2};

pub use self::painter::ScenePainter;
use self::posing::Subject;
pub use self::posing::figure_of;
use crate::state::Cx;
use crate::theme::{self, DIM, GAP, SMALL, icon};
use crate::widgets::{Named, icon_button, paint_line, remembered};

/// In pixels a side. The picture is drawn on the CPU.
const LARGEST_PICTURE: f32 = 1200.0;

/// The names of the hidden parts of each model file.
pub type HiddenParts = BTreeMap<String, BTreeSet<String>>;

/// This is the Character panel.
#[derive(Default)]
pub struct Viewport {
    cameras: BTreeMap<String, Camera>,
    /// The model that was last shown, which stays between abilities.
    file: String,
    painter: ScenePainter,
}

/// Whether the project names any model or clip. Finding that it has none means reading every ability.
pub fn has_models(ui: &Ui, cx: &Cx<'_>) -> bool {
    *remembered(ui.ctx(), "has models", cx.workspace.names_revision(), || {
        clips_named(cx.project).next().is_some()
            || cx.project.characters().any(|(_, character)| !character.model.is_empty())
    })
}

/// Whether the panel is to show a whole fight at the playhead, and not one character.
pub fn shows_fight(cx: &Cx<'_>) -> bool {
    cx.preview.replay().is_some_and(|replay| replay.fight.is_some()) && Subject::of(cx).follows_playhead
}

/// The pixels of the picture for a part of the screen. It is twice the size, since it has hard edges.
pub fn picture_size(ui: &Ui, rect: Rect) -> [usize; 2] {
    let scale = ui.ctx().pixels_per_point().max(2.0).min(LARGEST_PICTURE / rect.size().max_elem());
    [rect.width(), rect.height()].map(|side| (side * scale).max(1.0) as usize)
}

/// Says, at the foot of the picture, what the picture lacks.
fn omissions(ui: &mut Ui, omissions: &[String], area: Rect) {
    let Some((first, others)) = omissions.split_first() else { return };
    let text = match others.len() {
        0 => first.clone(),
        more => format!("{first} And {more} more."),
    };
    // The buttons stand at the right.
    let area = area.with_max_x(area.right() - 2.0 * theme::ROW);
    let mut foot = ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::bottom_up(Align::Min)));
    let text = egui::RichText::new(text).size(SMALL).color(theme::WARNING).background_color(theme::CANVAS);
    let label = egui::Label::new(text).selectable(false);
    foot.add(label).on_hover_text(omissions.join("\n"));
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx<'_>, hidden: &mut HiddenParts) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        let painter = ui.painter_at(rect);
        let inner = rect.shrink(GAP);
        painter.rect_filled(rect, 6.0, theme::CANVAS);
        let subject = Subject::of(cx);
        let body = match self.choose_body(cx, &subject) {
            Ok(body) => body,
            Err(words) => {
                let text = painter.layout(words, theme::regular(SMALL), DIM, inner.width());
                return painter.galley(rect.center() - text.size() / 2.0, text, DIM);
            }
        };
        let figure = Figure {
            hidden_parts: hidden.get(&body.file).cloned().unwrap_or_default(),
            ..Figure::new(body.model.clone(), subject.pose(cx, &body))
        };
        let camera = self.orbit_camera(ui, &response, &body.model);
        self.paint_scene(ui, rect, vec![figure], camera);
        caption(&painter, inner, cx, &subject, response);
        omissions(ui, &subject.omissions(cx, &body), inner);
        self.buttons(
            &mut ui.new_child(UiBuilder::new().max_rect(rect.shrink(2.0)).layout(Layout::right_to_left(Align::Max))),
            &body.model,
            hidden,
        );
    }

    /// Chooses the model for the clip that plays. Between clips, it keeps the last model.
    fn choose_body(&mut self, cx: &Cx<'_>, subject: &Subject<'_>) -> Result<Body, String> {
        let playing = subject.clip().filter(|clip| !clip.file.is_empty());
        let clip = playing.or_else(|| clips_named(cx.project).find(|clip| clip.file == self.file));
        let body = cx.workspace.models().body(cx.project, subject.character, clip)?;
        self.file.clone_from(&body.file);
        Ok(body)
    }

    /// Asks for a picture of some figures, and paints the latest one that is ready, on its floor.
    fn paint_scene(&mut self, ui: &Ui, rect: Rect, figures: Vec<Figure>, camera: Camera) {
        let drawn = self.painter.picture(ui.ctx(), Scene { figures, camera, size: picture_size(ui, rect) });
        let painter = ui.painter_at(rect);
        // The floor keeps to the picture's camera, which may be a frame behind.
        for line in drawn.map_or(camera, |drawn| drawn.camera).floor(rect.size().into()) {
            painter.line_segment(line.map(|point| rect.min + point.into()), (1.0, theme::RAISED));
        }
        if let Some(drawn) = drawn {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(drawn.texture.id(), rect, whole, egui::Color32::WHITE);
        }
    }

    /// Turns the camera with a drag, and zooms it with the wheel.
    fn orbit_camera(&mut self, ui: &Ui, response: &egui::Response, model: &Model) -> Camera {
        let camera = self.cameras.entry(self.file.clone()).or_insert_with(|| Camera::framing(model));
        camera.yaw += response.drag_delta().x * 0.012;
        camera.pitch = (camera.pitch + response.drag_delta().y * 0.012).clamp(-0.3, 1.5);
        if response.hovered() {
            camera.zoom = (camera.zoom
                * ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.003).exp()))
            .clamp(0.2, 6.0);
        }
        *camera
    }

    fn buttons(&mut self, ui: &mut Ui, model: &Model, hidden: &mut HiddenParts) {
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        if icon_button(ui, icon::FOCUS_3_LINE, "Reset the view")
            .on_hover_text("Drag to orbit, and scroll to zoom.")
            .clicked()
        {
            self.cameras.remove(&self.file);
        }
        let button = icon_button(ui, icon::EYE_LINE, "Show or hide parts");
        let popup = ui.id().with("parts");
        if button.clicked() {
            ui.memory_mut(|memory| memory.toggle_popup(popup));
        }
        egui::popup_below_widget(ui, popup, &button, egui::PopupCloseBehavior::CloseOnClickOutside, |ui| {
            ui.set_min_width(200.0);
            egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for part in &model.parts {
                    let hidden = hidden.entry(self.file.clone()).or_default();
                    if ui.checkbox(&mut !hidden.contains(&part.name), &part.name).changed()
                        && !hidden.remove(&part.name)
                    {
                        hidden.insert(part.name.clone());
                    }
                }
            });
        });
    }
}

/// Writes the ability, its time and its phase above the picture, and names the picture after them.
fn caption(painter: &egui::Painter, inner: Rect, cx: &Cx<'_>, subject: &Subject<'_>, response: egui::Response) {
    let ability_pose = subject.ability_pose.as_ref();
    let caption = match ability_pose {
        Some(pose) => {
            let remark = if subject.clip().is_some() { "" } else { ", no clip" };
            format!("{}  {}{remark}", pose.ability.id, cx.timebase().words(pose.position))
        }
        None => {
            let charging = cx.preview.playback().and_then(|playback| playback.actor().charging());
            let clip = subject.clip().map_or("no clip", |clip| &clip.name);
            charging.map_or("Idle".into(), |charging| format!("Winding up, level {}, {clip}", charging.level))
        }
    };
    paint_line(painter, inner.left_top(), Align2::LEFT_TOP, &caption, theme::regular(SMALL), DIM, inner.width() - 64.0);
    let (color, phase) = ability_pose.and_then(|ability_pose| ability_pose.phase).map_or((DIM, ""), theme::phase);
    painter.text(inner.right_top(), Align2::RIGHT_TOP, phase, theme::strong(SMALL), color);
    response.named(format!("Character: {caption} {phase}").trim_end());
}
