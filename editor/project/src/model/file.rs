//! A glTF or GLB file, parsed one object at a time, so that a fault in one object leaves the others readable.

use std::path::{Path, PathBuf};

use gltf::json::validation::Checked;
use gltf::json::{Accessor, buffer};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Why a part of a file cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum ReadError {
    #[error("it is damaged")]
    Damaged,
    /// With the name of the extension.
    #[error("it is compressed with {0}")]
    Compressed(String),
    /// With the sentence that names the file and the cause.
    #[error("{0}")]
    MissingFile(String),
}

/// A file's JSON and the data that it refers to.
pub(super) struct GltfFile {
    pub json: Value,
    pub accessors: Vec<Option<Accessor>>,
    pub views: Vec<Option<buffer::View>>,
    pub buffers: Vec<Result<Vec<u8>, ReadError>>,
    /// The files beside it that were asked for.
    pub companions: Vec<PathBuf>,
    path: PathBuf,
}

pub(super) fn valid<T: Copy>(checked: &Checked<T>) -> Option<T> {
    if let Checked::Valid(value) = checked { Some(*value) } else { None }
}

/// The items of a JSON array, or none for anything else.
pub(super) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// A JSON number as an index.
pub(super) fn index(number: &Value) -> Option<usize> {
    usize::try_from(number.as_u64()?).ok()
}

/// One object as the library's type for it.
pub(super) fn parse<T: DeserializeOwned>(object: &Value) -> Option<T> {
    T::deserialize(object).ok()
}

/// Removes all `extras`. They may hold anything, and the library's types take only an object.
fn drop_extras(value: &mut Value) {
    match value {
        Value::Object(object) => {
            object.shift_remove("extras");
            for field in object.values_mut() {
                drop_extras(field);
            }
        }
        Value::Array(items) => {
            for item in items {
                drop_extras(item);
            }
        }
        _ => {}
    }
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    if !path.is_file() {
        return Err("there is no such file".into());
    }
    std::fs::read(path).map_err(|error| error.to_string())
}

/// A file's JSON, and the binary chunk of a GLB.
fn unpack(bytes: &[u8]) -> Result<(Value, Option<Vec<u8>>), String> {
    let unreadable = |cause: &dyn std::fmt::Display| format!("it is not a readable glTF or GLB file ({cause})");
    let parse_json = |text: &[u8]| {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        // Some exporters pad the JSON chunk with zeros, and not with spaces.
        let end = text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        serde_json::from_slice::<Value>(&text[..end]).map_err(|error| unreadable(&error))
    };
    if super::is_lfs_pointer(bytes) {
        return Err(super::LFS_POINTER.into());
    }
    if !bytes.starts_with(b"glTF") {
        return Ok((parse_json(bytes)?, None));
    }
    // The library takes the header's own size from this length without looking.
    let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length));
    if length.is_none_or(|length| length < 12) {
        return Err("its header is damaged".into());
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| unreadable(&error))?;
    Ok((parse_json(&glb.json)?, glb.bin.map(Into::into)))
}

impl GltfFile {
    pub fn open(path: &Path) -> Result<Self, String> {
        let (mut json, mut binary_chunk) = unpack(&read_bytes(path)?)?;
        match json["asset"]["version"].as_str() {
            None => return Err("it is not a readable glTF or GLB file (it has no asset version)".into()),
            Some(version) if !version.starts_with('2') => {
                return Err(format!("it is glTF {version}; export it as glTF 2.0"));
            }
            Some(_) => {}
        }
        drop_extras(&mut json);
        let mut file = Self {
            json: Value::Null,
            accessors: items(&json["accessors"]).iter().map(parse).collect(),
            views: items(&json["bufferViews"]).iter().map(parse).collect(),
            buffers: Vec::new(),
            companions: Vec::new(),
            path: path.into(),
        };
        for (number, buffer) in items(&json["buffers"]).iter().enumerate() {
            let data = match buffer["uri"].as_str() {
                Some(uri) => file.fetch(uri),
                // Only the first buffer can be the binary chunk.
                None => binary_chunk.take_if(|_| number == 0).ok_or(ReadError::Damaged),
            };
            file.buffers.push(data);
        }
        file.json = json;
        Ok(file)
    }

    /// The bytes that a URI holds, or those of the file that it names.
    pub fn fetch(&mut self, uri: &str) -> Result<Vec<u8>, ReadError> {
        if let Ok(url) = data_url::DataUrl::process(uri) {
            return url.decode_to_vec().map(|(bytes, _)| bytes).map_err(|_| ReadError::Damaged);
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let path = self.companions.push_mut(crate::storage::locate(self.path.parent().unwrap_or(&self.path), &name));
        read_bytes(path).map_err(|cause| ReadError::MissingFile(format!("it needs {name}, and {cause}")))
    }

    /// The objects of one of the file's top-level arrays.
    pub fn all(&self, array: &str) -> &[Value] {
        items(&self.json[array])
    }
}

/// The extension with which an object's data is compressed, if any.
pub(super) fn compression(object: &Value) -> Option<ReadError> {
    let name = object["extensions"].as_object()?.keys().find(|name| name.ends_with("_compression"))?;
    Some(ReadError::Compressed(name.clone()))
}
