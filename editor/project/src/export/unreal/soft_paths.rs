//! An engine path, as people type or paste it, in the form that Unreal's soft references load.

use crate::schema::PathTo;

/// What the engine allows in neither a package's name nor an object's.
const FORBIDDEN: &str = "\\*?\"<>|',&!~@#";

/// Returns `/Package/Path.Object`, or none if the text is not one of Unreal's paths. No path stays empty.
pub(super) fn soft_path(text: &str, to: PathTo) -> Option<String> {
    let path = without_class(text.trim());
    if path.is_empty() || path == "None" {
        return Some(String::new());
    }
    let is_forbidden = |letter: char| letter.is_whitespace() || FORBIDDEN.contains(letter);
    if path.contains(is_forbidden) || path.strip_prefix('/')?.split(['/', '.', ':']).any(str::is_empty) {
        return None;
    }
    let (package, object) = path.split_once('.').unzip();
    let package = package.unwrap_or(path);
    let (_, asset) = package.rsplit_once('/')?;
    // A package of C++ holds many types, and none of them is named for it.
    if package.starts_with("/Script/") {
        return object.map(|_| path.into());
    }
    let object = object.unwrap_or(asset);
    let names_a_blueprint = to == PathTo::Class && object == asset;
    Some(format!("{package}.{object}{}", if names_a_blueprint { "_C" } else { "" }))
}

/// Takes the path out of `Class'path'`, which is what the engine's Copy Reference gives.
fn without_class(text: &str) -> &str {
    let quoted = text.strip_suffix('\'').and_then(|text| text.split_once('\''));
    quoted.map_or(text, |(_, path)| path).trim_matches('"')
}
