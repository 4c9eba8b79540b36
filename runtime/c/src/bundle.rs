//! The bundle's assets, with their engine paths and custom data, as values that the game walks without parsing JSON.

use std::ffi::{CStr, CString, c_char};
use std::ptr;

use serde_json::Value;

use crate::boundary::c_string;
use crate::library::CwLibrary;

/// One value in a bundle. It lasts until the library is freed. Every function takes a null one as a value that is not
/// there, so calls can be chained.
pub struct CwValue(Content);

enum Content {
    Null,
    Bool(bool),
    Number(f64),
    Text(CString),
    List(Vec<CwValue>),
    /// In the order of the keys.
    Object(Vec<(CString, CwValue)>),
}

/// What a value is.
#[repr(i32)]
pub enum CwValueKind {
    /// It is not there, or is JSON's null.
    None = 0,
    Bool = 1,
    Number = 2,
    Text = 3,
    List = 4,
    Object = 5,
}

impl CwValue {
    fn of(value: &Value) -> Self {
        Self(match value {
            Value::Null => Content::Null,
            Value::Bool(is_so) => Content::Bool(*is_so),
            Value::Number(number) => Content::Number(number.as_f64().unwrap_or_default()),
            Value::String(text) => Content::Text(c_string(text)),
            Value::Array(items) => Content::List(items.iter().map(Self::of).collect()),
            Value::Object(members) => {
                let mut members: Vec<_> = members.iter().map(|(key, value)| (c_string(key), Self::of(value))).collect();
                members.sort_by(|(one, _), (other, _)| one.cmp(other));
                Content::Object(members)
            }
        })
    }
}

unsafe fn content_of<'a>(value: *const CwValue) -> &'a Content {
    unsafe { value.as_ref() }.map_or(&Content::Null, |value| &value.0)
}

/// The whole bundle, as its schema describes it, with every default filled in. Times are in seconds. A montage's engine
/// path is under "abilities", the ability's id, "montage" and "path". Only the first call on a library allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_bundle(library: *const CwLibrary) -> *const CwValue {
    let Some(CwLibrary { library, values }) = (unsafe { library.as_ref() }) else { return ptr::null() };
    values.get_or_init(|| CwValue::of(&serde_json::to_value(library.bundle()).unwrap_or_default()))
}

/// What it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_value_kind(value: *const CwValue) -> CwValueKind {
    match unsafe { content_of(value) } {
        Content::Null => CwValueKind::None,
        Content::Bool(_) => CwValueKind::Bool,
        Content::Number(_) => CwValueKind::Number,
        Content::Text(_) => CwValueKind::Text,
        Content::List(_) => CwValueKind::List,
        Content::Object(_) => CwValueKind::Object,
    }
}

/// An object's member, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_value_get(value: *const CwValue, key: *const c_char) -> *const CwValue {
    let Content::Object(members) = (unsafe { content_of(value) }) else { return ptr::null() };
    if key.is_null() {
        return ptr::null();
    }
    let key = unsafe { CStr::from_ptr(key) };
    let found = members.binary_search_by(|(other, _)| other.as_c_str().cmp(key));
    found.map_or(ptr::null(), |index| &raw const members[index].1)
}

/// How many items a list has, or how many members an object has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_value_count(value: *const CwValue) -> usize {
    match unsafe { content_of(value) } {
        Content::List(items) => items.len(),
        Content::Object(members) => members.len(),
        _ => 0,
    }
}

/// A list's item or an object's member at this place, or null. Members are in the order of their keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_value_at(value: *const CwValue, index: usize) -> *const CwValue {
    let found = match unsafe { content_of(value) } {
        Content::List(items) => items.get(index),
        Content::Object(members) => members.get(index).map(|(_, member)| member),
        _ => None,
    };
    found.map_or(ptr::null(), ptr::from_ref)
}

/// The key of an object's member at this place, or "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_value_key(value: *const CwValue, index: usize) -> *const c_char {
    let Content::Object(members) = (unsafe { content_of(value) }) else { return c"".as_ptr() };
    members.get(index).map_or(c"".as_ptr(), |(key, _)| key.as_ptr())
}

/// A text, or "" for any other value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_value_text(value: *const CwValue) -> *const c_char {
    if let Content::Text(text) = unsafe { content_of(value) } { text.as_ptr() } else { c"".as_ptr() }
}

/// A number, true as 1, or 0 for any other value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_value_number(value: *const CwValue) -> f64 {
    match unsafe { content_of(value) } {
        Content::Number(number) => *number,
        Content::Bool(is_so) => f64::from(*is_so),
        _ => 0.0,
    }
}
