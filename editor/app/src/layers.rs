//! The layers of this crate, and the test that every import points downward.
#![cfg(test)]

use std::path::Path;

/// The crate's modules, from the bottom up. A module may import those on earlier lines, but none on its own line.
const LAYERS: &[&[&str]] = &[
    &["crash", "embedded", "logging", "theme", "wording"],
    &["state"],
    &["actions", "widgets"],
    &["timeline"],
    &["dialogs", "panels", "session"],
    &["editor"],
    &["harness", "window"],
    &["cli"],
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The top-level modules that a source file names. `file` is its path inside `src`.
///
/// A group such as `crate::{a, b}` gives an empty name, which is in no layer and so is refused.
fn imports<'a>(file: &Path, source: &'a str) -> Vec<&'a str> {
    let depth = file.components().count() - usize::from(file.ends_with("mod.rs"));
    let outside_tests = source.split("mod tests {").next().unwrap();
    let by_crate = source.split("crate::").skip(1);
    let by_super = outside_tests.split(&"super::".repeat(depth)).skip(1).collect::<Vec<_>>();
    let first_name = |path: &'a str| path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
    by_crate.chain(by_super).filter_map(first_name).collect()
}

/// Describes each import of a source file that does not point downward.
fn violations(file: &Path, source: &str) -> Vec<String> {
    let module = file.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
    let Some(layer) = layer_of(module) else { return vec![format!("{module} is in no layer")] };
    let is_allowed = |import: &&str| *import == module || layer_of(import).is_some_and(|other| other < layer);
    let refused = imports(file, source).into_iter().filter(|import| !is_allowed(import));
    refused.map(|import| format!("{} imports {import}", file.display())).collect()
}

#[test]
fn every_module_imports_only_lower_layers() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut paths = vec![src.clone()];
    let mut found = Vec::new();
    let mut files_read = 0;

    while let Some(path) = paths.pop() {
        let file = path.strip_prefix(&src).unwrap();
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if file != Path::new("lib.rs") && file != Path::new("layers.rs") {
            found.extend(violations(file, &std::fs::read_to_string(&path).unwrap()));
            files_read += 1;
        }
    }

    assert_eq!(found, [""; 0]);
    assert!(files_read > 50, "only {files_read} files were read");
}

#[test]
fn an_import_that_points_upward_or_sideways_is_reported() {
    let cases = [
        ("state/command.rs", "use crate::panels::Pane;", "state/command.rs imports panels"),
        ("dialogs/names.rs", "fn f() { crate::session::save() }", "dialogs/names.rs imports session"),
        ("state/mod.rs", "use super::dialogs::Dialog;", "state/mod.rs imports dialogs"),
        ("stray.rs", "", "stray is in no layer"),
    ];
    for (file, source, expected) in cases {
        assert_eq!(violations(Path::new(file), source), [expected]);
    }
}
