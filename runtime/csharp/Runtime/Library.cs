#nullable enable
using System;
using System.Collections.Generic;

namespace Combowright
{
    /// <summary>What a name refers to.</summary>
    public enum NameKind
    {
        /// <summary>An ability.</summary>
        Ability,
        /// <summary>An augment.</summary>
        Augment,
        /// <summary>An effect.</summary>
        Effect,
        /// <summary>A combo.</summary>
        Combo,
        /// <summary>A character.</summary>
        Character,
        /// <summary>A weapon.</summary>
        Weapon,
        /// <summary>An input action.</summary>
        Input,
        /// <summary>An attribute.</summary>
        Attribute,
        /// <summary>A tag.</summary>
        Tag,
        /// <summary>A step or an end of a combo.</summary>
        Node,
    }

    /// <summary>A compiled bundle. Threads can share it, and its actors go on working after it is disposed of.</summary>
    public sealed unsafe class Library : NativeObject
    {
        private Library(CwLibrary* library) : base(new LibraryHandle(library))
        {
        }

        /// <summary>The version of the native library, such as "0.1.0".</summary>
        public static string RuntimeVersion => Utf8.Name(Native.cw_version());

        /// <summary>The newest format of a bundle that it reads.</summary>
        public static int BundleFormat => (int)Native.cw_bundle_format();

        /// <summary>A hash of what the bundle holds, for a client and a server to compare.</summary>
        public ulong Hash
        {
            get
            {
                ulong raw;
                Check(Native.cw_library_hash(Raw, &raw));
                return raw;
            }
        }

        /// <summary>The whole bundle, as its schema describes it, with its engine paths and custom data.</summary>
        public BundleValue Bundle => new BundleValue(this, Native.cw_library_bundle(Raw));

        internal CwLibrary* Raw => (CwLibrary*)Pointer;

        /// <summary>Compiles the bytes of a bundle.json.</summary>
        public static Library Load(ReadOnlySpan<byte> json)
        {
            CwLibrary* raw;
            fixed (byte* bytes = &Bytes.First(json))
            {
                CombowrightException.ThrowIfFailed(Native.cw_library_load(bytes, (nuint)json.Length, &raw));
            }
            return new Library(raw);
        }

        /// <summary>The engine's asset path of an ability's montage, or "".</summary>
        public string MontagePath(string ability) => Bundle["abilities"][ability]["montage"]["path"].Text;

        /// <summary>What a player sees something called. This makes garbage.</summary>
        public string DisplayName(NameKind kind, string name)
        {
            byte* raw;
            Check(Native.cw_library_display_name(Raw, Utf8.Of(kind.ToString().ToLowerInvariant()), Utf8.Of(name), &raw));
            return Utf8.Text(raw);
        }

        /// <summary>Whether a tag is the wanted one or a child of it.</summary>
        public bool TagIs(string tag, string wanted)
        {
            bool raw;
            Check(Native.cw_library_tag_is(Raw, Utf8.Of(tag), Utf8.Of(wanted), &raw));
            return raw;
        }

        /// <summary>How far an ability has moved its character by a position in its montage.</summary>
        public Displacement DisplacementAt(string ability, Flicks position)
        {
            CwDisplacement raw;
            Check(Native.cw_library_displacement(Raw, Utf8.Of(ability), position.Count, &raw));
            return new Displacement(raw);
        }

        /// <summary>When a target can act again after an ability's hit of this index.</summary>
        public Flicks TargetFreeAt(string ability, int hit, Flicks struckAt)
        {
            long raw;
            Check(Native.cw_library_target_free_at(Raw, Utf8.Of(ability), (uint)hit, struckAt.Count, &raw));
            return new Flicks(raw);
        }

        /// <summary>How long a press waits in the buffer. Each that is null defers to the one before it.</summary>
        public Flicks BufferLifetime(string? character, string? ability = null, string? combo = null, string? step = null)
        {
            long raw;
            Check(Native.cw_library_buffer_lifetime(
                Raw, Utf8.Of(character), Utf8.Of(ability), Utf8.Of(combo), Utf8.Of(step), &raw));
            return new Flicks(raw);
        }

        /// <summary>The transitions that leave a step. It replaces what the list holds.</summary>
        public void GetStepTransitions(string combo, string step, List<ResolvedTransition> list) => NativeList.Fill<CwResolvedTransition, ResolvedTransition>(
            list, this,
            (owner, names, items, room, count) =>
                Native.cw_library_step_transitions((CwLibrary*)owner, names[0], names[1], items, room, count),
            raw => new ResolvedTransition(raw), combo, step);

        /// <summary>
        /// The transitions of a combo's handshake, as they leave one opener. It replaces what the list holds.
        /// </summary>
        public void GetEntryTransitions(string combo, string opener, List<ResolvedTransition> list) => NativeList.Fill<CwResolvedTransition, ResolvedTransition>(
            list, this,
            (owner, names, items, room, count) =>
                Native.cw_library_entry_transitions((CwLibrary*)owner, names[0], names[1], items, room, count),
            raw => new ResolvedTransition(raw), combo, opener);

        /// <summary>
        /// What can cancel an ability, in a step or outside any combo. It replaces what the list holds.
        /// </summary>
        public void GetCancels(
            string character, string ability, List<CancelWindow> list, string? combo = null, string? step = null) =>
            NativeList.Fill<CwCancel, CancelWindow>(
                list, this,
                (owner, names, items, room, count) => Native.cw_library_cancels(
                    (CwLibrary*)owner, names[0], names[1], names[2], names[3], items, room, count),
                raw => new CancelWindow(raw), character, ability, combo, step);
    }
}
