//! The pages of the closed catalogs: inputs, tags and attributes.

use combowright_project::schema::NameKind;
use combowright_project::wording::same_tag;
use combowright_project::{Edit, Key, Place, Symbol, check_tag};
use egui::{Ui, vec2};
use serde_json::Value;

use crate::state::{Catalog, Command, Cx, DialogRequest};
use crate::theme::{self, GAP, ROW, icon};
use crate::widgets::{Named, TextField, dim, empty_hint, icon_button, primary_button};

/// This is the page of one catalog.
#[derive(Default)]
pub struct List {
    /// It filters the list, and names what Add adds.
    search: String,
    shown: Option<Catalog>,
}

fn kind(catalog: Catalog) -> NameKind {
    [NameKind::Input, NameKind::Tag, NameKind::Attribute][catalog as usize]
}

fn name_of(item: &Value) -> &str {
    item.get("id").or(item.get("tag")).unwrap_or(item).as_str().unwrap_or_default()
}

impl List {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, catalog: Catalog) {
        let is_opened = self.shown.replace(catalog) != Some(catalog);
        if is_opened || cx.selection.is_revealing {
            self.search.clear();
        }
        let place = catalog.place();
        let word = kind(catalog).word();
        let items = cx.project.value(&place).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        ui.set_max_width(ui.available_width().min(820.0));
        ui.horizontal(|ui| {
            let field = egui::TextEdit::singleline(&mut self.search)
                .hint_text(dim(format!("Find or add {}", catalog.field())))
                .margin(vec2(GAP, 4.0))
                .desired_width(280.0);
            let field = ui.add(field).named(&format!("New {word}"));
            let name = self.search.trim();
            if is_opened && items.is_empty() {
                field.request_focus();
            }
            let is_new = !name.is_empty() && !items.iter().any(|item| same_tag(name_of(item), name));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.add_enabled_ui(is_new, |ui| primary_button(ui, "Add")).inner.clicked() || (is_new && is_entered) {
                match check_tag(name) {
                    Ok(()) => cx.commands.extend(
                        cx.project
                            .declaration(kind(catalog), name)
                            .map(|edit| Command::Edit(format!("Add {name}"), edit)),
                    ),
                    Err(refusal) => cx.send(Command::ShowError(refusal.0)),
                }
                self.search.clear();
                field.request_focus();
            }
        });
        ui.add_space(GAP);
        if items.is_empty() {
            return empty_hint(ui, &format!("Type a name above to add the first {word}."));
        }
        let search = self.search.trim().to_lowercase();
        let shown: Vec<_> =
            items.iter().enumerate().filter(|(_, item)| name_of(item).to_lowercase().contains(&search)).collect();
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        if let Some(index) = cx
            .selection
            .field
            .as_ref()
            .filter(|_| cx.selection.is_revealing)
            .and_then(|field| field.pointer.segments().get(1)?.index())
        {
            area = area.vertical_scroll_offset((ROW + ui.spacing().item_spacing.y) * index.saturating_sub(3) as f32);
        }
        area.show_rows(ui, ROW, shown.len(), |ui, rows| {
            for &(index, item) in shown[rows].iter() {
                row(ui, cx, catalog, &place.at(index), item);
            }
        });
    }
}

fn row(ui: &mut Ui, cx: &mut Cx<'_>, catalog: Catalog, place: &Place, item: &Value) {
    let project = cx.project;
    let name = name_of(item);
    let width = (ui.available_width() - 200.0) / 2.0;
    let Some(symbol) = Symbol::named(kind(catalog), name, &Key::settings()) else { return };
    let row = ui.horizontal(|ui| {
        let rename = |text: &str| {
            project
                .check_rename(&symbol, text.trim())
                .map(|()| Edit::Rename(symbol.clone(), text.trim().into()))
                .map_err(|refusal| refusal.0)
        };
        TextField { width: Some(width), ..TextField::new(place, &format!("Name of {name}"), name) }
            .show(ui, cx, rename)
            .on_hover_text("Renaming it rewrites every use.");
        match catalog {
            Catalog::Inputs => input_fields(ui, cx, place, item, width),
            Catalog::Tags => {
                let title = format!("Comment on {name}");
                let comment = item["comment"].as_str().unwrap_or_default();
                let field = TextField::new(place.at("comment"), &title, comment).remark(if comment.is_empty() {
                    "What it is for"
                } else {
                    ""
                });
                TextField { width: Some(width + 72.0), ..field }
                    .show(ui, cx, |text| Ok(Edit::set(place.at("comment"), text)));
            }
            Catalog::Attributes => {}
        }
        ui.spacing_mut().item_spacing.x = 0.0;
        if icon_button(ui, icon::SEARCH_LINE, &format!("Find uses of {name}")).clicked() {
            cx.send(Command::OpenDialog(DialogRequest::Uses { symbol: symbol.clone(), deletion: None }));
        }
        if icon_button(ui, icon::DELETE_BIN_LINE, &format!("Delete {name}")).clicked() {
            let delete = Edit::Remove(place.clone());
            let entry_tag = item["tag"].as_str().map(|tag| Symbol::Tag(tag.into()));
            cx.send(
                match [symbol.clone()].into_iter().chain(entry_tag).find(|symbol| !project.uses(symbol).is_empty()) {
                    Some(used) => Command::OpenDialog(DialogRequest::Uses { symbol: used, deletion: Some(delete) }),
                    None => Command::Edit(format!("Delete {name}"), delete),
                },
            );
        }
        if let Some(problem) = cx.problems(place).next() {
            let (color, mark) = theme::severity(problem.severity());
            ui.label(egui::RichText::new(mark).font(theme::regular(15.0)).color(color)).on_hover_text(&problem.message);
        }
    });
    if cx.selection.field.as_ref().is_some_and(|field| field.is_within(place)) {
        ui.painter().rect_stroke(row.response.rect.expand(1.0), theme::CORNER, (1.0, theme::ACCENT));
    }
}

/// An input's tag, and whether it is native.
fn input_fields(ui: &mut Ui, cx: &mut Cx<'_>, place: &Place, item: &Value, width: f32) {
    let project = cx.project;
    let name = name_of(item);

    let tag = item["tag"].as_str().unwrap_or_default();
    let mut is_native = item["native"] == true;
    // A tag that is this input's alone takes its uses along; to share another's, it only points there.
    let retag = |text: &str| {
        let old = Symbol::Tag(tag.into());
        let new = text.trim();
        check_tag(new).map_err(|refusal| refusal.0)?;
        let is_alone = project.settings().inputs.iter().filter(|input| same_tag(&input.tag, tag)).count() == 1;
        Ok(if is_alone && project.check_rename(&old, new).is_ok() {
            Edit::Rename(old, new.into())
        } else {
            Edit::set(place.at("tag"), new)
        })
    };
    TextField { width: Some(width), ..TextField::new(place.at("tag"), &format!("Tag of {name}"), tag) }
        .show(ui, cx, retag)
        .on_hover_text("The tag by which a character binds an ability to it.");
    if ui
        .checkbox(&mut is_native, "Native")
        .named(&format!("{name} is native"))
        .on_hover_text("The game handles it itself.")
        .changed()
    {
        cx.edit("Change Native", Edit::set(place.at("native"), is_native));
    }
}
