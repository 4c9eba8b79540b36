//! The log file, which tells a bug report what the editor had been doing. The command line writes none.

use std::path::{Path, PathBuf};

use flexi_logger::{Cleanup, Criterion, ErrorChannel, FileSpec, FlexiLoggerError, Logger, LoggerHandle, Naming};

/// A file that has grown past this many bytes is set aside, and a new one is begun.
const MAX_FILE_SIZE: u64 = 1_000_000;
/// How many of the files that were set aside are kept.
const OLD_FILES_KEPT: usize = 1;
/// Libraries, such as the window system's, are heard only when something is wrong.
const LEVELS: &str = "warn, combowright_app=info";

/// The folder of the log files, inside the user's data folder.
pub fn folder(data: &Path) -> PathBuf {
    data.join("logs")
}

/// The file that is being written.
pub fn file(data: &Path) -> PathBuf {
    folder(data).join("combowright_rCURRENT.log")
}

fn logger(data: &Path) -> Result<Logger, FlexiLoggerError> {
    Ok(Logger::try_with_str(LEVELS)?
        .log_to_file(FileSpec::default().directory(folder(data)).basename("combowright"))
        .append()
        .rotate(Criterion::Size(MAX_FILE_SIZE), Naming::Numbers, Cleanup::KeepLogFiles(OLD_FILES_KEPT))
        .cleanup_in_background_thread(false)
        .format(flexi_logger::detailed_format)
        .error_channel(ErrorChannel::DevNull))
}

/// Starts the log for this process. It is written until the handle is dropped.
pub fn start(data: &Path) -> Result<LoggerHandle, FlexiLoggerError> {
    let handle = logger(data)?.start()?;
    log::info!(
        "Combowright {} started on {} {}",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH
    );
    Ok(handle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_keeps_its_latest_lines_and_stays_within_its_bound() {
        let data = tempfile::tempdir().unwrap();
        let (log, _handle) = logger(data.path()).unwrap().build().unwrap();
        let filler = "x".repeat(10_000);

        for line in 0..600 {
            log.log(
                &log::Record::builder().level(log::Level::Error).args(format_args!("{filler} line {line}")).build(),
            );
        }

        let files = folder(data.path()).read_dir().unwrap();
        let sizes: Vec<_> = files.map(|entry| entry.unwrap().metadata().unwrap().len()).collect();
        assert_eq!(sizes.len(), 1 + OLD_FILES_KEPT);
        assert!(sizes.iter().all(|&size| size < MAX_FILE_SIZE + 11_000), "{sizes:?}");
        assert!(std::fs::read_to_string(file(data.path())).unwrap().contains("line 599"));
    }

    #[test]
    fn a_data_folder_that_cannot_be_written_is_an_error_and_not_a_panic() {
        let not_a_folder = tempfile::NamedTempFile::new().unwrap();

        assert!(logger(not_a_folder.path()).unwrap().build().is_err());
    }
}
