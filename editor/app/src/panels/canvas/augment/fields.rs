//! The controls on an augment's nodes: numbers to type or drag, and names and choices to pick.

use combowright_project::editing::augment::{EVENTS, event_title};
use combowright_project::schema::{NameKind, Shape};
use combowright_project::wording::{leaf, number, same_tag};
use combowright_project::{Edit, Project, parse_number};
use egui::{Align2, Color32, Id, Rect, Response, Sense, Ui, UiBuilder, vec2};
use serde_json::{Value, json};

use super::View;
use super::gestures::Gesture;
use super::nodes::{Control, Field, Node, Number, NumberPart, operation_title};
use super::paint::{LEGIBLE, MARGIN};
use crate::state::{Command, Cx};
use crate::theme::{self, BODY, DIM, NUMBER, TEXT};
use crate::widgets::{Entry, Named, Picker, TextField, names_for, override_button, paint_line};

/// How far the pointer goes for each step of a dragged number.
const POINTS_A_STEP: f32 = 6.0;

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, gesture: &mut Gesture, node: &Node, view: View) {
    if view.zoom() <= LEGIBLE {
        return;
    }
    let zoom = view.zoom();
    if let Some(field) = &node.title_field {
        let width = ui.painter().layout_no_wrap(node.title.clone(), theme::strong(theme::TITLE * zoom), TEXT).size().x;
        let corner = view.point(node.rect.min + vec2(MARGIN, 23.0));
        let title = Rect::from_min_size(corner, vec2(width + 16.0 * zoom, 20.0 * zoom));
        let name = format!("{}: {}", node.name, field.label);
        let button = ui.interact(title, Id::new(("node title", &field.place)), Sense::click()).named(&name);
        pick(cx, field, &name, &button.on_hover_cursor(egui::CursorIcon::PointingHand));
    }
    for (index, field) in node.fields.iter().enumerate() {
        let row = view.rect(node.field_rect(index)).shrink2(vec2(MARGIN, 2.0) * zoom);
        let share = if matches!(field.control, Control::Number(_)) { 0.45 } else { 0.56 };
        let rect = row.with_min_x(row.right() - row.width() * share);
        let font = theme::regular((BODY - 0.5) * zoom);
        paint_line(
            ui.painter(),
            row.left_center(),
            Align2::LEFT_CENTER,
            &field.label,
            font,
            DIM,
            rect.left() - row.left(),
        );
        let cell = Cell { field, name: format!("{}: {}", node.name, field.label), rect, zoom };
        if field.schema.is_some() {
            let mark = Rect::from_x_y_ranges(rect.left() - 9.0 * zoom..=rect.left(), rect.y_range());
            override_button(ui, cx.project, cx.commands, mark, &cell.name, std::slice::from_ref(&field.place));
        }
        match &field.control {
            Control::Number(number) => cell.number(ui, cx, gesture, number),
            Control::Other => cell.other(ui, cx),
        }
    }
}

/// A field's control, on the screen.
struct Cell<'a> {
    field: &'a Field,
    name: String,
    rect: Rect,
    zoom: f32,
}

impl Cell<'_> {
    fn paint(&self, ui: &Ui, fill: Color32, text: &str, color: Color32) {
        ui.painter().rect_filled(self.rect, theme::CORNER * self.zoom, fill);
        let inner = self.rect.shrink2(vec2(6.0 * self.zoom, 0.0));
        let font = theme::regular((BODY - 0.5) * self.zoom);
        paint_line(ui.painter(), inner.right_center(), Align2::RIGHT_CENTER, text, font, color, inner.width());
    }

    fn help(&self) -> &str {
        self.field.schema.map_or("", |schema| &schema.help)
    }

    fn number(&self, ui: &mut Ui, cx: &mut Cx<'_>, gesture: &mut Gesture, number: &Number) {
        let value = number.read(&self.field.value);
        if number.part == NumberPart::Fixed {
            return self.paint(ui, Color32::TRANSPARENT, &number.text(value), DIM);
        }
        let id = Id::new(("node field", &self.field.place, number.part == NumberPart::PerLevel));
        let is_typing = cx.typing.as_ref().is_some_and(|typing| typing.id == id);
        if is_typing || ui.memory(|memory| memory.has_focus(id)) {
            let rect = Rect::from_center_size(self.rect.center(), vec2(self.rect.width().max(64.0), theme::ROW));
            let text =
                TextField { id, ..TextField::new(id, &self.name, number.text(value).trim_end_matches(number.unit)) };
            let parse = |text: &str| Ok(number.edit(self.field, number.parse(text)?));
            text.show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), cx, parse);
            return;
        }
        let response = ui.interact(self.rect, id, Sense::click_and_drag()).named(&self.name);
        let fill = if response.hovered() || response.dragged() { theme::HOVER } else { theme::CONTROL };
        match &number.bound_value {
            Some(bound) => {
                self.paint(ui, fill, bound, NUMBER);
                ui.painter().rect_stroke(self.rect, theme::CORNER * self.zoom, (1.0, NUMBER));
            }
            None => self.paint(ui, fill, &number.text(value), TEXT),
        }
        if response.clicked() {
            response.request_focus();
            ui.ctx().request_repaint();
        } else if response.drag_started_by(egui::PointerButton::Primary) {
            *gesture = Gesture::Scrubbing { from: value };
        }
        if let Gesture::Scrubbing { from } = *gesture
            && response.dragged()
            && let Some(travel) = ui.input(|input| Some(input.pointer.latest_pos()? - input.pointer.press_origin()?))
        {
            let edit = number.edit(self.field, number.stepped(from, (travel.x / POINTS_A_STEP).round().into()));
            cx.send(Command::Drag(format!("Change {}", self.name), edit));
        }
        let bound = self.field.value["bind"].as_str().filter(|_| number.bound_value.is_some());
        let how = match bound {
            Some(tag) => format!("It reads {}. Without that it is {}.", leaf(tag), number.text(value)),
            None => "Click to type, or drag sideways.".into(),
        };
        response
            .on_hover_cursor(egui::CursorIcon::ResizeHorizontal)
            .on_hover_text(format!("{}\n{how}", self.help()).trim_start());
    }

    fn other(&self, ui: &Ui, cx: &mut Cx<'_>) {
        let Field { place, value, schema: Some(schema), .. } = self.field else { return };
        let response = ui.interact(self.rect, Id::new(("node field", place)), Sense::click()).named(&self.name);
        let text = match (&schema.shape, value) {
            (_, Value::Bool(is_on)) => if *is_on { "Yes" } else { "No" }.into(),
            (Shape::Choice(choices), _) => {
                choices.iter().filter(|it| *value == it.value).map(|it| it.title.clone()).collect()
            }
            (_, Value::String(name)) => leaf(name).into(),
            (_, Value::Object(_)) => query_words(value),
            _ => String::new(),
        };
        let absent = schema.absent.as_deref().unwrap_or(if value.is_object() { "Anything" } else { "Choose…" });
        let fill = if response.hovered() { theme::HOVER } else { theme::CONTROL };
        if text.is_empty() {
            self.paint(ui, fill, absent, DIM)
        } else {
            self.paint(ui, fill, &text, TEXT)
        }
        let response = response.on_hover_text(self.help());
        match value {
            Value::Bool(is_on) if response.clicked() => {
                cx.edit(format!("Change {}", self.name), Edit::set(place.clone(), !is_on))
            }
            Value::Bool(_) => {}
            // The inspector has room for a query of several tags.
            Value::Object(_) if tests_of(value).count() > 1 => {
                cx.commands.extend(response.clicked().then(|| Command::Inspect(place.clone())));
            }
            _ => pick(cx, self.field, &self.name, &response),
        }
    }
}

impl Number {
    fn read(&self, value: &Value) -> f64 {
        let key = if self.part == NumberPart::PerLevel { "per_level" } else { "value" };
        value.get(key).unwrap_or(value).as_f64().unwrap_or_default()
    }

    fn text(&self, value: f64) -> String {
        let sign = if self.is_signed && value >= 0.0 { "+" } else { "" };
        if self.is_share {
            format!("{sign}{}%", number(value * 100.0))
        } else {
            format!("{sign}{}{}", number(value), self.unit)
        }
    }

    /// A field that shows a percentage takes "20" as 20%. A bare number below 1 could be either, and is refused.
    fn parse(&self, text: &str) -> Result<f64, String> {
        let text = text.trim().trim_end_matches(self.unit.trim()).trim();
        if !self.is_share || text.ends_with('%') {
            return crate::wording::parse_amount(text);
        }
        match parse_number(text)? {
            bare if bare != 0.0 && bare.abs() < 1.0 => {
                Err(format!("{text} could be {text}% or {}%. Type one of those.", number(bare * 100.0)))
            }
            percent => Ok(percent / 100.0),
        }
    }

    /// A value some steps from another. A step is 1%, 1 from a whole number, and otherwise 0.1.
    fn stepped(&self, from: f64, steps: f64) -> f64 {
        let steps_in_one = match self.is_share {
            true => 100.0,
            false if from.fract() == 0.0 => 1.0,
            false => 10.0,
        };
        ((from * steps_in_one).round() + steps) / steps_in_one
    }

    fn edit(&self, field: &Field, value: f64) -> Edit {
        match self.part {
            NumberPart::PerLevel => Edit::set(field.place.at("per_level"), value),
            NumberPart::Value if field.value.is_object() => Edit::set(field.place.at("value"), value),
            _ => Edit::set(field.place.clone(), value),
        }
    }
}

/// Each test of a tag query, with the list that it stands in.
fn tests_of(query: &Value) -> impl Iterator<Item = (&'static str, &Value)> {
    ["all", "any", "none"]
        .into_iter()
        .flat_map(|list| query[list].as_array().into_iter().flatten().map(move |test| (list, test)))
}

fn query_words(query: &Value) -> String {
    let word = |(list, test): (&str, &Value)| {
        format!("{}{}", if list == "none" { "not " } else { "" }, test.as_str().map_or("…", leaf))
    };
    tests_of(query).map(word).collect::<Vec<_>>().join(", ")
}

/// Shows a field's picker under its button, and makes the edit that is picked.
fn pick(cx: &mut Cx<'_>, field: &Field, name: &str, button: &Response) {
    let Some(schema) = field.schema else { return };
    let shape = schema.shape.inner();
    let picker = Picker::new(("node picker", &field.place));
    let set = |value: &str| Edit::set(field.place.clone(), value);
    let project = cx.project;
    let picked = match *shape {
        Shape::Choice(ref choices) => {
            let title = |choice: &combowright_project::schema::Choice| {
                serde_json::from_value(json!(choice.value))
                    .map_or(choice.title.clone(), |op| operation_title(op).into())
            };
            picker.choose(button, choices.iter().map(|it| Entry::new(title(it), set(&it.value)).help(&it.help)))
        }
        Shape::Name(kind) => picker
            .of_names(kind, schema.under.as_deref(), &schema.help)
            .under(button, |search| names(project, field, kind, search)),
        _ => picker.of_names(NameKind::Tag, None, &schema.help).under(button, |search| queries(project, field, search)),
    };
    if let Some(edit) = picked {
        cx.edit(format!("Change {name}"), edit);
    }
}

fn names(project: &Project, field: &Field, kind: NameKind, search: &str) -> Vec<Entry<Edit>> {
    let set = |name: &str| Edit::set(field.place.clone(), name);
    let under = field.schema.and_then(|schema| schema.under.as_deref());
    if field.schema.is_some_and(|schema| schema.key == "on") {
        return events(project, &field.place, search, set);
    }
    let absent = field.schema.and_then(|schema| schema.absent.as_deref()).filter(|_| !field.value.is_null());
    let none = absent.map(|words| Entry::new(words, Edit::Remove(field.place.clone()))).filter(|it| it.matches(search));
    let names = names_for(project, kind, &field.place, under, search).into_iter();
    none.into_iter().chain(names.map(|entry| entry.map(|picked| picked.then(set)))).collect()
}

/// The built-in events in words, and then the project's own, each with the edit that `put` makes of its tag.
pub fn events(
    project: &Project,
    place: &combowright_project::Place,
    search: &str,
    put: impl Fn(&str) -> Edit,
) -> Vec<Entry<Edit>> {
    let under = Some(combowright_runtime::builtin::EVENT);
    let built_in = EVENTS.iter().map(|(tag, title)| Entry { remark: leaf(tag).into(), ..Entry::new(*title, put(tag)) });
    let by_tag = |entry: &Entry<Edit>| entry.remark.to_lowercase().contains(&search.to_lowercase());
    let mut entries: Vec<_> = built_in.filter(|entry| entry.matches(search) || by_tag(entry)).collect();
    for entry in names_for(project, NameKind::Tag, place, under, search) {
        let is_event = combowright_project::wording::is_under(&entry.title, combowright_runtime::builtin::EVENT);
        if is_event && EVENTS.iter().all(|(tag, _)| !same_tag(tag, &entry.title)) {
            let title = event_title(&entry.title);
            entries.push(Entry { title, tree_position: None, ..entry.map(|picked| picked.then(&put)) });
        }
    }
    entries
}

/// The queries of one tag, and for one that is set already, its opposite and no test at all.
fn queries(project: &Project, field: &Field, search: &str) -> Vec<Entry<Edit>> {
    let set = |query: Value| Edit::Set(field.place.clone(), query);
    let mut entries = Vec::new();
    if let Some((list, test)) = tests_of(&field.value).next() {
        let opposite = json!({ if list == "none" { "all" } else { "none" }: [test] });
        entries.push(Entry::new(format!("The opposite: {}", query_words(&opposite)), set(opposite)));
        entries.push(Entry::new("Anything", set(json!({}))));
        entries.retain(|_| search.is_empty());
    }
    let tags = names_for(project, NameKind::Tag, &field.place, None, search).into_iter();
    entries.extend(tags.map(|entry| entry.map(|picked| picked.then(|tag| set(json!({ "all": [tag] }))))));
    entries
}
