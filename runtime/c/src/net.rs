//! The network's roles, and their messages as bytes for the game's own transport.

use combowright_runtime::Time;
use combowright_runtime::net::{Client, Message, Proxy, Server};

use crate::boundary::{CallResult, CwStatus, read_bytes, wrong_role};
use crate::callbacks::with_host;
use crate::character::{Character, Role};
use crate::handle::{CwActor, give_bytes, new_actor, with_character, with_member};
use crate::host::CwHost;
use crate::library::CwLibrary;

/// Makes an actor the owning client's, which predicts. The server must have one that is just the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_become_client(actor: *mut CwActor) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            let actor = character.actor_mut(None)?.clone();
            character.role = Role::Client(Client::new(actor).into());
            Ok(())
        })
    }
}

/// Makes an actor the server's, which decides. Run its clock half a ping behind the client's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_become_server(actor: *mut CwActor) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            let actor = character.actor_mut(None)?.clone();
            character.role = Role::Server(Server::new(actor).into());
            Ok(())
        })
    }
}

/// Another player's character, which only shows what a server's messages say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_spawn_proxy(library: *const CwLibrary, out: *mut *mut CwActor) -> CwStatus {
    unsafe { new_actor(library, out, |library| Ok(Role::Proxy(Proxy::new(library.clone()).into()))) }
}

/// Tells a server the round trip to its client.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_set_ping(actor: *mut CwActor, ping: i64) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            server(character)?.set_ping(Time::from_flicks(ping));
            Ok(())
        })
    }
}

fn server(character: &mut Character) -> CallResult<&mut Server> {
    if let Role::Server(server) = &mut character.role { Ok(server) } else { Err(wrong_role()) }
}

/// Takes the next message for the other side, or a server's next for its proxies. It is null if there is none.
/// Deliver each reliably, and in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_next_message(
    actor: *mut CwActor,
    for_proxies: bool,
    out: *mut *const u8,
    length: *mut usize,
) -> CwStatus {
    unsafe {
        give_bytes(actor, out, length, |Character { role, outboxes, .. }, _| {
            let outbox = if for_proxies { &mut outboxes.to_proxies } else { &mut outboxes.to_peer };
            outbox.extend(match (role, for_proxies) {
                (Role::Client(client), false) => client.messages(),
                (Role::Server(server), false) => server.messages(),
                (Role::Server(server), true) => server.proxy_messages(),
                _ => return Err(wrong_role()),
            });
            Ok(outbox.pop_front().map(|message| message.to_bytes()))
        })
    }
}

/// A server's first message for a proxy that joins late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_present_view(
    actor: *mut CwActor,
    out: *mut *const u8,
    length: *mut usize,
) -> CwStatus {
    unsafe {
        give_bytes(actor, out, length, |character, _| Ok(Some(server(character)?.late_join_message().to_bytes())))
    }
}

/// Hands it a message, with when that arrived on its own clock. Only a client uses the host, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_receive(
    actor: *mut CwActor,
    arrived: i64,
    message: *const u8,
    length: usize,
    host: *const CwHost,
) -> CwStatus {
    unsafe {
        with_member(actor, |Character { role, default_host, events, .. }, _, question| {
            let events = &mut events.fresh;
            let arrived = Time::from_flicks(arrived);
            let message = Message::from_bytes(read_bytes(message, length)?)?;
            match role {
                Role::Client(client) => {
                    with_host(host, question, default_host, |host| Ok(client.receive(message, host, events)?))
                }
                Role::Server(server) => Ok(server.receive(arrived, message)?),
                Role::Proxy(proxy) => Ok(proxy.receive(arrived, message, events)?),
                _ => Err(wrong_role()),
            }
        })
    }
}
