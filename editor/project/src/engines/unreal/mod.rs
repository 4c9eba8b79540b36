//! Unreal's uncooked montages, sequences and composites, from 4.0 to 5.8.

mod archive;
mod content;
mod detail;
mod package;
mod properties;
mod segments;
mod summary;
mod version;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use combowright_runtime::Time;

use self::archive::Result;
use self::content::Mount;
use self::package::{AssetClass, Package, SLOTS};
use self::properties::{Properties, PropertyReader};
use self::segments::Segment;
use self::summary::ObjectRef;
use super::{Animation, AnimationKind, Notify, ReadError, Redirection, Section, time};

/// A montage may play a composite, which plays a sequence, and each may be behind a redirector.
const DEEPEST: usize = 8;

pub(super) fn read(path: &Path) -> Result<Vec<Animation>> {
    Ok(vec![AssetReader::default().read(path, 0)?])
}

/// Reads one asset, and each that it plays once.
#[derive(Default)]
struct AssetReader {
    played: BTreeMap<PathBuf, Result<Rc<Animation>>>,
}

impl AssetReader {
    fn read(&mut self, path: &Path, depth: usize) -> Result<Animation> {
        let (package, archive) = Package::open(path)?;
        if package.class == AssetClass::Redirector {
            return Err(ReadError::Redirector(package.redirection()));
        }
        let reader = PropertyReader::new(&package, archive);
        let asset = match reader.object(package.asset) {
            Ok(asset) if asset.has(SLOTS) => asset,
            _ if package.class == AssetClass::PossibleMontage => return Err(ReadError::NoAnimation),
            asset => asset?,
        };
        let mut animation = own_timings(path, &package, &reader, &asset)?;
        let whole_path = crate::storage::resolved(path);
        let mount = Mount::of(&whole_path, &package.package_name);
        let saved_as = Some(package.package_name.clone()).filter(|name| name.starts_with('/'));
        if let Some(package_name) = mount.as_ref().and_then(|mount| mount.package_name(&whole_path)).or(saved_as) {
            animation.engine_path = format!("{package_name}.{}", animation.name);
        }
        self.inherit(&mut animation, &segments::segments(&package, &asset)?, mount.as_ref(), depth)?;
        if depth == 0 {
            animation.depends_on = self.played.keys().cloned().collect();
        }
        Ok(animation)
    }

    fn inherit(
        &mut self,
        montage: &mut Animation,
        segments: &[Segment],
        mount: Option<&Mount>,
        depth: usize,
    ) -> Result<()> {
        const MOST_SLOTS: usize = 8;
        let mut sequences = BTreeMap::new();
        let mut fired = 0;
        let mut first_slots = BTreeMap::new();
        let mut remarks = BTreeSet::new();
        let mut unread = BTreeMap::<_, BTreeSet<_>>::new();
        for segment in segments {
            let name = &segment.sequence;
            let sequence = match sequences.entry(name).or_insert_with(|| self.sequence(mount, name, depth + 1)) {
                Ok(sequence) => sequence,
                Err(cause) => {
                    unread.entry(cause.to_string()).or_default().insert(name.as_str());
                    continue;
                }
            };
            montage.frame_rate = montage.frame_rate.or(sequence.frame_rate);
            remarks.extend(sequence.remarks.iter().take(8).cloned());
            let notifies = segment.notifies(sequence, montage.length)?;
            fired += notifies.len();
            if fired > MOST_SLOTS * super::MOST_NOTIFIES {
                return Err(ReadError::too_many_notifies());
            }
            for notify in notifies {
                // A montage often plays one sequence in two slots, such as the upper body and the whole.
                if *first_slots.entry(notify.clone()).or_insert(segment.slot) == segment.slot {
                    montage.add_notify(notify)?;
                }
            }
        }
        for (cause, names) in unread {
            let first = names.first().unwrap_or(&"");
            let others =
                if names.len() > 1 { format!(" (and {} more like it)", names.len() - 1) } else { String::new() };
            remarks.insert(format!("any notifies of {first} are missing, since {cause}{others}"));
        }
        montage.remarks.extend(remarks);
        Ok(())
    }

    /// The animation in a package that another one names.
    fn sequence(&mut self, mount: Option<&Mount>, package_name: &str, depth: usize) -> Result<Rc<Animation>> {
        let missing = || ReadError::Other("its file was not found".into());
        let circular = || ReadError::damaged("its assets play each other in a circle");
        let path = mount.and_then(|mount| mount.file_of(package_name)).ok_or_else(missing)?;
        if let Some(known) = self.played.get(&path) {
            return known.clone();
        }
        if depth > DEEPEST {
            return Err(circular());
        }
        self.played.insert(path.clone(), Err(circular()));
        let asset = if path.is_file() { self.read(&path, depth) } else { Err(missing()) };
        let sequence = match asset {
            Err(ReadError::Redirector(Redirection { target: Some(target), .. })) => {
                self.sequence(mount, &target, depth + 1)
            }
            other => other.map(Rc::new),
        };
        self.played.insert(path, sequence.clone());
        sequence
    }
}

fn own_timings<'a>(
    path: &Path,
    package: &Package,
    reader: &'a PropertyReader<'a>,
    asset: &Properties<'a>,
) -> Result<Animation> {
    let kind = match package.class {
        AssetClass::Montage | AssetClass::PossibleMontage => AnimationKind::Montage,
        _ => AnimationKind::Clip,
    };
    let length = time(asset.number_or("SequenceLength", 0.0)?)?;
    let mut animation = Animation::new(path, &package.name(package.asset.name)?, kind, length);
    animation.rate_scale = asset.number_or("RateScale", 1.0)?;
    animation.frame_rate = frame_rate(asset);
    for section in asset.items("CompositeSections")? {
        animation.sections.push(Section {
            name: section.text("SectionName")?.unwrap_or_else(|| "None".into()),
            time: linked_time(&section, "StartTime")?,
            next: section.text("NextSectionName")?,
        });
    }
    for event in asset.items("Notifies")? {
        animation.add_notify(notify(package, reader, &event)?)?;
    }
    // The first versions of Unreal 4 kept a montage's branching points apart from its notifies.
    for point in asset.items("BranchingPoints")? {
        let name = point.text("EventName")?.unwrap_or_else(|| "None".into());
        animation.add_notify(Notify::instant(&name, linked_time(&point, "DisplayTime")?, String::new()))?;
    }
    Ok(animation)
}

/// The rate at which the editor counts an asset's frames. Each version of Unreal saves it in another way.
fn frame_rate(asset: &Properties<'_>) -> Option<f64> {
    let fraction = |name: &str| {
        let rate = asset.fields(name).ok()??;
        Some(rate.number("Numerator").ok()?? / rate.number_or("Denominator", 1.0).ok()?)
    };
    let from_keys = || Some((asset.number("NumFrames").ok()?? - 1.0) / asset.number("SequenceLength").ok()??);
    let rate = ["CommonTargetFrameRate", "TargetFrameRate", "SamplingFrameRate"].into_iter().find_map(fraction);
    rate.or_else(from_keys).map(|rate| (rate * 100.0).round() / 100.0).filter(|rate| *rate >= 1.0)
}

/// The time of a section or a notify. It is linked to a segment, unless a field from before links has it.
fn linked_time(element: &Properties<'_>, older_field: &str) -> Result<Time> {
    let older = element.number_or(older_field, 0.0)?;
    if older != 0.0 {
        return time(older);
    }
    let value = element.number_or("LinkValue", 0.0)?;
    let segment_start = element.number_or("SegmentBeginTime", 0.0)?;
    let method = element.text("LinkMethod")?.unwrap_or_default();
    time(match method.rsplit(':').next() {
        Some("Relative") => segment_start + value,
        Some("Proportional") => segment_start + value * element.number_or("SegmentLength", 0.0)?,
        _ => value,
    })
}

fn notify<'a>(package: &Package, reader: &'a PropertyReader<'a>, event: &Properties<'a>) -> Result<Notify> {
    let start = linked_time(event, "DisplayTime")?;
    let state = event.object("NotifyStateClass")?;
    let is_state = state != ObjectRef::NONE;
    let mut duration = if is_state { time(event.number_or("Duration", 0.0)?)? } else { Time::ZERO };
    if is_state
        && duration == Time::ZERO
        && let Some(end) = event.fields("EndLink")?
    {
        duration = linked_time(&end, "DisplayTime")? - start;
    }
    let object = package.export(if is_state { state } else { event.object("Notify")? });
    let name = event.text("NotifyName")?.or_else(|| package.class_name(object?)).unwrap_or_else(|| "None".into());
    let detail = object.map(|object| detail::detail(reader, object, &name)).unwrap_or_default();
    Ok(Notify { duration: duration.max(Time::ZERO), ..Notify::instant(&name, start, detail) })
}
