//! The paths that the editor's code spells out, such as `.at("montage").at("length")`, against the schema.

use std::fs;
use std::path::Path;

use combowright_project::AssetKind;
use combowright_project::schema::{Record, Shape};

/// One call of `.at(…)`.
#[derive(Debug, PartialEq)]
enum Step {
    Field(String),
    /// An index, a map's key, or a field that is named at run time.
    Computed,
}

/// Every chain of `.at(…)` calls in a source file.
fn chains(source: &str) -> Vec<Vec<Step>> {
    let mut chains = Vec::new();
    let mut rest = source;
    while let Some(start) = rest.find(".at(") {
        rest = &rest[start..];
        let mut chain = Vec::new();
        while let Some(call) = rest.trim_start().strip_prefix(".at(") {
            let (argument, after) = call.split_at(closing_bracket(call));
            let literal = argument.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
            chain.push(literal.map_or(Step::Computed, |field| Step::Field(field.into())));
            rest = &after[1..];
        }
        chains.push(chain);
    }
    chains
}

fn closing_bracket(arguments: &str) -> usize {
    let mut depth = 0;
    for (index, letter) in arguments.char_indices() {
        match letter {
            '(' => depth += 1,
            ')' if depth == 0 => return index,
            ')' => depth -= 1,
            _ => {}
        }
    }
    panic!("a call is not closed: {arguments:.40}");
}

fn records(shape: &'static Shape) -> &'static [Record] {
    match shape {
        Shape::Optional(inner) => records(inner),
        Shape::Record(definition) | Shape::Bindable(definition) | Shape::TagTest(definition) => definition.records(),
        _ => &[],
    }
}

/// The shapes that one step leads to from a shape.
fn shapes_after(shape: &'static Shape, step: &Step) -> Vec<&'static Shape> {
    let fields = records(shape).iter().flat_map(|record| record.fields.iter().chain(&record.actions));
    match (shape, step) {
        (Shape::Optional(inner), _) => shapes_after(inner, step),
        (Shape::List(item) | Shape::Map(_, item), Step::Computed) => vec![item],
        (Shape::Position, Step::Computed) => vec![&Shape::Number],
        (_, Step::Computed) => fields.map(|field| &field.shape).collect(),
        (_, Step::Field(key)) => fields.filter(|field| field.key == *key).map(|field| &field.shape).collect(),
    }
}

/// Every shape in any kind of asset.
fn all_shapes() -> Vec<&'static Shape> {
    let mut unvisited: Vec<_> = AssetKind::FOLDERS.into_iter().chain([AssetKind::Settings]).map(Shape::of).collect();
    let mut found: Vec<&Shape> = Vec::new();
    while let Some(shape) = unvisited.pop() {
        if !found.iter().any(|known| std::ptr::eq(*known, shape)) {
            found.push(shape);
            unvisited.extend(shapes_after(shape, &Step::Computed));
        }
    }
    found
}

/// Whether a chain can be followed from somewhere in some asset.
fn is_in_schema(chain: &[Step]) -> bool {
    let mut shapes = all_shapes();
    for step in chain {
        shapes = shapes.into_iter().flat_map(|shape| shapes_after(shape, step)).collect();
    }
    !shapes.is_empty()
}

#[test]
fn a_misspelt_or_misplaced_field_is_not_in_the_schema() {
    let source = r#"key.at("hits").at(index(0)).at("until"); key.at("hitz"); key.at("montage").at("until")"#;

    let found: Vec<_> = chains(source).iter().map(|chain| is_in_schema(chain)).collect();

    assert_eq!(found, [true, false, false]);
}

#[test]
fn every_path_in_the_editors_code_is_in_the_schema() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = [project.join("src"), project.join("../app/src")];
    let files = folders.iter().flat_map(walkdir::WalkDir::new).flatten().filter(|entry| entry.file_type().is_file());
    let mut checked = 0;
    for file in files {
        let source = fs::read_to_string(file.path()).unwrap();
        // A file's own tests name steps of their own, which are no fields.
        let without_tests = source.split("#[cfg(test)]\nmod tests").next().unwrap();
        for chain in chains(without_tests) {
            if chain.iter().any(|step| *step != Step::Computed) {
                assert!(is_in_schema(&chain), "{}: {chain:?}", file.path().display());
                checked += 1;
            }
        }
    }
    assert!(checked > 150, "only {checked} paths were found");
}
