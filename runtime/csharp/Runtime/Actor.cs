#nullable enable
using System;
using System.Buffers;

namespace Combowright
{
    /// <summary>One character in play.</summary>
    public unsafe partial class Actor : Simulation
    {
        internal Actor(CwActor* raw) : base(raw)
        {
        }

        /// <summary>Whether it is capturing.</summary>
        public bool IsCapturing
        {
            get
            {
                bool raw;
                Check(Native.cw_actor_is_capturing(Raw, &raw));
                return raw;
            }
        }

        /// <summary>
        /// A character that comes to life at a time. The seed decides its critical hits and chances.
        /// </summary>
        public static Actor Spawn(Library library, string character, ulong seed = 0, Flicks at = default)
        {
            CwActor* raw;
            library.Check(Native.cw_actor_spawn(library.Raw, Utf8.Of(character), seed, at.Count, &raw));
            return new Actor(raw);
        }

        /// <summary>A character that plays the JSON of a recording, and takes no inputs and no host.</summary>
        public static Actor SpawnRecording(Library library, string recording)
        {
            CwActor* raw;
            library.Check(Native.cw_actor_spawn_recording(library.Raw, Utf8.Of(recording), &raw));
            return new Actor(raw);
        }

        /// <summary>Another player's character, which only shows what a server's messages say.</summary>
        public static Actor SpawnProxy(Library library)
        {
            CwActor* raw;
            library.Check(Native.cw_actor_spawn_proxy(library.Raw, &raw));
            return new Actor(raw);
        }

        /// <summary>
        /// Restores what <see cref="Actor.Save"/> gave, for the same bundle and version of the runtime.
        /// </summary>
        public static Actor Restore(Library library, ReadOnlySpan<byte> save)
        {
            CwActor* raw;
            fixed (byte* bytes = &Bytes.First(save))
            {
                library.Check(Native.cw_actor_restore(library.Raw, bytes, (nuint)save.Length, &raw));
            }
            return new Actor(raw);
        }

        /// <summary>Its whole state, as bytes.</summary>
        public byte[] Save()
        {
            byte* bytes;
            nuint length;
            Check(Native.cw_actor_save(Raw, &bytes, &length));
            return Keep(new ReadOnlySpan<byte>(bytes, (int)length).ToArray());
        }

        /// <summary>A copy of its whole state, to rewind to. The copy of a member is an actor on its own.</summary>
        public Actor Clone()
        {
            CwActor* raw;
            Check(Native.cw_actor_clone(Raw, &raw));
            return new Actor(raw);
        }

        /// <summary>
        /// Moves it to a newer bundle, unless it is in the middle of a move. Call it each frame until it is true.
        /// </summary>
        public bool SwapLibrary(Library library)
        {
            bool raw;
            Check(Native.cw_actor_swap_library(Raw, library.Raw, &raw));
            return library.Keep(raw);
        }

        /// <summary>From now on, it also reports why each augment did or did not act.</summary>
        public void Explain() => Check(Native.cw_actor_explain(Raw));

        /// <summary>Starts to record its inputs and its host's answers, and to keep the last minute of them.</summary>
        public void StartCapture() => Check(Native.cw_actor_start_capture(Raw));

        /// <summary>The same, keeping a stretch of this length.</summary>
        public void StartCapture(Flicks length) => Check(Native.cw_actor_start_capture_for(Raw, length.Count));

        /// <summary>Stops capturing, and forgets what was kept.</summary>
        public void StopCapture() => Check(Native.cw_actor_stop_capture(Raw));

        /// <summary>What it has captured, as the JSON of a recording for the editor.</summary>
        public string Capture()
        {
            byte* raw;
            Check(Native.cw_actor_capture(Raw, &raw));
            return Keep(Utf8.Text(raw));
        }

        /// <summary>Grants a combo to an ability at once, and gives a handle that revokes this grant alone.</summary>
        public ulong GrantCombo(string ability, string combo)
        {
            ulong raw;
            Check(Native.cw_actor_grant_combo(Raw, Utf8.Of(ability), Utf8.Of(combo), &raw));
            return raw;
        }

        /// <summary>Revokes one grant, and says whether it still stood. A running combo finishes.</summary>
        public bool RevokeCombo(ulong handle)
        {
            bool raw;
            Check(Native.cw_actor_revoke_combo(Raw, handle, &raw));
            return raw;
        }

        /// <summary>
        /// The combos that the game has granted and locked, by name: save data that outlives a patch.
        /// </summary>
        public string SaveGrants()
        {
            byte* raw;
            Check(Native.cw_actor_save_grants(Raw, &raw));
            return Keep(Utf8.Text(raw));
        }

        /// <summary>Takes what <see cref="SaveGrants"/> gave.</summary>
        public void RestoreGrants(string grants) => Check(Native.cw_actor_restore_grants(Raw, Utf8.Of(grants)));

        /// <summary>
        /// Makes it the owning client's, which predicts. The server must have one that is just the same.
        /// </summary>
        public void BecomeClient() => Check(Native.cw_actor_become_client(Raw));

        /// <summary>Makes it the server's, which decides. Run its clock half a ping behind the client's.</summary>
        public void BecomeServer() => Check(Native.cw_actor_become_server(Raw));

        /// <summary>Tells a server the round trip to its client.</summary>
        public void SetPing(Flicks ping) => Check(Native.cw_actor_set_ping(Raw, ping.Count));

        /// <summary>
        /// Adds the next message for the other side, or a server's next for its proxies, to a buffer, and says
        /// whether there was one. Deliver each reliably, and in order.
        /// </summary>
        public bool TryTakeMessage(IBufferWriter<byte> buffer, bool forProxies = false)
        {
            byte* bytes;
            nuint length;
            Check(Native.cw_actor_next_message(Raw, forProxies, &bytes, &length));
            buffer.Write(new ReadOnlySpan<byte>(bytes, (int)length));
            return Keep(bytes != null);
        }

        /// <summary>A server's first message for a proxy that joins late.</summary>
        public byte[] LateJoinMessage()
        {
            byte* bytes;
            nuint length;
            Check(Native.cw_actor_present_view(Raw, &bytes, &length));
            return Keep(new ReadOnlySpan<byte>(bytes, (int)length).ToArray());
        }

        /// <summary>
        /// Hands it a message, with when that arrived on its own clock. Only a client uses the host.
        /// </summary>
        public void Receive(Flicks arrived, ReadOnlySpan<byte> message, IHost? host = null)
        {
            using var call = new HostCall(this, host);
            fixed (byte* bytes = &Bytes.First(message))
            {
                HostCall.Check(Native.cw_actor_receive(Raw, arrived.Count, bytes, (nuint)message.Length, call.Raw));
            }
        }
    }
}
