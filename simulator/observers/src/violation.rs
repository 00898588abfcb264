//! What an implementation must not do.

use armv7em::CallViolation;
use serde::Serialize;

use crate::convention::name;

#[derive(Clone, Debug, Serialize)]
pub struct Violation {
    #[serde(flatten)]
    pub breach: Breach,
    /// The instruction that is to blame; 0 if the call was not watched, and it is not known.
    pub pc: u32,
    /// The calls that led to it, the innermost first, where they are still known.
    pub callers: Vec<u32>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Breach {
    /// The instruction to blame is the one that changed the first of these.
    ClobberedRegister {
        registers: Vec<String>,
    },
    /// SP came back this much higher.
    UnbalancedStack {
        bytes: i32,
    },
    BelowStackPointer {
        bytes: u32,
        writes: bool,
    },
    PeripheralAccess {
        address: u32,
        writes: bool,
    },
    /// To flash, or to RAM that is not the implementation's.
    StrayWrite {
        address: u32,
    },
}

impl From<CallViolation> for Violation {
    fn from(violation: CallViolation) -> Self {
        let (breach, pc, callers) = match violation {
            CallViolation::DeviceAccess {
                location,
                address,
                writes,
            } => {
                let call = (location.lr & !1).saturating_sub(1);
                (
                    Breach::PeripheralAccess { address, writes },
                    location.pc,
                    vec![call],
                )
            }
            CallViolation::StackMoved(bytes) => (Breach::UnbalancedStack { bytes }, 0, Vec::new()),
            CallViolation::RegistersChanged(bits) => {
                let changed = (0..32).filter(|index| bits >> index & 1 != 0);
                let registers = changed.map(name).collect();
                (Breach::ClobberedRegister { registers }, 0, Vec::new())
            }
        };
        Self {
            breach,
            pc,
            callers,
        }
    }
}
