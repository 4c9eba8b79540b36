//! The network's roles, and their messages as bytes for the game's own transport.

use combowright_runtime::Time;
use combowright_runtime::net::{Client, Message, Proxy, Server};

use crate::actor::{Character, CwActor, Role, make, with, wrong_role};
use crate::boundary::{CwStatus, bytes};
use crate::host::{CwHost, with_host};
use crate::library::CwLibrary;

/// Makes an actor the owning client's, which predicts. The server must have one that is just the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_become_client(actor: *mut CwActor) -> CwStatus {
    unsafe {
        with(actor, |character| {
            character.alone().cloned().map(|actor| character.role = Role::Client(Client::new(actor).into()))
        })
    }
}

/// Makes an actor the server's, which decides. Run its clock half a ping behind the client's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_become_server(actor: *mut CwActor) -> CwStatus {
    unsafe {
        with(actor, |character| {
            character.alone().cloned().map(|actor| character.role = Role::Server(Server::new(actor).into()))
        })
    }
}

/// Another player's character, which only shows what a server's messages say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_spawn_proxy(library: *const CwLibrary, out: *mut *mut CwActor) -> CwStatus {
    unsafe { make(library, out, |library| Ok(Role::Proxy(Proxy::new(library.library.clone()).into()))) }
}

/// Tells a server the round trip to its client.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_set_ping(actor: *mut CwActor, ping: i64) -> CwStatus {
    unsafe { with(actor, |character| server(character).map(|server| server.set_ping(Time::from_flicks(ping)))) }
}

fn server(character: &mut Character) -> crate::boundary::Outcome<&mut Server> {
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
        with(actor, |character| {
            character.lend_bytes(out, length, |Character { role, outboxes, .. }| {
                let outbox = &mut outboxes[usize::from(for_proxies)];
                outbox.extend(match (role, for_proxies) {
                    (Role::Client(client), false) => client.messages(),
                    (Role::Server(server), false) => server.messages(),
                    (Role::Server(server), true) => server.proxy_messages(),
                    _ => return Err(wrong_role()),
                });
                Ok(outbox.pop_front().map(|message| message.to_bytes()))
            })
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
        with(actor, |character| {
            character.lend_bytes(out, length, |character| Ok(Some(server(character)?.present_view().to_bytes())))
        })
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
        with(actor, |Character { library, role, stand_ins, events, .. }| {
            let (arrived, message) = (Time::from_flicks(arrived), Message::from_bytes(bytes(message, length)?)?);
            match role {
                Role::Client(client) => {
                    with_host(host, library, stand_ins, |host| Ok(client.receive(message, host, events)?))
                }
                Role::Server(server) => Ok(server.receive(arrived, message)?),
                Role::Proxy(proxy) => Ok(proxy.receive(arrived, message, events)?),
                Role::Alone(_) | Role::Recording(_) => Err(wrong_role()),
            }
        })
    }
}
