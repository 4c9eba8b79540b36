//! What a `CwActor` points to, and how a call reaches the character behind it.

use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::sync::Arc;

use combowright_runtime::{ActorView, Context, Library, TargetId};

use crate::boundary::{CallError, CallResult, CwStatus, catch_errors, check_not_null, read_ref, write_out, wrong_role};
use crate::character::{Character, Member, Role};
use crate::library::CwLibrary;

/// One character, or a whole fight or group.
pub struct CwActor {
    content: Content,
    // The game holds pointers into these two.
    last_text: RefCell<Vec<u8>>,
    last_bytes: RefCell<Vec<u8>>,
}

enum Content {
    /// It is boxed so that the handles of a crowd's members are small.
    Own(Box<Owned>),
    /// One of the characters of a fight or a group, which this keeps alive.
    MemberOf(Arc<CwActor>, TargetId),
}

pub(crate) struct Owned {
    pub character: RefCell<Character>,
    pub open_question: OpenQuestion,
}

/// The question that a callback is answering, if one is. The character is borrowed then, and is read through this.
#[derive(Default)]
pub(crate) struct OpenQuestion {
    asked: Cell<Option<(Context<'static>, Member)>>,
    /// The name of the last condition that the runtime looked up. It uses each one as soon as it has it.
    pub condition: RefCell<String>,
}

impl OpenQuestion {
    /// Lets `callback` read the member that is asking.
    #[inline]
    pub fn during<T>(&self, context: Context<'_>, asker: Member, callback: impl FnOnce() -> T) -> T {
        // SAFETY: the context is taken away again before its borrow ends, and `read` lets nothing borrowed escape.
        // A callback is a C function, so it cannot unwind past that.
        let context = unsafe { std::mem::transmute::<Context<'_>, Context<'static>>(context) };
        self.asked.set(Some((context, asker)));
        let answer = callback();
        self.asked.set(None);
        answer
    }

    fn read<T>(&self, member: Member, read: impl FnOnce(ActorView<'_>) -> CallResult<T>) -> CallResult<T> {
        let (context, asker) = self.asked.get().ok_or_else(busy)?;
        match member {
            _ if member == asker => read(context.actor()),
            Some(id) => read(context.member(id).ok_or_else(busy)?),
            None => Err(wrong_role()),
        }
    }
}

fn busy() -> CallError {
    CallError::new(CwStatus::Busy, "an actor's own callbacks can only read it".into())
}

pub(crate) fn nobody(id: TargetId) -> CallError {
    CallError::new(CwStatus::UnknownName, format!("there is no member with the id {}", id.0))
}

impl CwActor {
    #[allow(clippy::arc_with_non_send_sync, reason = "a garbage collector may free a member on another thread")]
    fn create(content: Content) -> *mut Self {
        let actor = Self { content, last_text: RefCell::default(), last_bytes: RefCell::default() };
        Arc::into_raw(Arc::new(actor)).cast_mut()
    }

    pub(crate) fn owning(character: Character) -> *mut Self {
        Self::create(Content::Own(Box::new(Owned {
            character: character.into(),
            open_question: OpenQuestion::default(),
        })))
    }

    /// A new handle for a member of a fight or a group. `owner` must have come from `owning`.
    pub(crate) unsafe fn member_of(owner: *const Self, id: TargetId) -> *mut Self {
        let owner = unsafe {
            Arc::increment_strong_count(owner);
            Arc::from_raw(owner)
        };
        Self::create(Content::MemberOf(owner, id))
    }

    pub(crate) unsafe fn free(actor: *mut Self) {
        if !actor.is_null() {
            drop(unsafe { Arc::from_raw(actor) });
        }
    }

    /// The character, and which of its members this handle stands for.
    #[inline]
    pub(crate) fn resolve(&self) -> (&Owned, Member) {
        let mut handle = self;
        let mut member = None;
        loop {
            match &handle.content {
                Content::Own(owned) => return (owned, member),
                Content::MemberOf(owner, id) => {
                    handle = owner;
                    member = Some(*id);
                }
            }
        }
    }

    /// Reads the actor, even from a callback.
    pub(crate) fn read<T>(&self, read: impl FnOnce(ActorView<'_>) -> CallResult<T>) -> CallResult<T> {
        let (owned, member) = self.resolve();
        match owned.character.try_borrow() {
            Ok(character) => read(character.actor(member)?.view()),
            Err(_) => owned.open_question.read(member, read),
        }
    }

    /// Reads a role that has no actor inside, such as a proxy. It is `None` for any other.
    pub(crate) fn read_role<T>(&self, read: impl FnOnce(&Role, &Library) -> Option<T>) -> Option<T> {
        let character = self.resolve().0.character.try_borrow().ok()?;
        read(&character.role, &character.library)
    }

    /// Keeps a text for the game to read, until the next one is handed out.
    pub(crate) fn hand_out_text(&self, text: &str) -> *const c_char {
        let mut kept = self.last_text.borrow_mut();
        kept.clear();
        kept.extend(text.bytes().filter(|&byte| byte != 0));
        kept.push(0);
        kept.as_ptr().cast()
    }
}

/// Runs the body of a call that makes an actor in some role.
pub(crate) unsafe fn new_actor(
    library: *const CwLibrary,
    out: *mut *mut CwActor,
    make_role: impl FnOnce(&Arc<Library>) -> CallResult<Role>,
) -> CwStatus {
    catch_errors(|| unsafe {
        write_out(out, || {
            let library = &read_ref(library)?.library;
            Ok(CwActor::owning(Character::new(library.clone(), make_role(library)?)))
        })
    })
}

/// Runs the body of a call that may change an actor or a member, unless one of its own callbacks is making the call.
#[inline]
pub(crate) unsafe fn with_member(
    actor: *mut CwActor,
    call: impl FnOnce(&mut Character, Member, &OpenQuestion) -> CallResult,
) -> CwStatus {
    catch_errors(|| {
        let (owned, member) = unsafe { read_ref(actor) }?.resolve();
        let mut character = owned.character.try_borrow_mut().map_err(|_| busy())?;
        call(&mut character, member, &owned.open_question)
    })
}

/// The same for a call that a member cannot take.
#[inline]
pub(crate) unsafe fn with_character(actor: *mut CwActor, call: impl FnOnce(&mut Character) -> CallResult) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| if member.is_none() { call(character) } else { Err(wrong_role()) })
    }
}

/// Runs the body of a call that reads an actor.
pub(crate) unsafe fn with_view(actor: *mut CwActor, read: impl FnOnce(ActorView<'_>) -> CallResult) -> CwStatus {
    catch_errors(|| unsafe { read_ref(actor) }?.read(read))
}

/// The same for a call that gives one value.
pub(crate) unsafe fn give_value<T>(
    actor: *mut CwActor,
    out: *mut T,
    value: impl FnOnce(ActorView<'_>) -> CallResult<T>,
) -> CwStatus {
    unsafe { with_view(actor, |view| write_out(out, || value(view))) }
}

/// Runs the body of a call that hands out a text.
pub(crate) unsafe fn give_text<T: AsRef<str>>(
    actor: *mut CwActor,
    out: *mut *const c_char,
    text: impl FnOnce(&CwActor) -> CallResult<T>,
) -> CwStatus {
    catch_errors(|| unsafe {
        let actor = read_ref(actor)?;
        write_out(out, || Ok(actor.hand_out_text(text(actor)?.as_ref())))
    })
}

/// The same for a text that needs all of the character, which a callback cannot have.
pub(crate) unsafe fn give_character_text(
    actor: *mut CwActor,
    out: *mut *const c_char,
    text: impl FnOnce(&Character, Member) -> CallResult<String>,
) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            write_out(out, || Ok(read_ref(actor)?.hand_out_text(&text(character, member)?)))
        })
    }
}

/// Runs the body of a call that hands out bytes, which last until the next are handed out. `None` is a null pointer.
pub(crate) unsafe fn give_bytes(
    actor: *mut CwActor,
    out: *mut *const u8,
    length: *mut usize,
    make_bytes: impl FnOnce(&mut Character, Member) -> CallResult<Option<Vec<u8>>>,
) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            check_not_null(out)?;
            check_not_null(length)?;
            let mut kept = read_ref(actor)?.last_bytes.borrow_mut();
            *kept = make_bytes(character, member)?.unwrap_or_default();
            out.write(if kept.is_empty() { std::ptr::null() } else { kept.as_ptr() });
            length.write(kept.len());
            Ok(())
        })
    }
}
