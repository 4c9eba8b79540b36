//! The animations in the text scenes and resources of Godot 3 and 4.

mod text;

use std::collections::BTreeMap;
use std::path::Path;

use combowright_runtime::Time;

use self::text::{Block, Value};
use super::game_folder::path_below;
use super::{Animation, AnimationKind, DETAIL_SEPARATOR, Notify, ReadError, search, time};

/// A file with animations is read whole, up to this size.
const LARGEST_FILE: u64 = 256 << 20;

const HEADERS: [&str; 2] = ["[sub_resource type=\"Animation\"", "[gd_resource type=\"Animation\""];

pub(super) fn read(path: &Path) -> Result<Vec<Animation>, ReadError> {
    // A scene's resources all come before its first node.
    if !search::contains(search::open(path)?, &HEADERS, &["\n[node name="])? {
        return Err(ReadError::NoAnimation);
    }
    if path.metadata()?.len() > LARGEST_FILE {
        return Err(ReadError::Other("it is larger than the limit of 256 MiB".into()));
    }
    let bytes = std::fs::read(path)?;
    let text = crate::storage::text::decode(&bytes).map_err(|cause| ReadError::Other(cause.to_string()))?;
    let mut file = ResourceFile { path, is_animation: false, animations: Vec::new(), names: BTreeMap::new() };
    text::for_each_block(&text, |block| file.add(&block))?;
    let engine_path = engine_path(path).unwrap_or_default();
    let named = |(id, animation): (Option<String>, Animation)| {
        let name = id.and_then(|id| file.names.get(&id).cloned()).unwrap_or(animation.name);
        Animation { id: name.clone(), name, engine_path: engine_path.clone(), ..animation }
    };
    Ok(file.animations.into_iter().map(named).collect())
}

/// As in `res://player/player.tscn`.
fn engine_path(path: &Path) -> Option<String> {
    Some(format!("res://{}", path_below(&super::game_folder(path)?, &crate::storage::resolved(path))?))
}

/// What has been read of a file so far.
struct ResourceFile<'a> {
    path: &'a Path,
    /// Whether the file's own resource is an animation.
    is_animation: bool,
    /// Each with its id, if it is a sub-resource.
    animations: Vec<(Option<String>, Animation)>,
    /// The names under which players and libraries list sub-resources, by id.
    names: BTreeMap<String, String>,
}

impl ResourceFile<'_> {
    fn add(&mut self, block: &Block<'_>) -> Result<(), ReadError> {
        let has_animation_type = block.attribute("type") == Some("Animation");
        match block.tag {
            "gd_resource" => self.is_animation = has_animation_type,
            "resource" if self.is_animation => self.animations.push((None, animation(self.path, block)?)),
            "sub_resource" if has_animation_type => {
                self.animations.push((block.attribute("id").map(String::from), animation(self.path, block)?));
            }
            _ => self.add_names(block)?,
        }
        Ok(())
    }

    fn add_names(&mut self, block: &Block<'_>) -> Result<(), ReadError> {
        let may_be_library = block.tag == "resource" || block.attribute("type") == Some("AnimationLibrary");
        for &(key, written) in &block.pairs {
            if let Some(name) = key.strip_prefix("anims/") {
                self.add_name(name, &text::value(written)?);
            } else if key == "_data" && may_be_library {
                for (name, resource) in text::value(written)?.entries() {
                    self.add_name(name.text().unwrap_or_default(), resource);
                }
            }
        }
        Ok(())
    }

    fn add_name(&mut self, name: &str, resource: &Value<'_>) {
        // An external resource may have the same id as one in this file.
        if let Value::SubResource(id) = resource {
            self.names.entry(id.clone()).or_insert_with(|| name.into());
        }
    }
}

fn animation(path: &Path, block: &Block<'_>) -> Result<Animation, ReadError> {
    let pairs: BTreeMap<_, _> = block.pairs.iter().copied().collect();
    let value = |key: &str| pairs.get(key).map(|written| text::value(written)).transpose();
    let text_at = |key: &str| Ok::<_, ReadError>(value(key)?.and_then(|value| value.text().map(String::from)));
    let name = text_at("resource_name")?.filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
    let length = value("length")?.map_or(Ok(1.0), |length| length.number())?;
    let mut animation = Animation::new(path, &name, AnimationKind::Clip, time(length)?);
    animation.frame_rate = value("step")?.and_then(|step| step.number().ok()).map(|step| step.recip().round());
    for track in pairs.keys().filter_map(|key| key.strip_suffix("/type")).filter(|key| key.starts_with("tracks/")) {
        let field = |name: &str| format!("{track}/{name}");
        if text_at(&field("enabled"))?.as_deref() == Some("false") {
            continue;
        }
        let target = text_at(&field("path"))?.unwrap_or_default();
        let notifies = match (text_at(&field("type"))?.as_deref(), Switch::of(&target)) {
            (Some("method"), _) => calls(&keys(&value(&field("keys"))?)?),
            (Some("value"), Some(switch)) => switch.windows(&keys(&value(&field("keys"))?)?, animation.length),
            _ => continue,
        };
        for notify in notifies {
            // An area may be switched by two of its properties at once.
            if notify.duration == Time::ZERO || !animation.notifies.contains(&notify) {
                animation.add_notify(notify)?;
            }
        }
    }
    Ok(animation)
}

/// A track's keys, in time order.
fn keys<'a>(track: &'a Option<Value<'a>>) -> Result<Vec<(Time, &'a Value<'a>)>, ReadError> {
    let list = |name: &str| track.as_ref().and_then(|track| track.get(name)).map_or(&[][..], Value::items);
    let key = |(at, value): (&Value<'_>, &'a Value<'a>)| Ok((time(at.number()?)?, value));
    let mut keys = list("times").iter().zip(list("values")).map(key).collect::<Result<Vec<_>, ReadError>>()?;
    keys.sort_by_key(|&(at, _)| at);
    Ok(keys)
}

/// A notify for each key of a method track. Its detail is the arguments that are plain values.
fn calls(keys: &[(Time, &Value<'_>)]) -> Vec<Notify> {
    let call = |&(at, key): &(Time, &Value<'_>)| {
        let arguments = key.get("args").map_or(&[][..], Value::items).iter().filter_map(Value::text);
        let arguments: Vec<_> = arguments.filter(|text| !text.is_empty() && *text != "null").collect();
        Some(Notify::instant(key.get("method")?.text()?, at, arguments.join(DETAIL_SEPARATOR)))
    };
    keys.iter().filter_map(call).collect()
}

/// A value track that can switch a hitbox on and off.
struct Switch<'a> {
    node: &'a str,
    /// Whether it sets a shape's `disabled`, and not whether an area is monitoring.
    is_of_shape: bool,
}

impl<'a> Switch<'a> {
    fn of(target: &'a str) -> Option<Self> {
        match target.rsplit_once(':')? {
            (node, "disabled") => Some(Self { node, is_of_shape: true }),
            (node, "monitoring" | "monitorable") => Some(Self { node, is_of_shape: false }),
            _ => None,
        }
    }

    /// A notify for each time that it is on.
    fn windows(&self, keys: &[(Time, &Value<'_>)], length: Time) -> Vec<Notify> {
        let is_on = |value: &Value<'_>| matches!(value.text(), Some("true" | "1")) != self.is_of_shape;
        // Many clips set an area's state once, which switches nothing.
        if !self.is_of_shape && keys.iter().all(|(_, value)| is_on(value)) {
            return Vec::new();
        }
        let mut spans = Vec::new();
        let mut on_since = None;
        for &(at, value) in keys {
            if is_on(value) {
                on_since = on_since.or(Some(at));
            } else if let Some(start) = on_since.take() {
                spans.push(start..at);
            }
        }
        if let Some(start) = on_since {
            spans.push(start..length);
        }
        let notify = |span: std::ops::Range<Time>| Notify {
            duration: span.end - span.start,
            ..Notify::instant(self.node, span.start, String::new())
        };
        spans.into_iter().filter(|span| !span.is_empty()).map(notify).collect()
    }
}
