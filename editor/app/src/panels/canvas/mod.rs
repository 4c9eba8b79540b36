//! The graph canvas. The project is the truth: the canvas draws it, and turns gestures into edits.
//!
//! Every use of egui_node_graph2 is in `node_graph`.

mod augment;
mod camera;
mod comments;
mod drops;
mod gestures;
mod menu;
mod mesh_cache;
mod model;
mod node_graph;
mod node_paint;
mod overview;
mod scene;
mod wires;

#[cfg(feature = "harness")]
pub use node_graph::alone::LibraryAlone;
#[cfg(feature = "harness")]
pub use scene::NamesOnly;
pub use scene::REACH;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use combowright_project::Key;
use combowright_project::editing::graph::{Graph, Node, TransitionKey};
use egui::mutex::Mutex;
use egui::{Rect, Ui, vec2};

use self::camera::Camera;
use self::gestures::{Gesture, UnderPointer};
use self::mesh_cache::MeshCache;
use self::model::{Model, ModelInputs};
use self::node_graph::{Interactions, NodeGraph};
use self::scene::{Reach, Scene};
use self::wires::VisibleWires;
use super::advantage_cache::AdvantageCache;
use super::move_bar;
use crate::actions;
use crate::state::Cx;
use crate::theme;

/// The usual height of the large timeline, for which a fit leaves room.
const TIMELINE_ROOM: f32 = 140.0;

/// How near a wire the pointer must be, in points, to click it and to drop an asset on it.
const WIRE_REACH: f32 = 7.0;
const WIRE_DROP_REACH: f32 = 18.0;

type CanvasMeshes = MeshCache<CanvasItem, MeshInputs>;

/// What the cached meshes depend on. A thing at rest looks the same until one of these changes.
#[derive(PartialEq)]
struct MeshInputs {
    model: ModelInputs,
    zoom: f32,
    view_size: egui::Vec2,
}

/// Something on the canvas whose mesh is cached.
#[derive(PartialEq, Eq, Hash)]
enum CanvasItem {
    Grid,
    Node(Node),
    /// By its place among the model's paths.
    Wire(usize),
}

/// The graph panel, and what it remembers between frames.
#[derive(Default)]
pub struct Canvas {
    cameras: BTreeMap<Key, Camera>,
    wants_fit: bool,
    view: NodeGraph,
    model: Option<Arc<Model>>,
    advantages: Arc<Mutex<AdvantageCache>>,
    meshes: CanvasMeshes,
    gesture: Gesture,
    menu: menu::Menu,
    augment: augment::Interaction,
    /// The node whose large timeline is shown.
    timeline_node: Option<Node>,
    /// The same, once it has been lifted clear of that timeline.
    lifted_node: Option<Node>,
    /// The node that a drop has selected. Its timeline stays shut while that would cover it, and the view stays still.
    dropped_node: Option<Node>,
    /// Where something new should go, in canvas units: under the pointer, or else in the middle of the view.
    insertion_point: Option<egui::Pos2>,
}

impl Canvas {
    pub fn fit(&mut self) {
        self.wants_fit = true;
    }

    pub fn renamed(&mut self, old: &Key, new: &Key) {
        if let Some(camera) = self.cameras.remove(old) {
            self.cameras.insert(new.clone(), camera);
        }
    }

    pub fn insertion_point(&self) -> Option<[f64; 2]> {
        self.insertion_point.map(|at| [at.x, at.y].map(f64::from))
    }

    pub fn pan(&mut self, combo: &Key, by: egui::Vec2) {
        if let Some(camera) = self.cameras.get_mut(combo) {
            camera.pan(by);
        }
    }

    /// The nodes that had widgets in the last frame.
    #[cfg(feature = "harness")]
    pub fn nodes_in_reach(&self) -> impl Iterator<Item = &Node> {
        self.view.top_down()
    }

    /// Looks at the middle of the graph that was last shown.
    #[cfg(feature = "harness")]
    pub fn zoom_to(&mut self, zoom: f32, area: Rect) {
        let Some(model) = &self.model else { return };
        let bounds = model.rects.iter().copied().fold(Rect::NOTHING, Rect::union);
        self.cameras.insert(model.inputs.combo.clone(), Camera::on(bounds.center(), zoom, area));
    }

    fn model(&mut self, cx: &Cx<'_>, graph: Graph<'_>) -> Arc<Model> {
        if self.model.as_ref().is_some_and(|model| model.inputs.combo != *graph.key) {
            self.view = NodeGraph::default();
            self.gesture = Gesture::None;
        }
        let inputs = ModelInputs {
            revision: cx.workspace.revision(),
            problems_revision: cx.workspace.problems_revision(),
            names_revision: cx.workspace.names_revision(),
            is_dragging: cx.is_dragging,
            combo: graph.key.clone(),
            opener: cx.preview.opener(graph).cloned(),
            character: cx.preview.character().map(String::from),
            comparison: cx.comparison.cloned(),
            dragged_positions: self.gesture.dragged_positions(),
        };
        let last = self.model.take_if(|model| model.inputs != inputs);
        let new = || Model::new(graph, cx.workspace, inputs, self.advantages.clone(), last.as_deref());
        self.model.get_or_insert_with(|| Arc::new(new())).clone()
    }

    /// The large timeline of the selected step, below the graph.
    fn selected_timeline(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, model: &Model) {
        let subject = cx.selection.subject.as_ref();
        // It stays while the inspector shows its ability, as after a click on a hit.
        let shows_ability = |node: &Node| {
            model.timeline(node).zip(subject).is_some_and(|(timeline, subject)| timeline.key == subject.key)
        };
        self.timeline_node = subject
            .filter(|subject| subject.key == model.inputs.combo)
            .and_then(Node::of)
            .or(self.timeline_node.take().filter(shows_ability));
        self.dropped_node.take_if(|dropped| Some(&*dropped) != self.timeline_node.as_ref());
        let Some(timeline) = self.timeline_node.as_ref().and_then(|node| model.timeline(node)) else { return };
        let (timeline, holder) = crate::timeline::with_cancels(ui, cx, timeline);
        let rows = crate::timeline::Rows::large(&timeline, ui.max_rect().x_range(), 0.0);
        let height = (move_bar::HEIGHT + rows.bottom() + 2.0 * theme::GAP).min(ui.available_height() * 0.55);
        if self.would_cover_dropped_node(model, ui.available_rect_before_wrap(), height) {
            return;
        }
        let frame = theme::panel().inner_margin(vec2(theme::PADDING, theme::GAP / 2.0));
        egui::TopBottomPanel::bottom("large timeline").exact_height(height).frame(frame).show_inside(ui, |ui| {
            move_bar::show(ui, cx, &timeline, holder.as_ref(), true);
            egui::ScrollArea::vertical().drag_to_scroll(false).show(ui, |ui| crate::timeline::large(ui, cx, &timeline));
        });
    }

    fn would_cover_dropped_node(&mut self, model: &Model, area: Rect, height: f32) -> bool {
        let Some(node) = self.dropped_node.take() else { return false };
        self.lifted_node = Some(node.clone());
        let shown = self.cameras.get(&model.inputs.combo).zip(model.layouts.get(&node));
        let is_covered =
            shown.is_some_and(|(camera, layout)| camera.to_screen(area, layout.rect).bottom() > area.bottom() - height);
        self.dropped_node = is_covered.then_some(node);
        is_covered
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, graph: Graph<'_>) {
        let model = self.model(cx, graph);
        self.selected_timeline(ui, cx, &model);
        let area = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area).id_salt("canvas"));
        ui.set_clip_rect(area);
        let camera = self.update_camera(ui, cx, &model, area);
        let is_far_out = camera.is_far_out(model.rects.len());
        self.paint_background(ui, cx, graph, &model, camera, area);

        // Wires lie beneath the nodes, but their colours depend on what the pointer does to the nodes.
        let wire_layer = ui.painter().add(egui::Shape::Noop);
        let mut scene = self.scene(ui, cx, &model, camera, area);
        let mut interactions = self.view.show(ui, &mut scene, &mut self.meshes, self.gesture.held_node());
        cx.commands.append(&mut scene.commands);
        let wires = VisibleWires::in_view(if is_far_out { &[] } else { &model.paths }, &model.rects, camera, area);
        let under = self.under_pointer(ui, &scene, &wires, &interactions, camera, area);
        if is_far_out {
            overview::show(ui, &scene, camera, area, under.node.as_ref());
            interactions.clicked = under.node.clone().filter(|_| ui.input(|input| input.pointer.primary_clicked()));
        }
        let wire_shapes =
            wires.shapes(ui.ctx(), &mut self.meshes, &scene, under.transition_key.as_ref(), self.gesture.lifted_wire());
        ui.painter().set(wire_layer, wire_shapes);

        self.insertion_point = Some(camera.to_canvas(area, under.pointer.unwrap_or(area.center())));
        self.pan(graph.key, crate::widgets::pan_drag(ui, area).unwrap_or(interactions.pan));
        if interactions.clicked.is_some() && self.dropped_node.take().is_some() {
            self.lifted_node = None;
        }
        self.gestures(ui, cx, graph, &scene, &interactions, &under);
        self.comment_grips(ui, cx, graph, &model, camera, area);
        paint_first_step_hint(ui, &scene);
        if let Some(node) = drops::take(ui, cx, graph, &scene, &under, |at| camera.to_canvas(area, at)) {
            self.dropped_node = Some(node);
        }
        if let Some(node) = self.menu.show(ui, cx, graph, &under, |at| camera.to_canvas(area, at), area) {
            self.dropped_node = Some(node);
        }
    }

    /// Paints the grid and the comment frames.
    fn paint_background(&mut self, ui: &Ui, cx: &Cx<'_>, graph: Graph<'_>, model: &Model, camera: Camera, area: Rect) {
        let inputs = MeshInputs { model: model.inputs.clone(), zoom: camera.zoom, view_size: area.size() };
        self.meshes.begin_frame(ui.ctx(), inputs);
        camera.paint_grid(ui.painter(), &mut self.meshes, area);
        comments::paint(ui, cx, graph, camera, area);
    }

    /// Gathers what this frame shows: the nodes in view, and which are selected or live.
    fn scene(&self, ui: &Ui, cx: &Cx<'_>, model: &Arc<Model>, camera: Camera, area: Rect) -> Scene {
        let mut rects = BTreeMap::new();
        if !camera.is_far_out(model.rects.len()) {
            for (node, rect) in model.within(camera.covering(area, area.expand(16.0))) {
                rects.insert(node.clone(), camera.to_screen(area, rect));
            }
        }
        if let Some(held) = self.gesture.held_node()
            && let Some(layout) = model.layouts.get(held)
        {
            rects.insert(held.clone(), camera.to_screen(area, layout.rect));
        }
        let combo = &model.inputs.combo;
        let is_subject_here = cx.selection.subject.as_ref().is_some_and(|subject| subject.key == *combo);
        Scene {
            model: model.clone(),
            rects,
            zoom: camera.zoom,
            selected: cx.selection.nodes.clone(),
            selected_transition: cx.selection.transition().filter(|_| is_subject_here),
            selected_field: cx.selection.selected_field().map(|field| (cx.selection.active_node(), field.clone())),
            live: model.live(cx),
            taken: taken_transitions(cx, combo),
            glyphs: cx.glyphs.clone(),
            timebase: cx.timebase(),
            snaps: cx.snaps,
            reach: Reach::of(ui),
            commands: Vec::new(),
        }
    }

    /// Finds the node or the wire under the pointer, and the nodes in the selection box.
    fn under_pointer(
        &self,
        ui: &Ui,
        scene: &Scene,
        wires: &VisibleWires<'_>,
        interactions: &Interactions,
        camera: Camera,
        area: Rect,
    ) -> UnderPointer {
        let nodes_within = |rect: Rect| scene.model.within(camera.covering(area, rect)).map(|(node, _)| node.clone());
        let pointer = ui.ctx().pointer_latest_pos().filter(|_| ui.rect_contains_pointer(area));
        let node = match pointer {
            Some(at) if camera.is_far_out(scene.model.rects.len()) => nodes_within(Rect::from_pos(at)).next(),
            Some(at) => self.view.top_down().find(|node| scene.rects[*node].expand(6.0).contains(at)).cloned(),
            None => None,
        };
        let reach = if egui::DragAndDrop::has_any_payload(ui.ctx()) { WIRE_DROP_REACH } else { WIRE_REACH };
        let transition_key = pointer.filter(|_| node.is_none()).and_then(|at| wires.nearest(at, reach));
        let boxed = interactions.boxed.map(|rect| nodes_within(rect).collect());
        UnderPointer { pointer, node, transition_key, boxed }
    }

    /// The camera for this frame.
    fn update_camera(&mut self, ui: &Ui, cx: &Cx<'_>, model: &Model, area: Rect) -> Camera {
        let bounds = || {
            let frames = cx
                .project
                .combo(&model.inputs.combo.id)
                .into_iter()
                .flat_map(|combo| &combo.comments)
                .map(comments::bounds);
            model.rects.iter().copied().chain(frames).fold(Rect::NOTHING, Rect::union)
        };
        let fitted = || Camera::fitting(bounds(), area, if self.timeline_node.is_some() { 0.0 } else { TIMELINE_ROOM });
        let camera = self.cameras.entry(model.inputs.combo.clone()).or_insert_with(fitted);
        if std::mem::take(&mut self.wants_fit) || camera.is_fitted_to_another(area) {
            *camera = fitted();
        }
        let revealed = cx.selection.subject.as_ref().filter(|_| cx.selection.is_revealing).and_then(Node::of);
        if let Some((node, layout)) = revealed.and_then(|node| model.layouts.get_key_value(&node)) {
            // A step that leads nowhere yet needs room to drop its first wire.
            let is_last = model.detail(node).is_some_and(|detail| detail.rows.is_empty());
            camera.bring_into_view(layout.rect, if is_last { 90.0 } else { 0.0 }, area);
        }
        if self.lifted_node != self.timeline_node && !ui.input(|input| input.pointer.any_down()) {
            self.lifted_node.clone_from(&self.timeline_node);
            if let Some(layout) = self.timeline_node.as_ref().and_then(|node| model.layouts.get(node)) {
                camera.lift_into_view(layout.rect, area);
            }
        }
        camera.follow_wheel(ui, area);
        *camera
    }

    /// The buttons at the right of the tab bar, from the right.
    pub fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        for action in [actions::FIT, actions::TIDY, actions::SNAP] {
            crate::widgets::action_button(ui, cx, action, None, action == actions::SNAP && cx.snaps);
        }
        self.menu.button(ui);
    }
}

/// The transitions of a combo that the preview has taken by the playhead.
fn taken_transitions(cx: &Cx<'_>, combo: &Key) -> BTreeSet<TransitionKey> {
    let mut taken = BTreeSet::new();
    let Some(replay) = cx.preview.replay() else { return taken };
    for &(_, transition) in replay.lanes.fired.iter().take_while(|&&(t, _)| t <= cx.preview.playhead()) {
        let (key, transition) = TransitionKey::of_event(transition, &replay.library);
        if key == *combo {
            taken.insert(transition);
        }
    }
    taken
}

/// Says how to add the first step, while the handshake is alone.
fn paint_first_step_hint(ui: &Ui, scene: &Scene) {
    let Some(handshake) = scene.rects.get(&Node::Entry).filter(|_| scene.model.layouts.len() == 1) else { return };
    let empty_hint = "Drag from the + onto empty space, or right-click, to add the first step.";
    let text = ui.painter().layout(empty_hint.into(), theme::regular(theme::BODY), theme::DIM, 240.0);
    ui.painter().galley(handshake.right_bottom() + vec2(3.0 * theme::GAP, -text.size().y), text, theme::DIM);
}
