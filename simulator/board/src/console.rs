//! The host's end of the console.

use std::io::{self, Write};
use std::os::fd::BorrowedFd;

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};
use rustix::io::Errno;

use crate::chip::Wires;
use crate::error::Error;
use crate::noise::Noise;
use crate::options::Options;

/// Past this many queued bytes, in either direction, the sender has to wait.
pub const BACKLOG: usize = 64 << 10;

pub struct Console {
    /// Without one, output goes to standard error and there is no input.
    descriptor: Option<BorrowedFd<'static>>,
    /// Nobody is at the other end. `poll` would say so without pause, so it is not asked.
    hung_up: bool,
    input_noise: Noise,
    output_noise: Noise,
    /// Output that the noise has been through, and that the host has not taken yet.
    bytes_on_the_wire: usize,
}

impl Console {
    pub fn open(options: &Options) -> Result<Self, Error> {
        let descriptor = options.uart_fd.map(adopt).transpose()?;
        Ok(Self {
            descriptor,
            hung_up: false,
            input_noise: Noise::new(options.corrupt_input),
            output_noise: Noise::new(options.corrupt_output),
            bytes_on_the_wire: 0,
        })
    }

    /// What to wait for.
    pub fn interest(&self, wires: &Wires) -> Option<PollFd<'static>> {
        let mut flags = PollFlags::empty();
        flags.set(PollFlags::IN, wires.to_chip.len() < BACKLOG);
        flags.set(PollFlags::OUT, !wires.to_host.is_empty());
        let descriptor = self
            .descriptor
            .filter(|_| !self.hung_up && !flags.is_empty())?;
        Some(PollFd::from_borrowed_fd(descriptor, flags))
    }

    /// Takes in what the host has sent, given what `poll` found. Tells whether anything came.
    pub fn receive(&mut self, found: PollFlags, wires: &mut Wires) -> bool {
        let Some(descriptor) = self.descriptor else {
            return false;
        };
        // A pty may be opened again at any time, so a console that hung up is tried on each turn.
        let worth_trying = self.hung_up || !found.is_empty();
        self.hung_up = found.intersects(PollFlags::HUP | PollFlags::ERR);
        if !worth_trying || wires.to_chip.len() >= BACKLOG {
            return false;
        }
        let mut buffer = [0; 4096];
        match rustix::io::read(descriptor, &mut buffer) {
            Err(Errno::AGAIN | Errno::INTR) => false,
            Ok(0) | Err(_) => {
                self.hung_up = true;
                false
            }
            Ok(count) => {
                self.input_noise.corrupt(&mut buffer[..count]);
                wires.to_chip.extend(&buffer[..count]);
                true
            }
        }
    }

    /// Passes on as much of the firmware's output as the host will take now.
    pub fn transmit(&mut self, wires: &mut Wires) -> io::Result<()> {
        let bytes = &mut wires.to_host;
        if bytes.is_empty() {
            return Ok(());
        }
        self.output_noise
            .corrupt(&mut bytes[self.bytes_on_the_wire..]);
        let taken = match self.descriptor {
            None => io::stderr().write_all(bytes).map(|()| bytes.len())?,
            Some(descriptor) => match rustix::io::write(descriptor, bytes) {
                Ok(count) => count,
                Err(Errno::AGAIN | Errno::INTR | Errno::IO) => 0,
                // A closed socket never comes back, and the firmware need not wait for it.
                Err(Errno::PIPE | Errno::CONNRESET) => bytes.len(),
                Err(cause) => return Err(cause.into()),
            },
        };
        bytes.drain(..taken);
        self.bytes_on_the_wire = bytes.len();
        Ok(())
    }
}

fn adopt(number: i32) -> Result<BorrowedFd<'static>, Error> {
    // SAFETY: nothing in this process owns or closes an inherited descriptor, and one that is not
    // open is refused by the next call.
    let descriptor = unsafe { BorrowedFd::borrow_raw(number) };
    fcntl_getfl(descriptor)
        .and_then(|flags| fcntl_setfl(descriptor, flags | OFlags::NONBLOCK))
        .map_err(|_| Error::UartDescriptor(number))?;
    Ok(descriptor)
}
