//! The published schemas follow the types. `UPDATE=1 cargo test -p combowright-project schemas` rewrites them.

use std::fs;
use std::path::Path;

use combowright_project::schema_files;
use serde_json::Value;

#[test]
fn the_published_schemas_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for (path, text) in schema_files() {
        if std::env::var_os("UPDATE").is_some() {
            fs::create_dir_all(root.join("schemas")).unwrap();
            fs::write(root.join(&path), &text).unwrap();
        }
        let published = fs::read_to_string(root.join(&path)).unwrap_or_default().replace("\r\n", "\n");
        assert!(published == text, "{} is stale: run this test with UPDATE=1", path.display());
    }
    assert_eq!(fs::read_dir(root.join("schemas")).unwrap().count(), schema_files().len());
}

#[test]
fn every_field_is_described_and_no_keyword_of_the_editor_is_published() {
    fn check(schema: &Value, at: &str) {
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            // An object with one field is described as a whole, and a constant names its variant.
            let is_whole = schema["required"] == serde_json::json!([key]) && schema["description"].is_string();
            assert!(property["description"].is_string() || is_whole || property["const"].is_string(), "{at}/{key}");
        }
        for (key, child) in schema.as_object().into_iter().flatten() {
            assert!(!key.starts_with("x-"), "{at}/{key}");
            match key.as_str() {
                "default" => {}
                "properties" => {
                    for (key, field) in child.as_object().unwrap().iter() {
                        check(field, &format!("{at}/{key}"));
                    }
                }
                _ => check(child, &format!("{at}/{key}")),
            }
        }
        for child in schema.as_array().into_iter().flatten() {
            check(child, at);
        }
    }
    for (path, text) in schema_files() {
        check(&serde_json::from_str(&text).unwrap(), &path.display().to_string());
    }
}

#[test]
fn the_table_of_problem_codes_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/validation.md");
    let published = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let rows = combowright_project::Code::ALL
        .iter()
        .map(|code| format!("| `{}` | {} | {} |\n", code.word(), code.severity().word(), code.meaning()));
    let text = format!("{}|---|---|---|\n{}", published.split("|---").next().unwrap(), rows.collect::<String>());
    if std::env::var_os("UPDATE").is_some() {
        return fs::write(path, text).unwrap();
    }
    assert!(published == text, "docs/validation.md is stale: run this test with UPDATE=1");
}
