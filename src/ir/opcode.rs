//! Opcodes, and the keywords that qualify them.

/// Declares a fieldless enum together with the keyword of each variant.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$inner:meta])* $variant:ident = $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$inner])* $variant,)*
        }

        impl $name {
            pub const KEYWORDS: &[&str] = &[$($keyword),*];

            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }

            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword {
                    $($keyword => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(super) use keywords;

keywords! {
    /// What an instruction or a constant expression does. Each variant lists its operands, then `;` and its blocks.
    Opcode {
        /// The value is neither an instruction nor a constant expression.
        None = "",
        /// `[value]`
        Ret = "ret",
        /// `; target`, or `condition; if true, if false`
        Br = "br",
        /// `value, cases..; default, targets..`
        Switch = "switch",
        /// `address; targets..`
        IndirectBr = "indirectbr",
        /// As a call; `normal, unwind`
        Invoke = "invoke",
        /// As a call; `fallthrough, indirect..`
        CallBr = "callbr",
        /// `exception`
        Resume = "resume",
        /// `parent; [unwind], handlers..`, with [`Flags::UNWIND_LABEL`] if there is an unwind block
        CatchSwitch = "catchswitch",
        /// `pad; target`
        CatchRet = "catchret",
        /// `pad; [unwind]`
        CleanupRet = "cleanupret",
        Unreachable = "unreachable",
        FNeg = "fneg",
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        UDiv = "udiv",
        SDiv = "sdiv",
        URem = "urem",
        SRem = "srem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        FRem = "frem",
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FpTrunc = "fptrunc",
        FpExt = "fpext",
        FpToUi = "fptoui",
        FpToSi = "fptosi",
        UiToFp = "uitofp",
        SiToFp = "sitofp",
        PtrToInt = "ptrtoint",
        PtrToAddr = "ptrtoaddr",
        IntToPtr = "inttoptr",
        BitCast = "bitcast",
        AddrSpaceCast = "addrspacecast",
        /// `vector, index`
        ExtractElement = "extractelement",
        /// `vector, element, index`
        InsertElement = "insertelement",
        /// `first, second, mask`
        ShuffleVector = "shufflevector",
        /// `aggregate`
        ExtractValue = "extractvalue",
        /// `aggregate, member`
        InsertValue = "insertvalue",
        /// `count`, which is `i32 1` if the text has none
        Alloca = "alloca",
        /// `address`
        Load = "load",
        /// `value, address`
        Store = "store",
        Fence = "fence",
        /// `address, expected, new`
        CmpXchg = "cmpxchg",
        /// `address, value`
        AtomicRmw = "atomicrmw",
        /// `base, indices..`
        GetElementPtr = "getelementptr",
        ICmp = "icmp",
        FCmp = "fcmp",
        /// `values..; predecessors..`, one of each per edge
        Phi = "phi",
        /// `condition, if true, if false`
        Select = "select",
        Freeze = "freeze",
        /// `arguments.., bundle operands.., callee`
        Call = "call",
        /// `list`
        VaArg = "va_arg",
        /// `clauses..`, of which the arrays are filters
        LandingPad = "landingpad",
        /// `arguments.., parent`
        CatchPad = "catchpad",
        /// `arguments.., parent`
        CleanupPad = "cleanuppad",
        /// See [`super::DebugRecord`].
        DebugRecord = "#dbg",
    }
}

impl Opcode {
    pub const COUNT: usize = Self::KEYWORDS.len();

    pub fn is_terminator(self) -> bool {
        (Self::Ret..=Self::Unreachable).contains(&self)
    }

    pub fn is_binary(self) -> bool {
        (Self::Add..=Self::FRem).contains(&self)
    }

    pub fn is_cast(self) -> bool {
        (Self::Trunc..=Self::AddrSpaceCast).contains(&self)
    }

    /// Whether this must be the first instruction of its block, after the phis.
    pub fn is_pad(self) -> bool {
        matches!(self, Self::LandingPad | Self::CatchPad | Self::CleanupPad | Self::CatchSwitch)
    }
}

keywords! {
    /// The ordering of a memory access, weakest first.
    Ordering {
        NotAtomic = "",
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcquireRelease = "acq_rel",
        SequentiallyConsistent = "seq_cst",
    }
}

keywords! {
    /// The condition of a comparison. `Ugt` to `Ule` mean unsigned in `icmp`, and unordered in `fcmp`.
    Predicate {
        Eq = "eq",
        Ne = "ne",
        Sgt = "sgt",
        Sge = "sge",
        Slt = "slt",
        Sle = "sle",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Ueq = "ueq",
        Une = "une",
        Uno = "uno",
        Oeq = "oeq",
        One = "one",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        Ord = "ord",
        False = "false",
        True = "true",
    }
}

bitflags::bitflags! {
    /// The keywords that an instruction has or lacks.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const WEAK = 1;
        const VOLATILE = 1 << 1;
        /// This implies `nusw`, whose own flag is only set if it is written.
        const INBOUNDS = 1 << 2;
        const NUSW = 1 << 3;
        const NUW = 1 << 4;
        const NSW = 1 << 5;
        const EXACT = 1 << 6;
        const DISJOINT = 1 << 7;
        const NNEG = 1 << 8;
        const SAMESIGN = 1 << 9;
        const REASSOC = 1 << 10;
        const NNAN = 1 << 11;
        const NINF = 1 << 12;
        const NSZ = 1 << 13;
        const ARCP = 1 << 14;
        const CONTRACT = 1 << 15;
        const AFN = 1 << 16;
        const FAST = 0x7f << 10;
        const INALLOCA = 1 << 17;
        const SWIFTERROR = 1 << 18;
        const TAIL = 1 << 19;
        const MUSTTAIL = 1 << 20;
        const NOTAIL = 1 << 21;
        /// A landing pad is a cleanup.
        const CLEANUP = 1 << 22;
        /// A `catchswitch` unwinds to a block, not to the caller.
        const UNWIND_LABEL = 1 << 23;
        /// A `musttail` call passes on its caller's variable arguments.
        const FORWARDS_VARARGS = 1 << 24;
    }
}

impl Flags {
    /// The flags that are written straight after the opcode, in their order.
    pub const KEYWORDS: [(Self, &str); 20] = [
        (Self::WEAK, "weak"),
        (Self::VOLATILE, "volatile"),
        (Self::INBOUNDS, "inbounds"),
        (Self::NUSW, "nusw"),
        (Self::NUW, "nuw"),
        (Self::NSW, "nsw"),
        (Self::EXACT, "exact"),
        (Self::DISJOINT, "disjoint"),
        (Self::NNEG, "nneg"),
        (Self::SAMESIGN, "samesign"),
        (Self::FAST, "fast"),
        (Self::REASSOC, "reassoc"),
        (Self::NNAN, "nnan"),
        (Self::NINF, "ninf"),
        (Self::NSZ, "nsz"),
        (Self::ARCP, "arcp"),
        (Self::CONTRACT, "contract"),
        (Self::AFN, "afn"),
        (Self::INALLOCA, "inalloca"),
        (Self::SWIFTERROR, "swifterror"),
    ];

    pub fn from_keyword(keyword: &str) -> Option<Self> {
        Self::KEYWORDS.iter().find(|row| row.1 == keyword).map(|row| row.0)
    }
}
