//! A package that holds an animation, with its tables. Telling one from any other asset takes no memory.

use std::path::Path;

use super::archive::{Archive, Result};
use super::summary::{Export, Import, NameRef, ObjectRef, Summary, Table};
use super::version::Version;
use crate::engines::{ReadError, Redirection, search};

/// An animation's tables have hundreds of rows. One with more than this is refused.
const MOST_ROWS: u64 = 200_000;

/// In bytes. Unreal allows a name 1,024 characters.
const LONGEST_NAME: usize = 3 * 1024;

/// The property that holds a montage's slots.
pub(super) const SLOTS: &str = "SlotAnimTracks";

/// The classes of asset that are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AssetClass {
    Montage,
    Sequence,
    Composite,
    Redirector,
    /// Any other class. It is a game's own kind of montage if the asset has slots.
    PossibleMontage,
}

impl AssetClass {
    const LONGEST_NAME: usize = "ObjectRedirector".len();

    fn named(name: &[u8]) -> Option<Self> {
        match name {
            b"AnimMontage" => Some(Self::Montage),
            b"AnimSequence" => Some(Self::Sequence),
            b"AnimComposite" => Some(Self::Composite),
            b"ObjectRedirector" => Some(Self::Redirector),
            _ => None,
        }
    }
}

/// The rows of a table that have the name of one of those classes.
#[derive(Default)]
struct ClassRows(Vec<(u64, AssetClass)>);

impl ClassRows {
    const MOST_KEPT: usize = 32;

    fn add(&mut self, row: u64, class: AssetClass) {
        if self.0.len() < Self::MOST_KEPT {
            self.0.push((row, class));
        }
    }

    fn class_at(&self, row: u64) -> Option<AssetClass> {
        self.0.iter().find(|(known, _)| *known == row).map(|&(_, class)| class)
    }
}

/// What a package's names tell of it.
#[derive(Default)]
struct Clues {
    classes: ClassRows,
    /// Whether it names a property that only montages have, as one of a game's own subclass does too.
    has_slots: bool,
}

fn clues(archive: &mut Archive, summary: &Summary) -> Result<Clues> {
    let mut clues = Clues::default();
    let mut buffer = [0; AssetClass::LONGEST_NAME + 1];
    archive.seek(summary.names.offset)?;
    for row in 0..summary.names.count {
        let (size, _) = archive.string_size()?;
        if let Some(bytes) = buffer.get_mut(..size as usize) {
            archive.fill(bytes)?;
            let name = bytes.strip_suffix(b"\0").unwrap_or_default();
            clues.has_slots |= name == SLOTS.as_bytes();
            if let Some(class) = AssetClass::named(name) {
                clues.classes.add(row, class);
            }
        } else {
            archive.skip(size)?;
        }
        summary.finish_name(archive)?;
    }
    Ok(clues)
}

fn class_imports(archive: &mut Archive, summary: &Summary, names: &ClassRows) -> Result<ClassRows> {
    let mut rows = ClassRows::default();
    if names.0.is_empty() {
        return Ok(rows);
    }
    archive.seek(summary.imports.offset)?;
    for row in 0..summary.imports.count {
        let name = summary.read_import(archive)?.name;
        if name.number == 0
            && let Some(class) = names.class_at(name.index as u64)
        {
            rows.add(row, class);
        }
    }
    Ok(rows)
}

/// The package's asset, if it can be of one of those classes. Most packages are told by their names alone.
fn find_asset(archive: &mut Archive, summary: &Summary) -> Result<Option<(Export, AssetClass)>> {
    let clues = clues(archive, summary)?;
    let imports = class_imports(archive, summary, &clues.classes)?;
    if imports.0.is_empty() && !clues.has_slots {
        return Ok(None);
    }
    let mut redirector = None;
    let mut subclass = None;
    archive.seek(summary.exports.offset)?;
    for _ in 0..summary.exports.count {
        let export = summary.read_export(archive)?;
        if export.outer != ObjectRef::NONE {
            continue;
        }
        match export.class.import().and_then(|row| imports.class_at(row as u64)) {
            // A renamed asset may have a redirector beside it.
            Some(AssetClass::Redirector) => redirector = Some((export, AssetClass::Redirector)),
            Some(class) => return Ok(Some((export, class))),
            None if clues.has_slots && export.is_public => subclass = Some((export, AssetClass::PossibleMontage)),
            None => {}
        }
    }
    Ok(subclass.or(redirector))
}

fn rows<T>(archive: &mut Archive, table: Table, mut read: impl FnMut(&mut Archive) -> Result<T>) -> Result<Vec<T>> {
    if table.count > MOST_ROWS {
        return Err(ReadError::damaged(format!("a table has more than {MOST_ROWS} rows")));
    }
    archive.seek(table.offset)?;
    (0..table.count).map(|_| read(archive)).collect()
}

/// The tables of a package, by which its data names things.
pub(super) struct Package {
    pub version: Version,
    pub package_name: String,
    pub asset: Export,
    pub class: AssetClass,
    names: Vec<String>,
    imports: Vec<Import>,
    exports: Vec<Export>,
}

impl Package {
    /// Opens an animation or a redirector.
    pub fn open(path: &Path) -> Result<(Self, Archive)> {
        let mut archive = Archive::new(search::open(path)?)?;
        let summary = Summary::read(&mut archive)?;
        let (asset, class) = find_asset(&mut archive, &summary)?.ok_or(ReadError::NoAnimation)?;
        let names = rows(&mut archive, summary.names, |archive| {
            let name = archive.string()?;
            if name.len() > LONGEST_NAME {
                return Err(ReadError::damaged("a name is too long"));
            }
            summary.finish_name(archive)?;
            Ok(name)
        })?;
        let imports = rows(&mut archive, summary.imports, |archive| summary.read_import(archive))?;
        let exports = rows(&mut archive, summary.exports, |archive| summary.read_export(archive))?;
        let Summary { version, package_name, .. } = summary;
        Ok((Self { version, package_name, asset, class, names, imports, exports }, archive))
    }

    /// A name without its number.
    pub fn plain_name(&self, name: NameRef) -> Result<&str> {
        let row = usize::try_from(name.index).ok().and_then(|row| self.names.get(row));
        row.map(String::as_str).ok_or_else(|| ReadError::damaged("a name is not in its table"))
    }

    pub fn name(&self, name: NameRef) -> Result<String> {
        let plain = self.plain_name(name)?;
        Ok(if name.number > 0 { format!("{plain}_{}", name.number - 1) } else { plain.into() })
    }

    pub fn export(&self, object: ObjectRef) -> Option<Export> {
        self.exports.get(object.export()?).copied()
    }

    fn import(&self, object: ObjectRef) -> Option<&Import> {
        self.imports.get(object.import()?)
    }

    pub fn class_name(&self, export: Export) -> Option<String> {
        self.name(self.import(export.class)?.name).ok()
    }

    /// The package that an imported asset is in, as in `/Game/Animations/Slash`.
    pub fn package_of(&self, asset: ObjectRef) -> Option<String> {
        self.name(self.import(self.import(asset)?.outer)?.name).ok()
    }

    /// Where a redirector leads. It imports nothing else of the game's.
    pub fn redirection(&self) -> Redirection {
        let packages = self.imports.iter().filter(|import| import.outer == ObjectRef::NONE);
        let mut package_names = packages.filter_map(|import| self.name(import.name).ok());
        let target = package_names.find(|name| !name.starts_with("/Script/"));
        let is_animation_class = |name: &String| {
            matches!(
                AssetClass::named(name.as_bytes()),
                Some(AssetClass::Montage | AssetClass::Sequence | AssetClass::Composite)
            )
        };
        Redirection { may_be_animation: target.is_none() || self.names.iter().any(is_animation_class), target }
    }
}
