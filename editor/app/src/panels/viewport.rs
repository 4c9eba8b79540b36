//! The character, posed at the playhead or at the mark that is being dragged.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use combowright_project::AssetKind;
use combowright_project::editing::graph::{Graph, Node};
use combowright_project::editing::timeline::Timeline;
use combowright_project::model::{Camera, Model, Pose};
use combowright_runtime::Time;
use egui::{Align, Align2, Layout, Rect, Sense, TextureHandle, Ui, UiBuilder, pos2, vec2};

use crate::state::{AbilityPose, Cx};
use crate::theme::{self, DIM, GAP, SMALL, icon};
use crate::widgets::{Named, icon_button, paint_line};

/// How long one ability's pose takes to give way to the next.
const BLEND: Time = Time::from_millis(80);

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
    drawn: Option<Rendered>,
}

/// All that a picture depends on, apart from its model.
#[derive(PartialEq)]
struct RenderInputs {
    pose: Pose,
    camera: Camera,
    hidden_parts: BTreeSet<String>,
    size: [usize; 2],
}

/// The last picture, with what it was made from.
struct Rendered {
    model: Arc<Model>,
    inputs: RenderInputs,
    texture: TextureHandle,
}

pub fn has_models(cx: &Cx<'_>) -> bool {
    cx.project.abilities().any(|(_, ability)| ability.montage.clip.is_some())
}

/// The selected step or ability, as it strikes.
fn selected(cx: &Cx<'_>) -> Option<AbilityPose> {
    let subject = cx.selection.subject.as_ref()?;
    let timeline = match Graph::new(cx.project, &subject.key) {
        Some(graph) => {
            Timeline::of_node(graph, cx.workspace.library(), &Node::of(subject)?, cx.preview.opener(graph), None)
        }
        None => Timeline::of_ability(
            cx.project,
            cx.workspace.library(),
            Some(&subject.key).filter(|key| key.kind == AssetKind::Ability)?,
            None,
        ),
    }?;
    let strike = timeline.phases.map(|phases| phases[1]).or(timeline.ability.hits.first().map(|hit| hit.at));
    Some(AbilityPose::on(&timeline, strike.unwrap_or(timeline.ability.montage.length.scaled(0.4))))
}

fn between_abilities(cx: &Cx<'_>) -> String {
    let charging = cx.preview.playback().and_then(|playback| playback.actor().charging());
    charging.map_or("Idle".into(), |charging| format!("Winding up, level {}", charging.level))
}

/// Says, at the foot of the picture, what the model's file holds that the picture lacks.
fn omissions(ui: &mut Ui, model: &Model, area: Rect) {
    let Some((first, others)) = model.omissions().split_first() else { return };
    let text = match others.len() {
        0 => first.clone(),
        more => format!("{first} And {more} more."),
    };
    // The buttons stand at the right.
    let area = area.with_max_x(area.right() - 2.0 * theme::ROW);
    let mut foot = ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::bottom_up(Align::Min)));
    let text = egui::RichText::new(text).size(SMALL).color(theme::WARNING).background_color(theme::CANVAS);
    let label = egui::Label::new(text).selectable(false);
    foot.add(label).on_hover_text(model.omissions().join("\n"));
}

impl Viewport {
    /// What to show, and whether that follows the playhead.
    fn subject(cx: &Cx<'_>, dragged: Option<&AbilityPose>) -> (Option<AbilityPose>, bool) {
        let playing = cx.preview.playback().and_then(AbilityPose::playing);
        let selected = selected(cx).filter(|selected| {
            !cx.preview.playhead_has_focus()
                && playing.as_ref().is_none_or(|playing| playing.ability != selected.ability)
        });
        dragged.cloned().or(selected).map_or((playing, true), |ability_pose| (Some(ability_pose), false))
    }

    fn pose(&self, cx: &Cx<'_>, model: &Model, ability_pose: Option<&AbilityPose>, follows_playhead: bool) -> Pose {
        let sample = |ability_pose: Option<&AbilityPose>| {
            let clip = ability_pose
                .and_then(|ability_pose| cx.project.ability(&ability_pose.ability.id)?.montage.clip.as_ref())
                .filter(|clip| clip.file == self.file);
            match clip.and_then(|clip| model.clip(&clip.name)).zip(ability_pose) {
                Some((clip, ability_pose)) => model.pose(Some(clip), ability_pose.position),
                None => model.pose(
                    model.idle(),
                    Time::from_flicks(
                        cx.preview
                            .playhead()
                            .flicks()
                            .checked_rem(model.idle().map_or(0, |idle| idle.length.flicks()))
                            .unwrap_or(0),
                    ),
                ),
            }
        };
        let now = cx.preview.playhead();
        let previous = cx.preview.replay().filter(|_| follows_playhead).and_then(|replay| {
            let changed = replay
                .lanes
                .abilities
                .iter()
                .flat_map(|span| [span.start, span.end])
                .filter(|&change| change <= now)
                .max()?;
            (now - changed < BLEND)
                .then(|| (sample(AbilityPose::playing(&replay.at(changed - Time::FLICK)).as_ref()), now - changed))
        });
        previous.map_or_else(
            || sample(ability_pose),
            |(previous, since)| previous.blended(&sample(ability_pose), (since.seconds() / BLEND.seconds()) as f32),
        )
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx<'_>, hidden: &mut HiddenParts) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        let painter = ui.painter_at(rect);
        let inner = rect.shrink(GAP);
        painter.rect_filled(rect, 6.0, theme::CANVAS);
        let (ability_pose, follows_playhead) = Self::subject(cx, cx.dragged_pose);
        let playing_clip = ability_pose
            .as_ref()
            .and_then(|ability_pose| cx.project.ability(&ability_pose.ability.id)?.montage.clip.as_ref());
        self.choose_model(cx, playing_clip);
        let model = match cx.workspace.models().get(&self.file) {
            Ok(model) => model,
            Err(cause) => {
                let words = match &*self.file {
                    "" => "Choose the clip's model to see it here.".into(),
                    file => format!("{file} is not shown: {cause}."),
                };
                let text = painter.layout(words, theme::regular(SMALL), DIM, inner.width());
                return painter.galley(rect.center() - text.size() / 2.0, text, DIM);
            }
        };
        let camera = self.orbit_camera(ui, &response, &model);
        for line in camera.floor(rect.size().into()) {
            painter.line_segment(line.map(|point| rect.min + point.into()), (1.0, theme::RAISED));
        }
        // Twice the size, since the picture has hard edges.
        let scale = ui.ctx().pixels_per_point().max(2.0).min(LARGEST_PICTURE / rect.size().max_elem());
        let size = [rect.width(), rect.height()].map(|side| (side * scale).max(1.0) as usize);
        let inputs = RenderInputs {
            pose: self.pose(cx, &model, ability_pose.as_ref(), follows_playhead),
            camera,
            hidden_parts: hidden.get(&self.file).cloned().unwrap_or_default(),
            size,
        };
        painter.image(
            self.texture(ui, &model, inputs),
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            egui::Color32::WHITE,
        );
        caption(&painter, inner, cx, ability_pose.as_ref(), playing_clip.is_some(), response);
        omissions(ui, &model, inner);
        self.buttons(
            &mut ui.new_child(UiBuilder::new().max_rect(rect.shrink(2.0)).layout(Layout::right_to_left(Align::Max))),
            &model,
            hidden,
        );
    }

    /// Chooses the model of the clip that plays. With none, it keeps the last model, or takes the first.
    fn choose_model(&mut self, cx: &Cx<'_>, playing_clip: Option<&combowright_runtime::assets::Clip>) {
        let clips = || cx.project.abilities().filter_map(|(_, ability)| ability.montage.clip.as_ref());
        let mut shown = playing_clip.into_iter().chain(clips().filter(|clip| clip.file == self.file)).chain(clips());
        if let Some(clip) = shown.find(|clip| !clip.file.is_empty()) {
            self.file.clone_from(&clip.file);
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

    fn texture(&mut self, ui: &Ui, model: &Arc<Model>, inputs: RenderInputs) -> egui::TextureId {
        self.drawn.take_if(|drawn| !Arc::ptr_eq(&drawn.model, model) || drawn.inputs != inputs);
        let drawn = self.drawn.get_or_insert_with(|| {
            let picture = model.picture(&inputs.pose, inputs.camera, &inputs.hidden_parts, inputs.size);
            let image = egui::ColorImage::from_rgba_premultiplied(picture.size, picture.pixels.as_flattened());
            let texture = ui.ctx().load_texture("character", image, egui::TextureOptions::LINEAR);
            Rendered { model: model.clone(), inputs, texture }
        });
        drawn.texture.id()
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
fn caption(
    painter: &egui::Painter,
    inner: Rect,
    cx: &Cx<'_>,
    ability_pose: Option<&AbilityPose>,
    has_clip: bool,
    response: egui::Response,
) {
    let caption = ability_pose.map_or_else(
        || between_abilities(cx),
        |ability_pose| {
            format!(
                "{}  {}{}",
                ability_pose.ability.id,
                cx.timebase().in_frames(ability_pose.position),
                if has_clip { "" } else { ", no clip" }
            )
        },
    );
    paint_line(painter, inner.left_top(), Align2::LEFT_TOP, &caption, theme::regular(SMALL), DIM, inner.width() - 64.0);
    let (color, phase) = ability_pose.and_then(|ability_pose| ability_pose.phase).map_or((DIM, ""), theme::phase);
    painter.text(inner.right_top(), Align2::RIGHT_TOP, phase, theme::strong(SMALL), color);
    response.named(format!("Character: {caption} {phase}").trim_end());
}
