//! Unreal's data tables, the header with their row structs, and a tag ini, in the engine's published formats.
//!
//! Both the header and the rows are read off the assets' shapes, so they cannot come apart.

mod api_macro;
mod header;
mod row_names;
mod rows;
mod soft_paths;
mod tags;

use std::cell::RefCell;

use serde_json::json;

pub use self::api_macro::ApiMacro;
use self::row_names::RowNames;
use super::Export;
use super::json::{LazyArray, file_text};
use crate::schema::{Definition, Field, Record, Shape};
use crate::wording::capitalised;
use crate::{AssetKind, Project};

/// The versions of the engine that the files are written for.
pub const ENGINE_VERSIONS: &str = "Unreal Engine 5.1 to 5.6";

/// The member in which a row keeps its asset's id, from which the row's name may differ.
const ID_MEMBER: &str = "Id";

/// A type that contains itself, which no struct can. Each row has a list of them, and refers to them by index.
struct Pool {
    type_name: &'static str,
    /// The row's member that holds the list.
    member: &'static str,
}

const POOLS: [Pool; 2] =
    [Pool { type_name: "Condition", member: "Conditions" }, Pool { type_name: "TagQuery", member: "Queries" }];

/// Finds a type's place in `POOLS`.
fn pool_index(definition: Definition) -> Option<usize> {
    POOLS.iter().position(|pool| pool.type_name == definition.name())
}

/// Whether rows of this type can hold conditions or tag queries.
fn has_pools(definition: Definition) -> bool {
    ["Combo", "Augment", "Character", "Weapon", "Recording"].contains(&definition.name())
}

/// Lists the kinds of asset that get a table, each with its type.
fn tables() -> impl Iterator<Item = (AssetKind, Definition)> {
    let kinds = [AssetKind::Settings].into_iter().chain(AssetKind::FOLDERS);
    kinds.filter_map(|kind| match Shape::of(kind) {
        Shape::Record(definition) => Some((kind, *definition)),
        _ => None,
    })
}

fn pascal_case(word: &str) -> String {
    word.split('_').map(capitalised).collect()
}

/// Names the struct member for a field. `Name` is a row's key, and `None` is the engine's empty name.
fn member_name(field: &Field) -> String {
    match (field.key.as_str(), &field.shape) {
        ("name", _) => "Label".into(),
        ("none", _) => "NoneOf".into(),
        (key, Shape::Bool) => format!("b{}", pascal_case(key)),
        (key, _) => pascal_case(key),
    }
}

fn exported_fields(record: &Record) -> impl Iterator<Item = &Field> {
    record.fields.iter().chain(&record.actions).filter(|field| !field.editor_only && !field.is_record)
}

pub(super) fn put(project: &Project, api_macro: Option<&ApiMacro>, export: &mut Export) -> Result<(), String> {
    export.put("CombowrightRows.h", header::text(api_macro));
    tags::put(project, export)?;
    let row_names = RowNames::new(project);
    let notes = RefCell::new(Vec::new());
    for (kind, definition) in tables() {
        let path = format!("DT_Combowright{}.json", definition.name());
        let rows = || {
            let assets = project.of_kind(kind);
            assets.map(|(key, document)| {
                rows::row(key, definition, &json!(document.asset), &row_names, &mut notes.borrow_mut())
            })
        };
        // The engine refuses a table with no rows.
        if project.of_kind(kind).next().is_none() {
            export.drop_stale(path.into());
        } else {
            export.put(path, file_text(&LazyArray(rows)));
        }
    }
    export.notes.extend(notes.into_inner());
    Ok(())
}
