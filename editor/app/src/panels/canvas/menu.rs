//! The canvas's menus: adding a node, and what can be done to one.

use combowright_project::editing::graph::{Graph, Node, TransitionKey};
use combowright_project::schema::NameKind;
use combowright_project::{AssetKind, Edit};
use egui::{Pos2, Rect, Ui, vec2};

use super::drops::NEW_STEP_SIZE;
use super::gestures::{UnderPointer, connect_or_retarget};
use crate::actions;
use crate::state::{Action, Command, Cx};
use crate::theme;
use crate::widgets::{Entry, Named, Picker, flat_button, name_picker};

/// This is the canvas's context menu, and the picker that adds a node.
#[derive(Default)]
pub struct Menu {
    at: Pos2,
    /// Whether the toolbar opened it, so that the node has no place yet.
    is_from_toolbar: bool,
    /// The wire that was dropped on empty space, and leads to the new node.
    transition_key: Option<TransitionKey>,
    actions: &'static [Action],
}

/// This is a kind of node that the add menu offers.
enum Addition {
    Step(String),
    End,
    AnyStep,
}

fn add_node_picker() -> Picker {
    Picker::new("add node").of_names(NameKind::Asset(AssetKind::Ability), None, "")
}

impl Menu {
    pub fn add_at(&mut self, context: &egui::Context, at: Pos2, transition_key: Option<TransitionKey>) {
        *self = Self { at, transition_key, ..Self::default() };
        add_node_picker().open(context);
    }

    pub fn button(&mut self, ui: &mut Ui) {
        let button =
            flat_button(ui, &format!("{} Add", theme::icon::ADD_LINE), theme::regular(theme::BODY), theme::DIM)
                .named("Add node");
        if button.clone().on_hover_text("Add a step, an end, or transitions that every step has.").clicked() {
            self.add_at(ui.ctx(), button.rect.left_bottom(), None);
            self.is_from_toolbar = true;
        }
    }

    /// Gives a node that was added where it fits in the view, which then stays still.
    pub fn show(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        graph: Graph<'_>,
        under: &UnderPointer,
        to_canvas: impl Fn(Pos2) -> Pos2,
        area: Rect,
    ) -> Option<Node> {
        self.show_actions(ui, cx, graph, under);
        let addition =
            add_node_picker().at(ui.ctx(), Rect::from_pos(self.at), |search| self.additions(graph, search))?;
        let at = if self.is_from_toolbar {
            free_spot(graph, to_canvas(area.center()))
        } else {
            to_canvas(self.at) - vec2(0.0, 16.0)
        };
        let node = self.add(cx, graph, addition, [at.x, at.y].map(f64::from));
        let view = Rect::from_min_max(to_canvas(area.min), to_canvas(area.max));
        let fits = view.contains_rect(Rect::from_min_size(at, NEW_STEP_SIZE));
        let place = node.place(graph.key);
        cx.send(if fits { Command::Inspect(place) } else { Command::Reveal(place) });
        fits.then_some(node)
    }

    /// Opens on a right click, and offers what can be done to the thing under the pointer.
    fn show_actions(&mut self, ui: &Ui, cx: &mut Cx<'_>, graph: Graph<'_>, under: &UnderPointer) {
        let context = ui.ctx();
        let actions = Picker::new("node actions");
        // A mark of a node's timeline has a menu of its own.
        let is_on_mark = cx.commands.iter().any(|command| matches!(command, Command::SelectMark(_)));
        if let Some(at) = under.pointer.filter(|_| !is_on_mark && ui.input(|input| input.pointer.secondary_clicked())) {
            let (place, offered): (_, &[_]) = match (&under.node, &under.transition_key) {
                (Some(node @ Node::Step(id)), _) if !graph.sharing_with(id).is_empty() => (
                    node.place(graph.key),
                    &[
                        actions::PREVIEW_FROM_HERE,
                        actions::RENAME,
                        actions::DUPLICATE,
                        actions::MAKE_UNIQUE,
                        actions::FIND_USES,
                        actions::DELETE,
                    ],
                ),
                (Some(node @ Node::Step(_)), _) => (
                    node.place(graph.key),
                    &[
                        actions::PREVIEW_FROM_HERE,
                        actions::RENAME,
                        actions::DUPLICATE,
                        actions::FIND_USES,
                        actions::DELETE,
                    ],
                ),
                (Some(node @ Node::End(_)), _) => (node.place(graph.key), &[actions::RENAME, actions::DELETE]),
                (Some(Node::Entry), _) => return cx.send(Command::Inspect(Node::Entry.place(graph.key))),
                (Some(node), _) => (node.place(graph.key), &[actions::DELETE]),
                (None, Some(transition_key)) => (transition_key.place(graph.key), &[actions::DELETE]),
                (None, None) => return self.add_at(context, at, None),
            };
            *self = Self { at, actions: offered, ..Self::default() };
            cx.send(Command::Inspect(place));
            actions.open(context);
        }
        let anchor = Rect::from_min_size(self.at, vec2(0.0, 0.0));
        let entry = |&action: &Action| Entry {
            remark: action.shortcut(context),
            ..Entry::new(action.title(), Command::Act(action))
        };
        cx.commands.extend(actions.at(context, anchor, |search| {
            self.actions.iter().map(entry).filter(|entry| entry.matches(search)).collect()
        }));
    }

    fn additions(&self, graph: Graph<'_>, search: &str) -> Vec<Entry<Addition>> {
        let from_entry = self.transition_key.as_ref().is_some_and(|transition_key| transition_key.from == Node::Entry);
        let end = (!from_entry).then(|| Entry::new("End", Addition::End).help("A node that completes the combo."));
        let has_any_step = Node::all(graph.combo).any(|node| node == Node::AnyStep);
        let any_step = (self.transition_key.is_none() && !has_any_step)
            .then(|| Entry::new("Any step", Addition::AnyStep).help("Transitions that every step has, drawn once."));
        let steps = name_picker(graph.project, NameKind::Asset(AssetKind::Ability), graph.key, None, search)
            .into_iter()
            .map(|entry| {
                let remark = if entry.value.declare.is_some() { "step, with a new ability" } else { "step" };
                Entry { remark: remark.into(), ..Entry::new(entry.title, Addition::Step(entry.value.name)) }
            });
        end.into_iter().chain(any_step).filter(|entry| entry.matches(search)).chain(steps).collect()
    }

    fn add(&self, cx: &mut Cx<'_>, graph: Graph<'_>, addition: Addition, position: [f64; 2]) -> Node {
        let (node, add) = match addition {
            Addition::Step(ability) => graph.add_step(&ability, position),
            Addition::End => graph.add_end(position),
            Addition::AnyStep => graph.add_any_step(position),
        };
        let with_node = graph.project.edited(&add).ok();
        let connect = self.transition_key.as_ref().and_then(|transition_key| {
            connect_or_retarget(Graph::new(with_node.as_ref()?, graph.key)?, transition_key, &node)
        });
        cx.edit(
            format!("Add {}", node.title()),
            [add].into_iter().chain(connect.map(|(_, edit)| edit)).collect::<Edit>(),
        );
        node
    }
}

/// Near a point, the first place to its right that no node covers.
fn free_spot(graph: Graph<'_>, near: Pos2) -> Pos2 {
    let taken: Vec<_> = combowright_project::editing::graph::positions(graph.combo)
        .into_values()
        .map(|[x, y]| Rect::from_center_size(egui::pos2(x as f32, y as f32), vec2(640.0, 400.0)))
        .collect();
    let spots =
        (0_u16..).map(|step| near + vec2(f32::from(step / 2) * 40.0 - 130.0, f32::from(step % 2) * 200.0 - 120.0));
    spots.take(4000).find(|&spot| taken.iter().all(|rect| !rect.contains(spot))).unwrap_or(near)
}
