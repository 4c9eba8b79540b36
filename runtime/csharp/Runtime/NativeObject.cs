#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Combowright
{
    /// <summary>
    /// Owns something in the runtime. Dispose of it when it is done with, or else the garbage collector does.
    /// </summary>
    public abstract unsafe class NativeObject : IDisposable
    {
        private protected NativeObject(SafeHandle handle) => Handle = handle;

        internal SafeHandle Handle { get; }

        /// <summary>Whoever uses this must keep the object alive until the runtime's answer has been read.</summary>
        internal void* Pointer =>
            Handle.IsClosed ? throw new ObjectDisposedException(GetType().Name) : (void*)Handle.DangerousGetHandle();

        /// <inheritdoc/>
        public void Dispose()
        {
            Handle.Dispose();
            GC.SuppressFinalize(this);
        }

        /// <summary>Throws if a call failed. The garbage collector cannot free the object during that call.</summary>
        internal void Check(CwStatus status)
        {
            GC.KeepAlive(Handle);
            CombowrightException.ThrowIfFailed(status);
        }

        /// <summary>Keeps the object alive until a value has been read from its memory.</summary>
        internal T Keep<T>(T value)
        {
            GC.KeepAlive(Handle);
            return value;
        }
    }

    internal sealed unsafe class LibraryHandle : SafeHandle
    {
        public LibraryHandle(CwLibrary* library) : base(IntPtr.Zero, ownsHandle: true) => SetHandle((IntPtr)library);

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.cw_library_free((CwLibrary*)handle);
            return true;
        }
    }

    internal sealed unsafe class ActorHandle : SafeHandle
    {
        public ActorHandle(CwActor* actor) : base(IntPtr.Zero, ownsHandle: true) => SetHandle((IntPtr)actor);

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.cw_actor_free((CwActor*)handle);
            return true;
        }
    }
}
