//! The `target datalayout` string, decoded.

/// An alignment that the ABI demands and one that the target prefers, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Alignments {
    pub abi: u64,
    pub preferred: u64,
}

#[derive(Clone, Copy, Debug)]
struct PointerLayout {
    bits: u32,
    index_bits: u32,
    alignments: Alignments,
}

/// Entries sorted by width or address space.
type Table<T> = Vec<(u32, T)>;

#[derive(Clone, Debug)]
pub struct DataLayout {
    pub big_endian: bool,
    /// The integer widths that the target's registers have.
    pub native_widths: Vec<u32>,
    pub alloca_address_space: u32,
    pub program_address_space: u32,
    pub global_address_space: u32,
    /// Newer versions of LLVM align integers of over 64 bits to 16 bytes, whatever this layout says. A type whose
    /// size or offsets depend on that has no layout.
    pub(crate) has_disputed_integers: bool,
    non_integral: Vec<u32>,
    /// As in `p2(global):32:32`.
    space_names: Table<String>,
    pointers: Table<PointerLayout>,
    integers: Table<Alignments>,
    floats: Table<Alignments>,
    vectors: Table<Alignments>,
    pub(super) aggregates: Alignments,
}

fn natural(bytes: u64) -> Alignments {
    Alignments { abi: bytes, preferred: bytes }
}

fn set<T>(table: &mut Table<T>, key: u32, entry: T) {
    match table.binary_search_by_key(&key, |row| row.0) {
        Ok(index) => table[index].1 = entry,
        Err(index) => table.insert(index, (key, entry)),
    }
}

fn find<T: Copy>(table: &Table<T>, key: u32) -> Option<T> {
    table.iter().find(|row| row.0 == key).map(|row| row.1)
}

impl Default for DataLayout {
    fn default() -> Self {
        let long = Alignments { abi: 4, preferred: 8 };
        Self {
            big_endian: false,
            native_widths: Vec::new(),
            alloca_address_space: 0,
            program_address_space: 0,
            global_address_space: 0,
            has_disputed_integers: false,
            non_integral: Vec::new(),
            space_names: Vec::new(),
            pointers: vec![(0, PointerLayout { bits: 64, index_bits: 64, alignments: natural(8) })],
            integers: vec![(8, natural(1)), (16, natural(2)), (32, natural(4)), (64, long)],
            floats: vec![(16, natural(2)), (32, natural(4)), (64, natural(8)), (128, natural(16))],
            vectors: vec![(64, natural(8)), (128, natural(16))],
            aggregates: Alignments { abi: 1, preferred: 8 },
        }
    }
}

/// Numbers between colons. An empty one is 0, as in `p:64:64`.
fn numbers(text: &str) -> Option<Vec<u32>> {
    let number = |part: &str| if part.is_empty() { Some(0) } else { part.parse().ok().filter(|&n| n < 1 << 24) };
    text.split(':').map(number).collect()
}

/// An ABI alignment and perhaps a preferred one, from bits.
fn alignments(bits: &[u32]) -> Option<Alignments> {
    let bytes = |bits: u32| (bits == 0 || bits >= 8 && bits.is_power_of_two()).then(|| u64::from(bits / 8).max(1));
    let abi = bytes(*bits.first()?)?;
    Some(Alignments { abi, preferred: bits.get(1).map_or(Some(abi), |&bits| bytes(bits))?.max(abi) })
}

impl DataLayout {
    /// Decodes a layout string. The error is the entry that is malformed or unknown.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let mut layout = Self::default();
        for entry in text.split('-').filter(|entry| !entry.is_empty()) {
            layout.apply(entry).ok_or(entry)?;
        }
        Ok(layout)
    }

    fn apply(&mut self, entry: &str) -> Option<()> {
        let (letters, rest) = entry.split_at(entry.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(entry.len()));
        // LLVM passes over whatever follows an `s`, which once gave the alignment of objects on the stack.
        if letters == "m" || letters.starts_with('s') {
            return Some(());
        }
        if let Some(flags) = letters.strip_prefix('p') {
            return self.apply_pointer(flags, rest);
        }
        let numbers = numbers(rest)?;
        let (&first, others) = numbers.split_first()?;
        match letters {
            "e" | "E" => self.big_endian = letters == "E",
            "A" => self.alloca_address_space = first,
            "P" => self.program_address_space = first,
            "G" => self.global_address_space = first,
            "S" | "Fi" | "Fn" => {}
            "n" => self.native_widths = numbers,
            "ni" => self.non_integral.extend(others),
            "a" => self.aggregates = alignments(others)?,
            "i" => set(&mut self.integers, first, alignments(others)?),
            "f" => set(&mut self.floats, first, alignments(others)?),
            "v" => set(&mut self.vectors, first, alignments(others)?),
            _ => return None,
        }
        Some(())
    }

    /// `rest` is `[SPACE][(NAME)]:BITS:ABI[:PREFERRED[:INDEX]]`.
    fn apply_pointer(&mut self, flags: &str, rest: &str) -> Option<()> {
        let (head, sizes) = rest.split_once(':')?;
        let (space, name) = head.strip_suffix(')').and_then(|head| head.split_once('(')).unwrap_or((head, ""));
        let (space, sizes) = (numbers(space)?[0], numbers(sizes)?);
        let (&bits, others) = sizes.split_first()?;
        let index_bits = others.get(2).copied().unwrap_or(bits);
        let is_taken = self.named_address_space(name).is_some();
        if is_taken || !(1..=bits).contains(&index_bits) || flags.contains(|flag| flag != 'u' && flag != 'e') {
            return None;
        }
        set(&mut self.pointers, space, PointerLayout { bits, index_bits, alignments: alignments(others)? });
        set(&mut self.space_names, space, name.to_owned());
        // Pointers that are unstable or have external state do not survive a trip through an integer.
        self.non_integral.extend((!flags.is_empty()).then_some(space));
        Some(())
    }

    /// The address space that `addrspace("name")` stands for.
    pub fn named_address_space(&self, name: &str) -> Option<u32> {
        match name {
            "" => None,
            "A" => Some(self.alloca_address_space),
            "G" => Some(self.global_address_space),
            "P" => Some(self.program_address_space),
            _ => self.space_names.iter().find(|row| row.1 == name).map(|row| row.0),
        }
    }

    fn pointer(&self, address_space: u32) -> PointerLayout {
        find(&self.pointers, address_space).unwrap_or(self.pointers[0].1)
    }

    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).bits
    }

    /// The width at which the offsets of a `getelementptr` wrap.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_bits
    }

    pub fn has_non_integral_space(&self) -> bool {
        !self.non_integral.is_empty()
    }

    pub fn is_non_integral(&self, address_space: u32) -> bool {
        self.non_integral.contains(&address_space)
    }

    pub(super) fn pointer_alignments(&self, address_space: u32) -> Alignments {
        self.pointer(address_space).alignments
    }

    /// An unlisted width aligns like the next wider one, or else the widest.
    pub(super) fn integer_alignments(&self, bits: u32) -> Alignments {
        let wider = self.integers.iter().find(|row| row.0 >= bits);
        wider.or(self.integers.last()).map_or(natural(1), |row| row.1)
    }

    pub(super) fn float_alignments(&self, bits: u32) -> Alignments {
        find(&self.floats, bits).unwrap_or(natural(u64::from(bits / 8).next_power_of_two()))
    }

    pub(super) fn vector_alignments(&self, bits: u64) -> Alignments {
        let listed = u32::try_from(bits).ok().and_then(|bits| find(&self.vectors, bits));
        listed.unwrap_or(natural(bits.div_ceil(8).next_power_of_two()))
    }
}
