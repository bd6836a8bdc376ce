//! A socket for ggrs on 127.0.0.1. Its own listens on every interface, and does not tell its port.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

use ggrs::{Message, NonBlockingSocket};

pub struct Loopback(UdpSocket);

impl Loopback {
    /// Binds to a port that the operating system chooses.
    pub fn bind() -> io::Result<(Self, SocketAddr)> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let address = socket.local_addr()?;
        Ok((Self(socket), address))
    }
}

impl NonBlockingSocket<SocketAddr> for Loopback {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        let packet = postcard::to_stdvec(message).expect("a message is plain data");
        // ggrs copes with lost packets.
        self.0.send_to(&packet, address).ok();
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut packet, mut messages) = ([0; 4096], Vec::new());
        while let Ok((length, sender)) = self.0.recv_from(&mut packet) {
            messages.extend(postcard::from_bytes(&packet[..length]).map(|it| (sender, it)));
        }
        messages
    }
}
