//! The main loop: run the core for a slice, then serve the host's descriptors.

use std::io;
use std::time::{Duration, Instant};

use armv7em::{Event, Machine, Stop};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::chip::Chip;
use crate::console::{BACKLOG, Console};
use crate::deadline::Deadline;
use crate::error::Error;
use crate::jtag::{Port, Traffic};
use crate::report::Report;
use crate::watch::Watch;

/// Cycles between two looks at the descriptors: about a millisecond of the host's time.
const SLICE: u64 = 250_000;
/// A debugger waits for our answer to every word that it writes, so the core gets just enough
/// for a flash loader to keep up.
const SLICE_WHILE_DEBUGGER_WRITES: u64 = 100;
/// A debugger that reads is most likely waiting for code that it started on the core.
const SLICE_WHILE_DEBUGGER_READS: u64 = 20_000;
/// How long to wait for a debugger's next words before the core gets a full slice.
const DEBUGGER_PAUSE: Duration = Duration::from_millis(1);
/// An idle core is still run this often, so that a polling loop with a timeout gets to its end.
const NAP: Duration = Duration::from_millis(25);

const BRANCH_TO_SELF: [u8; 2] = 0xE7FE_u16.to_le_bytes();

pub struct Board<C> {
    pub machine: Machine<C>,
    pub console: Console,
    pub jtag: Option<Port>,
    pub watch: Watch,
    pub deadline: Deadline,
    pub flash_origin: u32,
}

/// What the core would do with more time.
#[derive(Clone, Copy)]
enum Activity {
    Working,
    Idle,
    /// Asleep until a timer, this many cycles away.
    Sleeping(u64),
}

impl<C: Chip> Board<C> {
    /// Runs until standard input ends.
    pub fn serve(&mut self) -> Result<(), Error> {
        Report::Ready.send()?;
        let mut traffic = Traffic::None;
        loop {
            let activity = self.run_core(match traffic {
                Traffic::None => SLICE,
                Traffic::Writing => SLICE_WHILE_DEBUGGER_WRITES,
                Traffic::Reading => SLICE_WHILE_DEBUGGER_READS,
            })?;
            self.console
                .transmit(self.machine.peripherals_mut().wires())?;
            let patience = match (activity, traffic) {
                (Activity::Working, Traffic::None) => Duration::ZERO,
                (Activity::Working, _) => DEBUGGER_PAUSE,
                (Activity::Idle, _) => NAP,
                (Activity::Sleeping(cycles), _) => NAP.min(self.duration_of(cycles)),
            };
            let began = Instant::now();
            let Some(found) = self.serve_host(patience)? else {
                return Ok(());
            };
            traffic = found;
            if let Activity::Sleeping(cycles) = activity {
                self.machine
                    .idle(cycles.min(self.cycles_in(began.elapsed())));
            }
        }
    }

    fn run_core(&mut self, slice: u64) -> io::Result<Activity> {
        if self.machine.peripherals_mut().wires().to_host.len() >= BACKLOG {
            return Ok(Activity::Idle);
        }
        let stop = self.watch.run(&mut self.machine, slice)?;
        let starved = std::mem::take(&mut self.machine.peripherals_mut().wires().starved);
        self.report_complaints()?;
        let in_call = self.machine.location().in_call;
        let elapsed = self.deadline.observe(in_call, self.machine.cycles());
        Ok(match stop {
            Stop::Halted | Stop::LockedUp => Activity::Idle,
            Stop::Event(event) => {
                self.report(event)?;
                Activity::Working
            }
            _ if self.deadline.is_passed_by(elapsed) => {
                self.end_overdue_call(elapsed)?;
                Activity::Idle
            }
            // A measured call never waits for the host's clock.
            Stop::Sleeping { wakes_in } if in_call => {
                match wakes_in
                    .into_iter()
                    .chain(self.deadline.remaining(elapsed))
                    .min()
                {
                    Some(cycles) => {
                        self.machine.idle(cycles);
                        Activity::Working
                    }
                    None => Activity::Idle,
                }
            }
            Stop::Sleeping { wakes_in } => wakes_in.map_or(Activity::Idle, Activity::Sleeping),
            _ if !in_call && (starved || self.is_parked()) => Activity::Idle,
            Stop::Budget | Stop::Requested => Activity::Working,
        })
    }

    fn report(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Call(call) if self.deadline.is_passed_by(call.cycles) => {
                self.end_overdue_call(call.cycles)
            }
            Event::Fault(_) | Event::Lockup(_) if self.is_blank() => Ok(()),
            _ => self.watch.send(Report::from(event)),
        }
    }

    fn report_complaints(&mut self) -> io::Result<()> {
        let wires = self.machine.peripherals_mut().wires();
        if let Some(cause) = wires.warning.take() {
            Report::Warning { cause }.send()?;
        }
        if let Some(cause) = wires.violation.take() {
            Report::fault(cause, self.machine.location(), None).send()?;
            self.machine.halt();
        }
        Ok(())
    }

    fn end_overdue_call(&mut self, cycles: u64) -> io::Result<()> {
        let report = Report::deadline(cycles, self.machine.location());
        self.machine.halt();
        self.watch.send(report)
    }

    /// Whether the initial stack pointer and the reset vector are still erased.
    fn is_blank(&self) -> bool {
        self.holds(self.flash_origin, [0xFF; 8])
    }

    /// Whether the firmware is in `for (;;);`.
    fn is_parked(&self) -> bool {
        self.holds(self.machine.location().pc, BRANCH_TO_SELF)
    }

    fn holds<const N: usize>(&self, address: u32, expected: [u8; N]) -> bool {
        let mut found = [0; N];
        self.machine.peek(address, &mut found).is_ok() && found == expected
    }

    /// Waits up to `patience` for any descriptor and serves it. `None` means that input has ended.
    fn serve_host(&mut self, patience: Duration) -> io::Result<Option<Traffic>> {
        let stdin = io::stdin();
        let [input, console, jtag] = wait(
            [
                Some(PollFd::new(&stdin, PollFlags::IN)),
                self.console
                    .interest(self.machine.peripherals_mut().wires()),
                self.jtag.as_ref().map(Port::interest),
            ],
            patience,
        )?;
        if !input.is_empty() && matches!(rustix::io::read(&stdin, &mut [0; 256]), Ok(0) | Err(_)) {
            return Ok(None);
        }
        if self
            .console
            .receive(console, self.machine.peripherals_mut().wires())
        {
            if let Some(line) = self.machine.peripherals().console_interrupt() {
                self.machine.pend_interrupt(line);
            }
        }
        Ok(Some(match &mut self.jtag {
            Some(port) if !jtag.is_empty() => port.serve(&mut self.machine),
            _ => Traffic::None,
        }))
    }

    fn duration_of(&self, cycles: u64) -> Duration {
        Duration::from_secs_f64(cycles as f64 / self.clock_hz())
    }

    fn cycles_in(&self, duration: Duration) -> u64 {
        (duration.as_secs_f64() * self.clock_hz()).ceil() as u64
    }

    fn clock_hz(&self) -> f64 {
        self.machine.peripherals().clock_hz().max(1).into()
    }
}

/// Polls the descriptors that are present, and gives what was found in the same order.
fn wait<const N: usize>(
    interests: [Option<PollFd<'_>>; N],
    patience: Duration,
) -> io::Result<[PollFlags; N]> {
    let mut present: Vec<_> = interests.iter().flatten().cloned().collect();
    let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
    match poll(&mut present, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(cause) => return Err(cause.into()),
    }
    let mut found = present.iter().map(PollFd::revents);
    Ok(interests.map(|interest| {
        interest
            .and_then(|_| found.next())
            .unwrap_or(PollFlags::empty())
    }))
}
