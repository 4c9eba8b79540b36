#nullable enable
using System;
using System.Collections.Generic;

namespace Combowright
{
    /// <summary>
    /// Characters who are advanced together in the game's own world. A blow reaches its victim at its own instant, and a
    /// member with nothing to do is not touched. A member's id is also its id as a target.
    /// </summary>
    public sealed unsafe class Group : Simulation
    {
        private Group(CwActor* raw) : base(raw)
        {
        }

        /// <summary>A group with no members, at time 0.</summary>
        public static Group Create(Library library)
        {
            CwActor* raw;
            library.Check(Native.cw_group_new(library.Raw, &raw));
            return new Group(raw);
        }

        /// <summary>
        /// Puts a copy of an actor in the group, in place of any member with this id, and gives the member.
        /// </summary>
        public Actor Insert(ulong id, Actor actor)
        {
            Check(Native.cw_group_insert(Raw, id, actor.Raw));
            GC.KeepAlive(actor);
            return Member(id);
        }

        /// <summary>Takes a member out, and gives it as an actor on its own.</summary>
        public Actor Remove(ulong id)
        {
            CwActor* raw;
            Check(Native.cw_group_remove(Raw, id, &raw));
            return new Actor(raw);
        }

        /// <summary>
        /// A member, to give inputs to and to read. Disposing of this leaves the member in the group.
        /// </summary>
        public Actor Member(ulong id)
        {
            CwActor* raw;
            Check(Native.cw_group_actor(Raw, id, &raw));
            return new Actor(raw);
        }

        /// <summary>The ids of the members. It replaces what the list holds.</summary>
        public void GetMembers(List<ulong> list) => NativeList.Fill<ulong, ulong>(
            list, this,
            (owner, names, items, room, count) =>
                Native.cw_group_members((CwActor*)owner, items, room, count),
            raw => raw);

        /// <summary>A copy of its whole state, to rewind to.</summary>
        public Group Clone()
        {
            CwActor* raw;
            Check(Native.cw_actor_clone(Raw, &raw));
            return new Group(raw);
        }
    }
}
