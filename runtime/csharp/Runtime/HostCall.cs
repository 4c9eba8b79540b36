#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Combowright
{
    /// <summary>
    /// One call into the runtime during which it may ask a host. It calls back on the same thread, so the host is kept
    /// for the thread. A host may advance another actor, so calls can nest.
    /// </summary>
    internal readonly unsafe ref struct HostCall
    {
        /// <summary>It is null once it has thrown, so that it is asked nothing more.</summary>
        [ThreadStatic]
        private static IHost? host;

        [ThreadStatic]
        private static ExceptionDispatchInfo? thrown;

        private readonly SafeHandle actor;
        private readonly IHost? outerHost;

        /// <summary>Until the call ends the actor stays, even if the host disposes of it.</summary>
        public HostCall(NativeObject owner, IHost? asked)
        {
            actor = owner.Handle;
            bool isHeld = false;
            actor.DangerousAddRef(ref isHeld);
            outerHost = host;
            host = asked;
            Raw = asked == null ? null : Callbacks.Table;
        }

        /// <summary>The host to ask now, if there is one.</summary>
        public static IHost? Host => host;

        public CwHost* Raw { get; }

        /// <summary>Throws what the host threw, or else why the runtime refused.</summary>
        public static void Check(CwStatus status)
        {
            ExceptionDispatchInfo? caught = thrown;
            thrown = null;
            caught?.Throw();
            CombowrightException.ThrowIfFailed(status);
        }

        public void Dispose()
        {
            host = outerHost;
            actor.DangerousRelease();
        }

        /// <summary>An exception must not unwind through the runtime, so it waits until the call has returned.</summary>
        public static void Catch(Exception exception)
        {
            host = null;
            thrown = ExceptionDispatchInfo.Capture(exception);
        }
    }
}
