//! What the pointer does on an augment's canvas: selecting, panning, reordering and drawing wires.

use combowright_project::editing::augment::{Reaction, Source, bind, move_item};
use combowright_project::wording::leaf;
use combowright_project::{Edit, Place, Project, Refusal};
use egui::{Color32, Id, PointerButton, Pos2, Rect, Response, RichText, Sense, Ui, Vec2, vec2};

use super::layout::Layout;
use super::menu::{Menu, Offered, retarget};
use super::nodes::{Kind, Node};
use super::{View, paint};
use crate::actions::select_items;
use crate::state::{Command, Cx, Page};
use crate::theme::{self, DIM, NUMBER};
use crate::widgets::Named;

/// The drag that is in progress.
#[derive(Default)]
pub enum Gesture {
    #[default]
    None,
    Panning,
    Boxing,
    /// A number is being dragged from this value.
    Scrubbing {
        from: f64,
    },
    /// A trigger, a gate or an action is being taken to another place in the order.
    Moving(Place),
    /// A wire is being drawn from a port, which is at a point of the canvas.
    Wiring(Port, Pos2),
}

#[derive(Clone)]
pub enum Port {
    /// What a property or a value of the blackboard offers.
    Output(Source),
    /// A number that can be bound.
    Input(Place),
    /// Where a mutation leads to what it changes.
    Feed(Place),
    /// Where a node of a reaction leads on.
    Flow(Reaction),
}

/// What letting a wire go would do, and the rectangle of the canvas that it would land on.
struct Landing {
    rect: Rect,
    label: String,
    edit: Result<Edit, Refusal>,
}

fn is_panning(ui: &Ui, response: &Response) -> bool {
    response.drag_started_by(PointerButton::Middle)
        || response.drag_started_by(PointerButton::Secondary)
        || (response.drag_started() && ui.input(|input| input.modifiers.command))
}

impl Gesture {
    /// Takes in the clicks and drags on a node's body.
    pub fn follow_node(&mut self, ui: &Ui, cx: &mut Cx<'_>, menu: &mut Menu, node: &Node, view: View) {
        let response = ui
            .interact(
                view.rect(node.rect),
                Id::new(("augment node", &node.name, &node.caption)),
                Sense::click_and_drag(),
            )
            .named(&format!("Node {}", node.name));
        if is_panning(ui, &response) {
            *self = Self::Panning;
        }
        if let Kind::OtherMutation(key) = &node.kind {
            let help = format!("{} is on the same ability. Double-click to open it.", key.id);
            if response.on_hover_text(help).double_clicked() {
                cx.send(Command::Open(Page::Asset(key.clone())));
            }
            return;
        }
        let Some(place) = &node.place else { return };
        let mut selected = cx.selection.augment_nodes();
        if response.clicked() {
            if !ui.input(|input| input.modifiers.shift || input.modifiers.command) {
                selected.clear();
            }
            match selected.iter().position(|other| other == place) {
                Some(index) => drop(selected.remove(index)),
                None => selected.push(place.clone()),
            }
            cx.send(select_items(selected));
        } else if let Some(at) = response.interact_pointer_pos().filter(|_| response.secondary_clicked()) {
            if !selected.contains(place) {
                cx.send(Command::Inspect(place.clone()));
            }
            menu.open(ui.ctx(), at, Offered::NodeActions);
        } else if response.drag_started_by(PointerButton::Primary)
            && matches!(self, Self::None)
            && node.kind != Kind::Mutation
        {
            *self = Self::Moving(place.clone());
        }
    }

    /// Shows a node's ports, and begins a wire that is dragged from one.
    pub fn follow_ports(&mut self, ui: &Ui, node: &Node, view: View) {
        let [into, out] = node.flow_ports();
        let mut port = |at: Pos2, color: Color32, name: &str, help: &str, port: Port| {
            let rect = Rect::from_center_size(view.point(at), Vec2::splat(16.0));
            let name = format!("{}: {name}", node.name);
            let sense = Sense { click: false, drag: true, focusable: false };
            let response = ui.interact(rect, Id::new(("port", &name, &node.caption)), sense).named(&name);
            paint::port(ui.painter(), rect.center(), view.zoom(), if response.hovered() { theme::TEXT } else { color });
            if response.drag_started_by(PointerButton::Primary) {
                *self = Self::Wiring(port, at);
            } else if matches!(self, Self::None) {
                response.on_hover_cursor(egui::CursorIcon::Crosshair).on_hover_text(help);
            }
        };
        match (&node.kind, &node.place) {
            (Kind::Mutation, Some(place)) => {
                port(
                    out,
                    NUMBER,
                    "Feeds",
                    "Drag to the property or the attribute to change.",
                    Port::Feed(place.clone()),
                );
            }
            (_, Some(place)) if let Some(reaction) = Reaction::of(place) => {
                port(out, DIM, "Next", "Drop a wire on empty space to add to this row.", Port::Flow(reaction));
            }
            _ => {}
        }
        if let Some(source) = &node.output {
            let help = format!("Drag to a number, to bind it to {}.", source_words(source));
            port(node.output_port(), NUMBER, "Output", &help, Port::Output(source.clone()));
        }
        for (field, row) in node.bindable_fields() {
            let (color, help) = match field.value["bind"].as_str() {
                Some(_) => (NUMBER, "Drag to another source, or to empty space to unbind it."),
                None => (theme::FAINT, "Drag to a property or to a value of this row, to bind this number to it."),
            };
            port(row.left_center(), color, &format!("Bind {}", field.label), help, Port::Input(field.place.clone()));
        }
        match node.kind {
            Kind::Gate | Kind::Action => paint::port(ui.painter(), view.point(into), view.zoom(), DIM),
            Kind::Fed(_) => paint::port(ui.painter(), view.point(into), view.zoom(), NUMBER),
            _ => {}
        }
    }

    /// Carries on or ends the drag, and takes in what is done to the background. Returns how far to pan.
    pub fn advance(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        menu: &mut Menu,
        background: &Response,
        layout: &Layout,
        view: View,
    ) -> Vec2 {
        let pointer = ui.input(|input| input.pointer.clone());
        let Some(at) = pointer.latest_pos() else { return Vec2::ZERO };
        if is_panning(ui, background) {
            *self = Self::Panning;
        } else if background.drag_started_by(PointerButton::Primary) {
            *self = Self::Boxing;
        } else if background.clicked() {
            cx.send(select_items(Vec::new()));
        } else if background.secondary_clicked() {
            let on_canvas = view.camera.to_canvas(view.area, at);
            let row = layout.rows.iter().find(|(_, rect)| rect.y_range().contains(on_canvas.y));
            menu.open(ui.ctx(), at, row.map_or(Offered::Anything, |&(reaction, _)| Offered::ToRow(reaction)));
        }
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            *self = Self::None;
        }
        let is_let_go = !pointer.any_down();
        let mut pan = Vec2::ZERO;
        match &*self {
            Self::Panning => pan = pointer.delta(),
            Self::Boxing => select_boxed(ui, cx, layout, view),
            Self::Moving(place) => reorder(ui, cx, place, layout, view, at, is_let_go),
            Self::Wiring(port, from) => {
                let landing = port.landing(cx.project, layout, view.camera.to_canvas(view.area, at));
                port.paint(ui, view.point(*from), at, landing.as_ref(), view);
                // A small wiggle on the port is no wire.
                if is_let_go && view.point(*from).distance(at) > 14.0 {
                    port.drop(ui, cx, menu, landing, at);
                }
            }
            Self::None | Self::Scrubbing { .. } => {}
        }
        if is_let_go {
            *self = Self::None;
        }
        pan
    }
}

fn source_words(source: &Source) -> String {
    match leaf(source.tag()) {
        "Magnitude" => "the event's number, such as a hit's damage".into(),
        "TargetCount" => "how many targets were found".into(),
        "DamageDealt" => "the damage that was dealt".into(),
        other => other.into(),
    }
}

fn select_boxed(ui: &Ui, cx: &mut Cx<'_>, layout: &Layout, view: View) {
    let Some(boxed) =
        ui.input(|input| Some(Rect::from_two_pos(input.pointer.press_origin()?, input.pointer.latest_pos()?)))
    else {
        return;
    };
    ui.painter().rect(boxed, 2.0, theme::ACCENT.gamma_multiply(0.08), (1.0, theme::ACCENT));
    let inside = layout.nodes.iter().filter(|node| view.rect(node.rect).intersects(boxed));
    let mut places: Vec<_> = inside.filter_map(|node| node.place.clone()).collect();
    places.sort();
    if places != cx.selection.augment_nodes() {
        cx.send(select_items(places));
    }
}

/// Shows where a dragged node would go, and moves it there once it is let go.
fn reorder(ui: &Ui, cx: &mut Cx<'_>, place: &Place, layout: &Layout, view: View, pointer: Pos2, is_let_go: bool) {
    let Some(node) = layout.node_at(place) else { return };
    let travel = ui.input(|input| input.pointer.press_origin()).map_or(Vec2::ZERO, |origin| pointer - origin);
    let ghost = view.rect(node.rect).translate(travel);
    ui.painter().rect(ghost, 6.0, theme::SELECTED.gamma_multiply(0.6), (1.5, theme::ACCENT));
    let at = view.camera.to_canvas(view.area, pointer);
    let gap = match node.kind {
        Kind::Trigger(reaction) => gap_among_rows(place, reaction, layout, at),
        _ => gap_in_row(place, &node.kind, layout, at),
    };
    match gap {
        Err(reason) if is_let_go => cx.send(Command::ShowError(reason.into())),
        Err(reason) => show_reason(ui, reason, theme::BAD),
        Ok((to, line)) => {
            ui.painter().rect_filled(view.rect(line).expand(1.5), 1.5, theme::ACCENT);
            if let Some((moved, edit)) = move_item(cx.project, place, &to).filter(|_| is_let_go) {
                cx.edit("Reorder", edit);
                cx.send(Command::Inspect(moved));
            }
        }
    }
}

/// A place in a list before which a node would be put, and the line that shows it.
type Gap = Result<(Place, Rect), &'static str>;

/// Event groups hear an event before listeners do, so a row moves among those of its own kind.
fn gap_among_rows(place: &Place, moved: Reaction, layout: &Layout, at: Pos2) -> Gap {
    let same_kind =
        |(reaction, _): &&(Reaction, Rect)| std::mem::discriminant(reaction) == std::mem::discriminant(&moved);
    let rows: Vec<_> = layout.rows.iter().filter(same_kind).map(|&(_, rect)| rect).collect();
    let index = rows.iter().filter(|row| row.center().y < at.y).count();
    let (row, y) = match rows.get(index) {
        Some(row) => (row, row.top() - 8.0),
        None => rows.last().map(|row| (row, row.bottom() + 8.0)).ok_or("There is no row here.")?,
    };
    Ok((place.parent().ok_or("There is no row here.")?.at(index), Rect::from_x_y_ranges(row.x_range(), y..=y)))
}

fn gap_in_row(place: &Place, kind: &Kind, layout: &Layout, at: Pos2) -> Gap {
    let distance = |(_, rect): &&(Reaction, Rect)| (at.y - rect.y_range().clamp(at.y)).abs();
    let &(reaction, row) = layout
        .rows
        .iter()
        .min_by(|one, other| distance(one).total_cmp(&distance(other)))
        .ok_or("There is no row here.")?;
    let field = match (kind, reaction) {
        (Kind::Gate, Reaction::Listener(_)) => return Err("A reaction that counts has no Ifs."),
        (Kind::Gate, _) => "gates",
        _ => "actions",
    };
    let in_row = layout.nodes.iter().filter(|node| node.place.as_ref().and_then(Reaction::of) == Some(reaction));
    // Gates stand after the trigger, and actions after both.
    let is_before = |node: &&Node| match &node.kind {
        its if its == kind => node.rect.center().x < at.x,
        its => *its != Kind::Action,
    };
    let before: Vec<_> = in_row.filter(is_before).collect();
    let x = before.last().map_or(row.left(), |node| node.rect.right() + 20.0);
    let index = before.iter().filter(|node| node.kind == *kind).count();
    Ok((reaction.place(&place.key).at(field).at(index), Rect::from_x_y_ranges(x..=x, row.y_range())))
}

fn show_reason(ui: &Ui, reason: &str, color: Color32) {
    egui::show_tooltip_at_pointer(ui.ctx(), ui.layer_id(), Id::new("wire reason"), |ui| {
        ui.label(RichText::new(reason).color(color));
    });
}

impl Port {
    /// What the wire would join at a point of the canvas.
    fn landing(&self, project: &Project, layout: &Layout, at: Pos2) -> Option<Landing> {
        let node = layout.nodes.iter().find(|node| node.rect.expand2(vec2(10.0, 0.0)).contains(at))?;
        let binding = |rect, number: &Place, source: &Source| Landing {
            rect,
            label: format!("Bind to {}", leaf(source.tag())),
            edit: bind(project, number, source),
        };
        match (self, &node.kind) {
            (Self::Output(source), _) => {
                // Anywhere on a node means its nearest number.
                let distance = |(_, row): &(_, Rect)| (row.center().y - at.y).abs();
                let (field, row) =
                    node.bindable_fields().min_by(|one, other| distance(one).total_cmp(&distance(other)))?;
                Some(binding(row, &field.place, source))
            }
            (Self::Input(number), _) => Some(binding(node.rect, number, node.output.as_ref()?)),
            (Self::Feed(mutation), Kind::Fed(fed)) => Some(Landing {
                rect: node.rect,
                label: format!("Change {}", node.name),
                edit: Ok(retarget(mutation, fed)),
            }),
            _ => None,
        }
    }

    fn paint(&self, ui: &Ui, port: Pos2, pointer: Pos2, landing: Option<&Landing>, view: View) {
        let color = match landing.map(|landing| &landing.edit) {
            Some(Err(_)) => theme::BAD,
            _ if matches!(self, Self::Flow(_)) => theme::ACCENT,
            _ => NUMBER,
        };
        let (from, to) = if matches!(self, Self::Input(_)) { (pointer, port) } else { (port, pointer) };
        paint::wire(ui.painter(), from, to, view.zoom(), color, matches!(self, Self::Input(_) | Self::Output(_)));
        let Some(Landing { rect, label, edit }) = landing else { return };
        ui.painter().rect_stroke(view.rect(*rect).expand(2.0), theme::CORNER, (2.0, color));
        show_reason(ui, edit.as_ref().map_or_else(|refusal| &refusal.0, |_| label), color);
    }

    /// Joins a wire that was let go on something. On empty space it offers what it could lead to.
    fn drop(&self, ui: &Ui, cx: &mut Cx<'_>, menu: &mut Menu, landing: Option<Landing>, at: Pos2) {
        match (landing, self) {
            (Some(Landing { label, edit: Ok(edit), .. }), _) => cx.edit(label, edit),
            (Some(Landing { edit: Err(refusal), .. }), _) => cx.send(Command::ShowError(refusal.0)),
            (None, Self::Input(number)) => match combowright_project::editing::augment::unbind(cx.project, number) {
                Some(edit) => cx.edit("Unbind", edit),
                None => menu.open(ui.ctx(), at, Offered::Sources(number.clone())),
            },
            (None, Self::Feed(mutation)) => menu.open(ui.ctx(), at, Offered::Targets(mutation.clone())),
            (None, Self::Flow(reaction)) => menu.open(ui.ctx(), at, Offered::ToRow(*reaction)),
            (None, Self::Output(_)) => {}
        }
    }
}
