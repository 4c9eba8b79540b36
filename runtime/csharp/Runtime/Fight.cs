#nullable enable
using System;
using System.Collections.Generic;

namespace Combowright
{
    /// <summary>Characters who fight on the runtime's own ground plane. As an actor, it is its player.</summary>
    public sealed unsafe class Fight : Actor
    {
        private Fight(CwActor* raw) : base(raw)
        {
        }

        /// <summary>How many characters it has. Their ids count from 0, which is the player.</summary>
        public int Count
        {
            get
            {
                nuint raw;
                Check(Native.cw_fight_count(Raw, &raw));
                return (int)raw;
            }
        }

        /// <summary>A fight, set up by the JSON of a recording: its <c>character</c> and its <c>others</c>.</summary>
        public static Fight Create(Library library, string setup)
        {
            CwActor* raw;
            library.Check(Native.cw_fight_new(library.Raw, Utf8.Of(setup), &raw));
            return new Fight(raw);
        }

        /// <summary>
        /// Restores what <see cref="Actor.Save"/> gave, for the same bundle and version of the runtime.
        /// </summary>
        public static new Fight Restore(Library library, ReadOnlySpan<byte> save)
        {
            CwActor* raw;
            fixed (byte* bytes = &Bytes.First(save))
            {
                library.Check(Native.cw_fight_restore(library.Raw, bytes, (nuint)save.Length, &raw));
            }
            return new Fight(raw);
        }

        /// <summary>A copy of its whole state, to rewind to.</summary>
        public new Fight Clone()
        {
            CwActor* raw;
            Check(Native.cw_actor_clone(Raw, &raw));
            return new Fight(raw);
        }

        /// <summary>The character of this name, to give inputs to and to read. The fight advances it.</summary>
        public Actor Member(string name)
        {
            CwActor* raw;
            Check(Native.cw_fight_actor(Raw, Utf8.Of(name), &raw));
            return new Actor(raw);
        }

        /// <summary>The name of the character with this id.</summary>
        public string NameOf(ulong id)
        {
            byte* raw;
            Check(Native.cw_fight_name(Raw, id, &raw));
            return Keep(Utf8.Name(raw));
        }

        /// <summary>Where a character stands.</summary>
        public Body BodyOf(string name)
        {
            CwBody raw;
            Check(Native.cw_fight_body(Raw, Utf8.Of(name), &raw));
            return new Body(raw);
        }

        /// <summary>The id of whom a character is fighting.</summary>
        public ulong? OpponentOf(string name)
        {
            long raw;
            Check(Native.cw_fight_opponent(Raw, Utf8.Of(name), &raw));
            return raw < 0 ? null : (ulong)raw;
        }

        /// <summary>Hands a character one entry of a recording, as JSON with its time.</summary>
        public void PushCue(string name, string cue) =>
            Check(Native.cw_fight_push_cue(Raw, Utf8.Of(name), Utf8.Of(cue)));

        /// <summary>The projectiles in the air, oldest first. It replaces what the list holds.</summary>
        public void GetProjectiles(List<FlyingProjectile> list) => NativeList.Fill<CwFlying, FlyingProjectile>(
            list, this,
            (owner, names, items, room, count) =>
                Native.cw_fight_projectiles((CwActor*)owner, items, room, count),
            raw => new FlyingProjectile(raw));
    }
}
