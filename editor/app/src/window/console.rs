//! The console that Windows opens for a program that is not started from a terminal.

/// Closes a console that was opened for this process alone. Says whether anyone can still read its error messages.
#[cfg(windows)]
#[allow(unsafe_code, reason = "the standard library has no call for this")]
pub fn close_if_own() -> bool {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

    let mut first_process = 0;
    // SAFETY: the list has room for the one id that is asked for.
    let process_count = unsafe { GetConsoleProcessList(&raw mut first_process, 1) };
    if process_count == 1 && std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        // SAFETY: it takes nothing, and the standard library drops what is printed to a console that is gone.
        unsafe { FreeConsole() };
        return false;
    }
    !std::io::stderr().as_raw_handle().is_null()
}

#[cfg(not(windows))]
pub fn close_if_own() -> bool {
    true
}
