//! What crosses the boundary: pointers coming in, and errors going out in place of panics.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use combowright_runtime::Error;

/// How a call ended. More codes may be added.
#[repr(i32)]
#[derive(Clone, Copy, PartialEq)]
pub enum CwStatus {
    Ok = 0,
    /// A null pointer, text that is not UTF-8, or JSON that is not what was asked for.
    InvalidArgument = 1,
    /// The bundle is damaged, or comes from a newer version.
    BadBundle = 2,
    /// The library has nothing of that name.
    UnknownName = 3,
    /// The runtime refuses it: a stamp in the past, a reserved tag, a message out of order.
    Refused = 4,
    /// A save or a message is damaged.
    Damaged = 5,
    /// A save or a message comes from another bundle.
    OtherBundle = 6,
    /// The actor's role cannot do that.
    WrongRole = 7,
    /// One of the actor's own callbacks called it.
    Busy = 8,
    /// A fault in the runtime. Free the actor.
    Panic = 9,
}

pub struct Failure(pub CwStatus, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Unknown { .. } => CwStatus::UnknownName,
            Error::Damaged => CwStatus::Damaged,
            Error::OtherBundle => CwStatus::OtherBundle,
            _ => CwStatus::Refused,
        };
        Self(status, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn cw_last_error() -> *const c_char {
    LAST_ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub fn guarded(call: impl FnOnce() -> Outcome) -> CwStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure(CwStatus::Panic, message.unwrap_or("the runtime panicked").into()))
    });
    outcome.err().map_or(CwStatus::Ok, |Failure(status, message)| {
        _ = LAST_ERROR.try_with(|error| error.replace(c_text(&message)));
        status
    })
}

pub fn invalid(cause: impl ToString) -> Failure {
    Failure(CwStatus::InvalidArgument, cause.to_string())
}

pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

pub unsafe fn borrowed<'a, T>(pointer: *const T) -> Outcome<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| invalid("a pointer is null"))
}

pub unsafe fn text<'a>(pointer: *const c_char) -> Outcome<&'a str> {
    unsafe { borrowed(pointer).map(|_| CStr::from_ptr(pointer)) }?.to_str().map_err(invalid)
}

pub unsafe fn json<T: serde::de::DeserializeOwned>(pointer: *const c_char) -> Outcome<T> {
    serde_json::from_str(unsafe { text(pointer) }?).map_err(invalid)
}

pub unsafe fn bytes<'a>(pointer: *const u8, length: usize) -> Outcome<&'a [u8]> {
    if pointer.is_null() {
        Err(invalid("a pointer is null"))
    } else {
        Ok(unsafe { std::slice::from_raw_parts(pointer, length) })
    }
}

/// The value is made only once there is somewhere to put it.
pub unsafe fn give<T>(out: *mut T, value: impl FnOnce() -> Outcome<T>) -> Outcome {
    if out.is_null() { Err(invalid("a pointer is null")) } else { value().map(|value| unsafe { out.write(value) }) }
}

pub unsafe fn free<T>(pointer: *mut T) {
    if !pointer.is_null() {
        drop(unsafe { Box::from_raw(pointer) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_with_its_message() {
        assert!(guarded(|| panic!("out of {}", "range")) == CwStatus::Panic);
        assert_eq!(unsafe { CStr::from_ptr(cw_last_error()) }, c"out of range");
    }
}
