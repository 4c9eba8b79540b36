//! Once the inspector's heading has scrolled away, a strip still says whose fields these are, and leads to their problems.

use combowright_project::editing::graph::{Graph, Node, TransitionKey};
use combowright_project::wording::counted;
use combowright_project::{Place, Problem};
use egui::{Align, Align2, Layout, Rect, Sense, Ui, UiBuilder, vec2};

use super::nodes::transition_title;
use crate::state::{Command, Cx, Page};
use crate::theme::{self, GAP, PADDING, SMALL, TEXT};
use crate::widgets::{Named, flat_button, paint_line};

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, subject: &Place, header: Rect) {
    ui.interact(header, ui.id().with("strip"), Sense { click: true, drag: false, focusable: false });
    ui.painter().rect_filled(header, 0.0, theme::PANEL);
    ui.painter().hline(header.x_range(), header.bottom(), (1.0, theme::LINE));
    let row = UiBuilder::new().max_rect(header.shrink2(vec2(GAP, 0.0))).layout(Layout::right_to_left(Align::Center));
    let row = &mut ui.new_child(row);
    let problems: Vec<&Problem> = cx.problems(subject).collect();
    if let Some(worst) = problems.first() {
        let (color, icon) = theme::severity(worst.severity());
        let text = format!("{icon} {}", counted(problems.len(), "problem"));
        let button = flat_button(row, &text, theme::regular(SMALL), color).named("Go to the first problem");
        if button.on_hover_text(&worst.message).clicked() {
            cx.send(Command::Inspect(worst.place.clone()));
        }
    }
    let at = header.left_center() + vec2(PADDING, 0.0);
    let right = row.available_rect_before_wrap().right();
    paint_line(ui.painter(), at, Align2::LEFT_CENTER, &title(cx, subject), theme::strong(SMALL), TEXT, right - at.x);
}

fn title(cx: &Cx<'_>, subject: &Place) -> String {
    match (Node::of(subject), Graph::new(cx.project, &subject.key).zip(TransitionKey::of(subject))) {
        (_, Some((graph, transition_key))) => transition_title(graph, &transition_key),
        _ if cx.selection.nodes.len() > 1 => format!("{} nodes", cx.selection.nodes.len()),
        (Some(node), _) => node.title().into(),
        _ => Page::of(subject).title(),
    }
}
