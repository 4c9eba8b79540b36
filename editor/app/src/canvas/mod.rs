//! The graph canvas. The project is the truth: the canvas draws it, and turns gestures into edits.
//!
//! Every use of egui_node_graph2 is in `library`.

mod camera;
mod comments;
mod face;
mod gestures;
mod library;
mod menu;
mod model;
mod overview;
mod scene;
mod sketch;
mod wires;

#[cfg(feature = "harness")]
pub use library::alone::LibraryAlone;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use combowright_project::Key;
use combowright_project::editing::graph::{Graph, Node, Wire};
use egui::{Rect, Ui, vec2};

use self::camera::Camera;
use self::gestures::Gesture;
use self::library::View;
use self::model::{Model, Stamp};
use self::scene::Scene;
use self::sketch::Sketchbook;
use self::wires::Routes;
use crate::command::Cx;
use crate::theme;

/// The usual height of the large timeline, for which a fit leaves room.
const TIMELINE_ROOM: f32 = 110.0;

/// What is at rest looks the same until the model, the zoom or the view's size changes.
type Sketches = Sketchbook<Subject, (Stamp, f32, egui::Vec2)>;

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Grid,
    Face(Node),
    /// By its place among the model's paths.
    Wire(usize),
}

#[derive(Default)]
pub struct Canvas {
    cameras: BTreeMap<Key, Camera>,
    wants_fit: bool,
    view: View,
    model: Option<Arc<Model>>,
    sketches: Sketches,
    gesture: Gesture,
    menu: menu::Menu,
    /// The node whose large timeline is shown.
    enlarged: Option<Node>,
    /// The same, once it has been lifted clear of that timeline.
    uncovered: Option<Node>,
    /// A node that was pressed in the frame in which the pointer came within reach, before it had widgets to notice.
    pounced: Option<Node>,
    /// Where something new should go, in canvas units: under the pointer, or else in the middle of the view.
    landing: Option<egui::Pos2>,
}

impl Canvas {
    pub fn fit(&mut self) {
        self.wants_fit = true;
    }

    pub fn renamed(&mut self, old: &Key, new: &Key) {
        let camera = self.cameras.remove(old);
        self.cameras.extend(camera.map(|camera| (new.clone(), camera)));
    }

    pub fn landing(&self) -> Option<[f64; 2]> {
        self.landing.map(|at| [at.x, at.y].map(f64::from))
    }

    pub fn pan(&mut self, combo: &Key, by: egui::Vec2) {
        self.cameras.get_mut(combo).into_iter().for_each(|camera| camera.pan(by));
    }

    /// Looks at the middle of the graph that was last shown.
    #[cfg(feature = "harness")]
    pub fn zoom_to(&mut self, zoom: f32, area: Rect) {
        self.cameras.extend(self.model.as_ref().map(|model| {
            (
                model.stamp.combo.clone(),
                Camera::on(model.rects.iter().copied().fold(Rect::NOTHING, Rect::union).center(), zoom, area),
            )
        }));
    }

    fn model(&mut self, cx: &Cx<'_>, graph: Graph<'_>) -> Arc<Model> {
        if self.model.as_ref().is_some_and(|model| model.stamp.combo != *graph.key) {
            (self.view, self.gesture) = Default::default();
        }
        let stamp = Stamp {
            revision: cx.workspace.revision(),
            combo: graph.key.clone(),
            root: cx.preview.opener(graph).cloned(),
            character: cx.preview.character().map(String::from),
            carried: self.gesture.carried(),
        };
        self.model.take_if(|model| model.stamp != stamp);
        self.model.get_or_insert_with(|| Arc::new(Model::new(graph, cx.workspace.problems(), stamp))).clone()
    }

    /// The large timeline of the selected step, below the graph.
    fn selected_timeline(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, model: &Model) {
        let subject = cx.selection.subject.as_ref();
        // It stays while the inspector shows its ability, as after a click on a hit.
        let shows_ability = |node: &Node| {
            model.timeline(node).zip(subject).is_some_and(|(timeline, subject)| timeline.key == subject.key)
        };
        self.enlarged = subject
            .filter(|subject| subject.key == model.stamp.combo)
            .and_then(Node::of)
            .or(self.enlarged.take().filter(shows_ability));
        let Some((node, timeline)) = self.enlarged.as_ref().and_then(|node| Some((node, model.timeline(node)?))) else {
            return;
        };
        let frame = theme::panel().inner_margin(vec2(theme::PADDING, theme::GAP));
        let height = (crate::timeline::Rows::large(timeline, ui.max_rect().x_range(), 0.0).bottom() + 2.5 * theme::GAP)
            .min(ui.available_height() * 0.45);
        egui::TopBottomPanel::bottom("large timeline").exact_height(height).frame(frame).show_inside(ui, |ui| {
            let playhead = model.live(cx).filter(|(live, _)| live == node).map(|(_, position)| position);
            egui::ScrollArea::vertical()
                .drag_to_scroll(false)
                .show(ui, |ui| crate::timeline::large(ui, cx, timeline, playhead));
        });
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, graph: Graph<'_>) {
        let model = self.model(cx, graph);
        self.selected_timeline(ui, cx, &model);
        let area = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area).id_salt("canvas"));
        ui.set_clip_rect(area);
        let camera = self.aim(ui, cx, &model, area);
        let is_far_out = camera.is_far_out(model.rects.len());
        self.sketches.turn(ui.ctx(), (model.stamp.clone(), camera.zoom, area.size()));
        camera.paint_grid(ui.painter(), &mut self.sketches, area);
        comments::paint(ui, cx, graph, camera, area);
        let held = self.gesture.held_node().and_then(|node| Some((node, model.faces.get(node)?.rect)));
        let shown =
            model.within(camera.covering(area, area.expand(16.0))).take(if is_far_out { 0 } else { usize::MAX });
        let rects: BTreeMap<_, _> =
            shown.chain(held).map(|(node, rect)| (node.clone(), camera.to_screen(area, rect))).collect();
        let beneath = ui.painter().add(egui::Shape::Noop);
        let selected_wire = cx
            .selection
            .wire()
            .filter(|_| cx.selection.subject.as_ref().is_some_and(|subject| subject.key == *graph.key));
        let mut scene = Scene {
            model: model.clone(),
            rects,
            zoom: camera.zoom,
            selected: cx.selection.nodes.clone(),
            selected_wire,
            live: model.live(cx),
            taken: taken(cx, graph.key),
            glyphs: cx.glyphs.clone(),
            timebase: cx.timebase(),
            snaps: cx.snaps,
            hands: hands(ui),
            commands: Vec::new(),
        };
        let was_in_reach: Vec<_> = self.view.top_down().cloned().collect();
        let mut report = self.view.show(ui, &mut scene, &mut self.sketches, self.gesture.held_node());
        cx.commands.append(&mut scene.commands);
        let routes = Routes::in_view(if is_far_out { &[] } else { &model.paths }, &model.rects, camera, area);
        let pointer = ui.ctx().pointer_latest_pos().filter(|_| ui.rect_contains_pointer(area));
        let mut node = pointer.and_then(|pointer| {
            self.view.top_down().find(|node| scene.rects[*node].expand(6.0).contains(pointer)).cloned()
        });
        let (is_pressed, is_clicked) =
            ui.input(|input| (input.pointer.primary_pressed(), input.pointer.primary_clicked()));
        if is_pressed {
            self.pounced = node.clone().filter(|node| !was_in_reach.contains(node));
        }
        report.clicked = report.clicked.or(self.pounced.take_if(|_| is_clicked));
        if is_far_out {
            ui.painter().add(overview::mesh(&scene, camera, area));
            overview::paint_titles(ui.painter(), &scene, camera, area);
            node =
                pointer.and_then(|at| Some(model.within(camera.covering(area, Rect::from_pos(at))).next()?.0.clone()));
            report.clicked = node.clone().filter(|_| is_clicked);
            node.iter().for_each(|node| {
                _ = egui::show_tooltip_text(ui.ctx(), ui.layer_id(), ui.id().with("far"), node.title())
            });
        }
        let wire = pointer.filter(|_| node.is_none()).and_then(|pointer| routes.nearest(pointer));
        let boxed =
            report.boxed.map(|rect| model.within(camera.covering(area, rect)).map(|(node, _)| node.clone()).collect());
        let under = gestures::Under { pointer, node, wire, boxed };
        self.landing = Some(camera.to_canvas(area, pointer.unwrap_or(area.center())));
        let wires =
            routes.shapes(ui.ctx(), &mut self.sketches, &scene, under.wire.as_ref(), self.gesture.lifted_wire());
        ui.painter().set(beneath, wires);
        self.pan(graph.key, report.pan);
        self.gestures(ui, cx, graph, &scene, &report, &under);
        self.comment_grips(ui, cx, graph, &model, camera, area);
        menu::take_dropped_ability(ui, cx, graph, pointer, camera, area);
        self.menu.show(ui, cx, graph, &under, |at| camera.to_canvas(area, at), area);
        if let Some(handshake) = scene.rects.get(&Node::Entry).filter(|_| model.faces.len() == 1) {
            let advice = "Drag from the + onto empty space, or right-click, to add the first step.";
            let text = ui.painter().layout(advice.into(), theme::regular(theme::BODY), theme::DIM, 240.0);
            ui.painter().galley(handshake.right_bottom() + vec2(3.0 * theme::GAP, -text.size().y), text, theme::DIM);
        }
    }

    /// The camera for this frame.
    fn aim(&mut self, ui: &Ui, cx: &Cx<'_>, model: &Model, area: Rect) -> Camera {
        let bounds = || {
            let frames = cx
                .project
                .combo(&model.stamp.combo.id)
                .into_iter()
                .flat_map(|combo| &combo.comments)
                .map(comments::bounds);
            model.rects.iter().copied().chain(frames).fold(Rect::NOTHING, Rect::union)
        };
        let fitted = || Camera::fitting(bounds(), area, if self.enlarged.is_some() { 0.0 } else { TIMELINE_ROOM });
        let camera = self.cameras.entry(model.stamp.combo.clone()).or_insert_with(fitted);
        if std::mem::take(&mut self.wants_fit) || camera.is_fitted_to_another(area) {
            *camera = fitted();
        }
        let revealed = cx.selection.subject.as_ref().filter(|_| cx.selection.is_revealing).and_then(Node::of);
        if let Some((node, face)) = revealed.and_then(|node| model.faces.get_key_value(&node)) {
            // A step that leads nowhere yet needs room to drop its first wire.
            let is_last = model.detail(node).is_some_and(|detail| detail.rows.is_empty());
            camera.bring_into_view(face.rect, if is_last { 90.0 } else { 0.0 }, area);
        }
        if self.uncovered != self.enlarged && !ui.input(|input| input.pointer.any_down()) {
            self.uncovered.clone_from(&self.enlarged);
            self.enlarged
                .iter()
                .filter_map(|node| model.faces.get(node))
                .for_each(|face| camera.uncover(face.rect, area));
        }
        camera.follow_wheel(ui, area);
        *camera
    }

    /// The buttons at the right of the tab bar, from the right.
    pub fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        use crate::action::Action;
        for action in [Action::Fit, Action::Tidy, Action::Snap] {
            crate::widgets::action_button(ui, cx, action, None, action == Action::Snap && cx.snaps);
        }
        self.menu.button(ui);
    }
}

/// The transitions of a combo that the preview has taken by the playhead.
fn taken(cx: &Cx<'_>, combo: &Key) -> BTreeSet<Wire> {
    let fired = cx
        .preview
        .run()
        .into_iter()
        .flat_map(|run| run.lanes.fired.iter().map(move |&(t, transition)| (t, transition, &run.library)));
    let fired = fired
        .take_while(|&(t, ..)| t <= cx.preview.playhead())
        .map(|(_, transition, library)| Wire::of_event(transition, library));
    fired.filter(|(key, _)| key == combo).map(|(_, wire)| wire).collect()
}

/// A screen reader and a finger both reach a control with no pointer coming near it first.
fn hands(ui: &Ui) -> Option<Vec<egui::Pos2>> {
    let is_read_aloud = ui.ctx().accesskit_node_builder(egui::accesskit_root_id(), |_| ()).is_some();
    ui.input(|input| {
        (!is_read_aloud && !input.has_touch_screen())
            .then(|| input.pointer.latest_pos().into_iter().chain(input.pointer.press_origin()).collect())
    })
}
