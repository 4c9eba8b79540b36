//! What crosses the boundary: pointers coming in, and errors going out in place of panics.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use combowright_runtime::{Error, Id, Kind, Library};
use serde::de::value::{Error as WordError, StrDeserializer};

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
    /// One of the actor's own callbacks called it. They may only read the actor.
    Busy = 8,
    /// A fault in the runtime. Free the actor.
    Panic = 9,
}

/// Why a call failed: the code that it returns, and the message for `cw_last_error`.
///
/// It is boxed so that a result fits in a register.
pub struct CallError(Box<(CwStatus, String)>);

impl CallError {
    #[cold]
    pub fn new(status: CwStatus, message: String) -> Self {
        Self(Box::new((status, message)))
    }
}

pub type CallResult<T = ()> = Result<T, CallError>;

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Unknown { .. } => CwStatus::UnknownName,
            Error::Damaged => CwStatus::Damaged,
            Error::OtherBundle => CwStatus::OtherBundle,
            _ => CwStatus::Refused,
        };
        Self::new(status, error.to_string())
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

/// Runs the body of a call, and turns its error or its panic into a status and the thread's last error.
#[inline]
pub fn catch_errors(call: impl FnOnce() -> CallResult) -> CwStatus {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => CwStatus::Ok,
        Ok(Err(error)) => report(error),
        Err(panic) => report_panic(panic),
    }
}

#[cold]
fn report_panic(panic: Box<dyn Any + Send>) -> CwStatus {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    report(CallError::new(CwStatus::Panic, message.unwrap_or("the runtime panicked").into()))
}

#[cold]
fn report(error: CallError) -> CwStatus {
    let (status, message) = *error.0;
    // This fails only while the thread is ending, when nobody can read the message.
    _ = LAST_ERROR.try_with(|error| error.replace(c_string(&message)));
    status
}

pub fn unknown_name(what: &str, name: &str) -> CallError {
    CallError::new(CwStatus::UnknownName, format!("it has no {what} \"{name}\""))
}

pub fn refused(cause: impl ToString) -> CallError {
    CallError::new(CwStatus::Refused, cause.to_string())
}

pub fn wrong_role() -> CallError {
    CallError::new(CwStatus::WrongRole, "the actor's role cannot do that".into())
}

pub fn invalid_argument(cause: impl ToString) -> CallError {
    CallError::new(CwStatus::InvalidArgument, cause.to_string())
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

#[inline]
pub fn check_not_null<T>(pointer: *const T) -> CallResult {
    if pointer.is_null() { Err(invalid_argument("a pointer is null")) } else { Ok(()) }
}

pub unsafe fn read_ref<'a, T>(pointer: *const T) -> CallResult<&'a T> {
    check_not_null(pointer)?;
    Ok(unsafe { &*pointer })
}

pub unsafe fn read_str<'a>(pointer: *const c_char) -> CallResult<&'a str> {
    check_not_null(pointer)?;
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(invalid_argument)
}

/// Reads a text that may be null or empty.
pub unsafe fn read_optional_str<'a>(pointer: *const c_char) -> CallResult<Option<&'a str>> {
    if pointer.is_null() {
        return Ok(None);
    }
    Ok(Some(unsafe { read_str(pointer) }?).filter(|text| !text.is_empty()))
}

/// Reads one of the runtime's words, such as "forward".
pub unsafe fn read_word<T: serde::de::DeserializeOwned>(pointer: *const c_char) -> CallResult<T> {
    T::deserialize(StrDeserializer::<WordError>::new(unsafe { read_str(pointer) }?)).map_err(invalid_argument)
}

/// Reads a name that the library must have.
pub unsafe fn read_id<K: Kind>(library: &Library, pointer: *const c_char) -> CallResult<Id<K>> {
    let name = unsafe { read_str(pointer) }?;
    library.id(name).ok_or_else(|| unknown_name(K::WORD, name))
}

/// The name of an id, or "" for none. It lasts as long as the library.
pub fn name_of<K: Kind>(library: &Library, id: impl Into<Option<Id<K>>>) -> *const c_char {
    id.into().map_or(c"", |id| library.c_name(id)).as_ptr()
}

pub unsafe fn read_json<T: serde::de::DeserializeOwned>(pointer: *const c_char) -> CallResult<T> {
    serde_json::from_str(unsafe { read_str(pointer) }?).map_err(invalid_argument)
}

pub unsafe fn read_bytes<'a>(pointer: *const u8, length: usize) -> CallResult<&'a [u8]> {
    check_not_null(pointer)?;
    Ok(unsafe { std::slice::from_raw_parts(pointer, length) })
}

/// Writes a result to an out parameter. The value is made only once there is somewhere to put it.
#[inline]
pub unsafe fn write_out<T>(out: *mut T, make_value: impl FnOnce() -> CallResult<T>) -> CallResult {
    check_not_null(out)?;
    let value = make_value()?;
    unsafe { out.write(value) };
    Ok(())
}

/// The three parameters through which a list is given.
pub struct ListOut<T> {
    pub out: *mut T,
    pub capacity: usize,
    pub count: *mut usize,
}

impl<T> ListOut<T> {
    /// Writes the items that fit, and how many there are in all.
    pub unsafe fn write(self, items: impl IntoIterator<Item = T>) -> CallResult {
        check_not_null(self.count)?;
        if self.capacity > 0 {
            check_not_null(self.out)?;
        }
        let mut count = 0;
        for item in items {
            if count < self.capacity {
                unsafe { self.out.add(count).write(item) };
            }
            count += 1;
        }
        unsafe { self.count.write(count) };
        Ok(())
    }
}

/// Writes a value as JSON text. A struct's keys keep their order, whichever features `serde_json` has.
pub fn to_json(value: &impl serde::Serialize) -> CallResult<String> {
    serde_json::to_string(value).map_err(|error| CallError::new(CwStatus::Panic, error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_with_its_message() {
        assert!(catch_errors(|| panic!("out of {}", "range")) == CwStatus::Panic);
        assert_eq!(unsafe { CStr::from_ptr(cw_last_error()) }, c"out of range");
    }
}
